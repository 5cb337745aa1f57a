/** An embed: the chart, its sentence, and what its author picked. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { Details } from "../details.ts";
import { faultText } from "../faults.ts";
import { problemNotice } from "../notices.ts";
import { OnDemand, UNFETCHED } from "../on-demand.ts";
import type { Extent } from "../recovery.ts";
import type { Opening } from "../source.ts";
import type { Tab } from "../tabs.ts";
import { storyView, titleView } from "../views.ts";
import { Guest, MOST_CHANGES } from "./guest.ts";
import { controlsIn, panelsIn } from "./options.ts";

@customElement("gil-embed")
export class Embed extends Guest {
  private readonly details = new Details(this, new OnDemand(this, () => import("../panels.ts")));

  protected override reopen(extent: Extent): void {
    this.details.reopen(extent);
  }

  private get tabs(): Tab[] {
    const offered = this.details.tabs.filter((tab) => tab.content);
    return [...new Set(panelsIn(this.opening.settings))].flatMap((id) =>
      offered.filter((tab) => tab.id === id),
    );
  }

  private renderFoot(): TemplateResult {
    const edited = this.sheet.json !== this.opening.sheet?.json;
    return html`<div class="foot">
      <button type="button" class="link" ?hidden=${!edited} @click=${this.restart}>Undo my changes</button>
      ${this.renderPageLink()}
    </div>`;
  }

  protected override render(): TemplateResult {
    const [panels, controls] = [panelsIn(this.opening.settings), controlsIn(this.settings)];
    const { tabs, details } = this;
    return html`<div class=${panels.includes("headline") ? "result" : "result plain"} aria-busy=${this.busy}>
        ${this.renderNotices()} ${titleView(this.sheet, this.inSection)} ${storyView(this.story, this.stale)}
        ${panels.includes("compare") ? details.renderComparison(MOST_CHANGES) : nothing}
        ${this.renderChart(panels.includes("step") ? details : undefined)}
        ${this.renderNotes()}
      </div>
      ${controls.length ? html`<gil-controls .sheet=${this.sheet} .only=${controls} @edit=${this.onControl}></gil-controls>` : nothing}
      ${tabs.length ? details.renderTabs(tabs) : nothing}
      ${this.renderFoot()}`;
  }
}

/** An embed, or a notice of why there can be none: another scenario would not be what its author meant. */
export async function embedOf(opening: Opening, site: string | undefined): Promise<HTMLElement> {
  if (opening.settings.lesson !== undefined) {
    if (site === undefined)
      return problemNotice("A lesson needs the site attribute, to say where it is served from.");
    return import("../lesson/open.ts").then(
      ({ openLesson }) => openLesson(opening, site),
      () => problemNotice(UNFETCHED),
    );
  }
  if (opening.sheet) return Object.assign(new Embed(), { opening, site });
  return problemNotice(
    ["This chart could not be opened.", ...(opening.faults ?? []).map(faultText)].join("\n"),
  );
}
