/** The page. The scenario is its one piece of state; the controls, the JSON and the address are views of it. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Sheet } from "#types";
import { Address } from "./address.ts";
import type { Framing } from "./chart.ts";
import { onUndoKey } from "./editing.ts";
import type { Editor, EditorEdit } from "./editor/editor.ts";
import type { EmbedDialog } from "./embed/dialog.ts";
import { watchDrops } from "./file-drop.ts";
import { findingsView } from "./findings.ts";
import type { FaultyText } from "./json-view.ts";
import type { Recording } from "./recording.ts";
import { openLink } from "./source.ts";
import type { Tab } from "./tabs.ts";
import { keepUnfinished, keptUnfinished } from "./unfinished.ts";
import { Viewer } from "./viewer.ts";
import { guideView, outlineView, storyView, titleView } from "./views.ts";
import "./controls.ts";
import "./editor/editor.ts";
import "./header.ts";

@customElement("gil-app")
export class App extends Viewer {
  @query("gil-editor") private editor?: Editor;

  @state() private typed?: FaultyText;

  private readonly address = new Address();
  private restored = false;

  protected override importLater(): Promise<{ styles: string[] }> {
    return import("./page-parts.ts");
  }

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
    if (typed) [this.typed, this.tab] = [typed, "json"];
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
    // An edit may add a tab before this one, which must not open under the reader's hands.
    this.tab = "json";
    this.editByHand({ sheet, source: "json", framing: "release" });
  };

  private readonly onTyped = ({ detail: typed }: CustomEvent<FaultyText | null>): void => {
    this.typed = typed ?? undefined;
  };

  /** A limit on work that the reader has typed needs no further consent. */
  private editByHand({ sheet, source, framing }: EditorEdit): void {
    if (sheet.raised_limit !== this.sheet.raised_limit) this.agreedLimit = sheet.raised_limit;
    this.edit(sheet, source, framing);
  }

  private onExample({ detail: sheet }: CustomEvent<Sheet>): void {
    if (sheet.listings.length) this.tab = "bytecodes";
    if (sheet.guide?.tab) this.showTab(sheet, sheet.guide.tab);
    this.edit(sheet, sheet.link, { open: undefined });
  }

  /** An example that is about a tab opens it afresh, and brings it into view. */
  private async showTab(sheet: Sheet, tab: string): Promise<void> {
    this.tab = tab;
    this.sweep = { scenario: sheet.json };
    this.settings = { ...this.settings, sweep: undefined };
    await this.updateComplete;
    requestAnimationFrame(() => this.querySelector("gil-tabs")?.scrollIntoView({ block: "nearest" }));
  }

  private onFile({ detail: sheet }: CustomEvent<Sheet>): void {
    this.edit(sheet, sheet.link, { open: undefined });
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
    const { sheet } = this;
    return [
      ...this.sharedTabs,
      this.laterTab(
        "advice",
        "What would help",
        html`<gil-advice .scenario=${sheet.json} .consent=${this.consent} .figure=${this.settings.improve}
          @open=${this.onScenario} @setting=${this.rememberAs("improve")}></gil-advice>`,
      ),
      this.laterTab(
        "json",
        "JSON",
        html`<gil-json .sheet=${sheet} .draft=${this.editing.draft} .typed=${this.typed}
          @edit=${this.onJson} @typed=${this.onTyped}></gil-json>`,
      ),
      this.laterTab(
        "python",
        "Run on real Python",
        html`<gil-real-python .sheet=${sheet} .story=${this.story} .stale=${this.stale} .chart=${this.chart}
          @files=${({ detail }: CustomEvent<File[]>) => this.openFiles(detail)}></gil-real-python>`,
      ),
    ];
  }

  protected override render(): TemplateResult {
    const link = (): string => new URL(`#${this.fragment}`, location.href).href;
    const { later } = this;
    const exportMenu = html`<gil-export .chart=${this.chart} .name=${this.sheet.title}></gil-export>`;
    const recording = html`<gil-recording .sheet=${this.sheet} .story=${this.story} .chart=${this.chart}
      @load=${this.onFile}></gil-recording>`;
    return html`
      <gil-header .current=${this.sheet.title} .link=${link} .exportMenu=${later.view(exportMenu)}
        @export=${() => later.fetch()} @choose=${this.onExample} @embed=${this.offerEmbed}></gil-header>
      <main aria-busy=${this.busy}>
        <section class="result">
          ${later.problem ? html`<p class="notice problem" role="alert">${later.problem}</p>` : nothing}
          ${this.renderNotices()}
          ${titleView(this.sheet)}
          ${storyView(this.story, this.stale)}
          ${this.renderComparison()}
          ${this.renderChart()}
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
        <gil-tabs class="card" .tabs=${this.tabs} .chosen=${this.tab} @open=${this.onTab}></gil-tabs>
      </main>
      ${later.isReady ? html`<gil-embed-dialog></gil-embed-dialog>` : nothing}
    `;
  }
}

export const start = (): HTMLElement => new App();
