/** An embed: the chart, its sentence, and what its author picked. Emits `result` with each finished run's report. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Report } from "#types";
import type { Framing, RunState } from "../chart.ts";
import { faultText } from "../faults.ts";
import { unfetched } from "../on-demand.ts";
import { fragmentOf, type Opening, type Settings } from "../source.ts";
import type { Tab } from "../tabs.ts";
import { Viewer } from "../viewer.ts";
import { storyView, titleView } from "../views.ts";
import { controlsIn, panelsIn, withoutOptions } from "./options.ts";
import "../controls.ts";

/** An eighth of the page's, so that many embeds fit in memory together. */
const MOST_CHANGES = 2_000_000;

@customElement("gil-embed")
export class Embed extends Viewer {
  opening!: Opening;
  /** The full page's address, if there is one. */
  site?: string;
  /** It sits in a section of a page that has its own first heading. */
  inSection = false;
  @state() protected pageFragment?: string;

  /** What is on screen, with the reader's edits. */
  get current(): Opening {
    return { sheet: this.sheet, settings: this.pageFragment ? this.shown : this.settings, remarks: [] };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated || !this.opening.sheet) return;
    // The first picture is then never the default scenario's.
    this.editing.arrive(this.opening.sheet, true);
    this.settings = this.opening.settings;
  }

  protected override async firstUpdated(): Promise<void> {
    await this.chart.updateComplete;
    if (this.removal.aborted) return;
    this.restart();
  }

  private restart(): void {
    this.open(this.opening, true);
    this.record();
  }

  protected override record(): void {
    if (this.removal.aborted) return;
    this.pageFragment = `#${this.linkTo(withoutOptions(this.shown))}`;
  }

  protected linkTo(settings: Settings): string {
    return fragmentOf(this.sheet, settings);
  }

  protected override run(framing: Framing): void {
    if (!this.recovery.outOfOrder) this.chart.playground.capacity = MOST_CHANGES;
    super.run(framing);
  }

  protected override onStory(event: CustomEvent<RunState>): void {
    const wasBusy = this.busy;
    super.onStory(event);
    const report: Report | null = wasBusy && !this.busy ? this.chart.playground.report() : null;
    // Whoever listens may remove this element, which must not happen in the middle of a run's slice.
    if (report) queueMicrotask(() => this.emit<Report>("result", report));
  }

  protected override get hasTabs(): boolean {
    return this.tabs.length > 0;
  }

  private get tabs(): Tab[] {
    const offered = this.sharedTabs.filter((tab) => tab.content);
    return [...new Set(panelsIn(this.opening.settings))].flatMap((id) =>
      offered.filter((tab) => tab.id === id),
    );
  }

  private renderFoot(): TemplateResult {
    const edited = this.sheet.json !== this.opening.sheet?.json;
    const link = this.site && new URL(this.pageFragment ?? "", this.site).href;
    return html`<div class="foot">
      <button type="button" class="link" ?hidden=${!edited} @click=${this.restart}>Undo my changes</button>
      ${link ? html`<a href=${link} target="_blank" rel="noopener">Open in gilscope</a>` : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    const [panels, controls] = [panelsIn(this.opening.settings), controlsIn(this.settings)];
    const { tabs } = this;
    return html`<div class=${panels.includes("headline") ? "result" : "result plain"} aria-busy=${this.busy}>
        ${this.renderNotices()} ${titleView(this.sheet, this.inSection)} ${storyView(this.story, this.stale)}
        ${panels.includes("compare") ? this.renderComparison(MOST_CHANGES) : nothing}
        ${this.renderChart(panels.includes("step"))}
        ${this.renderNotes()}
      </div>
      ${controls.length ? html`<gil-controls .sheet=${this.sheet} .only=${controls} @edit=${this.onControl}></gil-controls>` : nothing}
      ${tabs.length ? html`<gil-tabs .tabs=${tabs} .chosen=${this.tab} @open=${this.onTab}></gil-tabs>` : nothing}
      ${this.renderFoot()}`;
  }
}

export function problemNotice(message: string): HTMLElement {
  return Object.assign(document.createElement("p"), {
    className: "notice problem",
    role: "alert",
    textContent: message,
  });
}

/** An embed, or a notice of why there can be none: another scenario would not be what its author meant. */
export async function embedOf(opening: Opening, site: string | undefined): Promise<Embed | HTMLElement> {
  if (opening.settings.lesson !== undefined) {
    if (site === undefined)
      return problemNotice("A lesson needs the site attribute, to say where it is served from.");
    return (await import("../lesson/open.ts").catch(unfetched)).openLesson(opening, site);
  }
  if (opening.sheet) return Object.assign(new Embed(), { opening, site });
  return problemNotice(
    ["This chart could not be opened.", ...(opening.faults ?? []).map(faultText)].join("\n"),
  );
}
