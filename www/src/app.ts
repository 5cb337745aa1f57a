/** The page. The scenario is its one piece of state; the controls, the JSON and the address are views of it. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Sheet } from "#types";
import { Address } from "./address.ts";
import type { Framing } from "./chart.ts";
import { Details } from "./details.ts";
import { onUndoKey } from "./editing.ts";
import type { Editor, EditorEdit } from "./editor/editor.ts";
import type { EmbedDialog } from "./embed/dialog.ts";
import { watchDrops } from "./file-drop.ts";
import { findingsView } from "./findings.ts";
import type { FaultyText } from "./json-view.ts";
import { problemView } from "./notices.ts";
import { OnDemand } from "./on-demand.ts";
import type { Recording } from "./recording.ts";
import type { Extent } from "./recovery.ts";
import { openLink } from "./source.ts";
import type { Tab } from "./tabs.ts";
import { keepUnfinished, keptUnfinished } from "./unfinished.ts";
import { Viewer } from "./viewer.ts";
import { guideView, outlineView, storyView, titleView } from "./views.ts";
import "./editor/editor.ts";
import "./header.ts";

@customElement("gil-app")
export class App extends Viewer {
  @query("gil-editor") private editor?: Editor;

  @state() private typed?: FaultyText;

  private readonly address = new Address();
  private readonly later = new OnDemand(this, () => import("./page-parts.ts"));
  private readonly details = new Details(this, this.later);
  private restored = false;

  protected override async firstUpdated(): Promise<void> {
    await this.chart.updateComplete;
    window.addEventListener("hashchange", () => this.followAddress(false));
    window.addEventListener("keydown", (event) => onUndoKey(this.editing, event));
    watchDrops((files) => this.openFiles(files));
    try {
      this.followAddress(true);
    } finally {
      this.restore();
    }
  }

  private restore(): void {
    const { draft, typed } = keptUnfinished(this.sheet.link) ?? {};
    if (draft) this.editing.keepDraft(draft);
    this.typed = typed;
    if (typed) this.remember({ tab: "json" });
    this.restored = true;
  }

  protected override updated(): void {
    if (this.restored)
      keepUnfinished({ link: this.sheet.link, draft: this.editing.draft, typed: this.typed });
  }

  private followAddress(first: boolean): void {
    this.address.cancel();
    this.open(openLink(location.hash), first);
    this.record(false);
  }

  protected override reopen(extent: Extent): void {
    this.details.reopen(extent);
  }

  protected override run(framing: Framing): void {
    document.title = `${this.sheet.title} · gilscope`;
    super.run(framing);
  }

  /** A link that could not be read stays in the address bar, to be looked at or mended. */
  protected override record(newEntry: boolean): void {
    if (!this.linkFaults) this.address.write(this.fragment, newEntry);
  }

  /** An arrow function, because Lit would bind a method to the tab strip that renders it. */
  private readonly onJson = ({ detail: sheet }: CustomEvent<Sheet>): void => {
    this.editByHand({ sheet, source: "json", framing: "release" });
  };

  private readonly onTyped = ({ detail: typed }: CustomEvent<FaultyText | null>): void => {
    this.typed = typed ?? undefined;
  };

  /** A limit on work that the reader has typed needs no further consent. */
  private editByHand({ sheet, source, framing }: EditorEdit): void {
    if (sheet.raised_limit !== this.sheet.raised_limit) this.agreedLimit = sheet.raised_limit;
    this.editing.edit(sheet, source, framing);
  }

  private async onExample({ detail: sheet }: CustomEvent<Sheet>): Promise<void> {
    this.openWhole(sheet);
    if (sheet.listings.length) this.remember({ tab: "bytecodes" });
    if (!sheet.guide?.tab) return;
    // An example that is about a tab brings it into view.
    this.details.openAfresh(sheet.guide.tab);
    await this.later.fetch();
    requestAnimationFrame(() => this.querySelector("gil-tabs")?.scrollIntoView({ block: "nearest" }));
  }

  /** It has nothing to do with the scenario before it, so it picks its own view. */
  private openWhole(sheet: Sheet): void {
    this.editing.edit(sheet, sheet.link, { open: undefined });
  }

  private async openFiles(files: File[]): Promise<void> {
    await this.later.fetch();
    await this.querySelector<Recording>("gil-recording")?.open(files);
  }

  private async offerEmbed(): Promise<void> {
    await this.later.fetch();
    await this.querySelector<EmbedDialog>("gil-embed-dialog")?.show(this.sheet, this.shown, this.chart);
  }

  private get tabs(): Tab[] {
    const { sheet, details } = this;
    return [
      ...details.tabs,
      details.tab(
        "advice",
        "What would help",
        html`<gil-advice .scenario=${sheet.json} .consent=${this.consent} .figure=${this.settings.improve}
          @open=${details.onScenario} @setting=${details.rememberAs("improve")}></gil-advice>`,
      ),
      details.tab(
        "json",
        "JSON",
        html`<gil-json .sheet=${sheet} .draft=${this.editing.draft} .typed=${this.typed}
          @edit=${this.onJson} @typed=${this.onTyped}></gil-json>`,
      ),
      details.tab(
        "python",
        "Run on real Python",
        html`<gil-real-python .sheet=${sheet} .story=${this.story} .stale=${this.stale} .chart=${this.chart}
          @files=${({ detail }: CustomEvent<File[]>) => this.openFiles(detail)}></gil-real-python>`,
      ),
    ];
  }

  protected override render(): TemplateResult {
    const link = (): string => new URL(`#${this.fragment}`, location.href).href;
    const { later, details } = this;
    const exportMenu = html`<gil-export .chart=${this.chart} .name=${this.sheet.title}></gil-export>`;
    const recording = html`<gil-recording .sheet=${this.sheet} .story=${this.story} .chart=${this.chart}
      @load=${({ detail }: CustomEvent<Sheet>) => this.openWhole(detail)}></gil-recording>`;
    return html`
      <gil-header .current=${this.sheet.title} .link=${link} .exportMenu=${later.view(exportMenu)}
        @export=${() => later.fetch()} @choose=${this.onExample} @embed=${this.offerEmbed}></gil-header>
      <main aria-busy=${this.busy}>
        <section class="result">
          ${problemView(later.problem)}
          ${this.renderNotices()}
          ${titleView(this.sheet)}
          ${storyView(this.story, this.stale)}
          ${details.renderComparison()}
          ${this.renderChart(details)}
          ${guideView(this.sheet.guide)}
          ${later.isReady ? recording : nothing}
          ${findingsView(this.story?.others ?? [], this.stale, this.chart)}
          ${this.renderNotes()}
        </section>
        <section class="card settings" aria-label="Settings">
          <gil-editor .editing=${this.editing} .story=${this.story}
            @edit=${({ detail }: CustomEvent<EditorEdit>) => this.editByHand(detail)}
            @files=${({ detail }: CustomEvent<File[]>) => this.openFiles(detail)}></gil-editor>
          <gil-controls .sheet=${this.sheet} @edit=${this.onControl}></gil-controls>
          ${outlineView(this.sheet.outline, this.editor?.links)}
        </section>
        ${details.renderTabs(this.tabs, "card")}
      </main>
      ${later.isReady ? html`<gil-embed-dialog></gil-embed-dialog>` : nothing}
    `;
  }
}

export const start = (): HTMLElement => new App();
