/** The page. The scenario is its one piece of state; the controls, the JSON and the address are views of it. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Diagnostic, Sheet, Story, ThreadSpan } from "#types";
import { Address, fragmentOf, settingsIn } from "./address.ts";
import { bytecodesView } from "./bytecodes.ts";
import type { Chart, Framing, RunState } from "./chart.ts";
import type { ControlEdit } from "./controls.ts";
import { Editing, onUndoKey, type Revision } from "./editing.ts";
import { Part } from "./element.ts";
import { findingsView } from "./findings.ts";
import { defaultSheet, faultText, readLink } from "./model.ts";
import type { Recording } from "./recording.ts";
import type { Stepper } from "./stepper.ts";
import type { Tab } from "./tabs.ts";
import { type Move, transportView } from "./transport.ts";
import { outlineView, storyView, titleView } from "./views.ts";
import "./chart.ts";
import "./controls.ts";
import "./header.ts";
import "./json-view.ts";
import "./plots.ts";
import "./real-python.ts";
import "./recording.ts";
import "./stepper.ts";
import "./tabs.ts";
import "./why.ts";

@customElement("gil-app")
export class App extends Part {
  @state() private story?: Story;
  @state() private stale = true;
  @state() private busy = true;
  @state() private tab?: string;
  @state() private linkFaults?: Diagnostic[];
  /** The raised limit on work that the reader has typed or agreed to. */
  @state() private agreedLimit: string | null = null;
  @state() private selection: ThreadSpan | null = null;
  @state() private playing = false;
  @query("gil-stepper") private stepper!: Stepper;
  @query("gil-chart") private chart!: Chart;
  @query("gil-recording") private recording!: Recording;

  private readonly address = new Address();
  private readonly editing = new Editing(defaultSheet(), (revision) => this.revised(revision));

  private get sheet(): Sheet {
    return this.editing.sheet;
  }

  protected override async firstUpdated(): Promise<void> {
    await this.chart.updateComplete;
    this.followAddress(true);
    window.addEventListener("hashchange", () => this.followAddress(false));
    window.addEventListener("keydown", (event) => onUndoKey(this.editing, event));
  }

  private followAddress(first: boolean): void {
    this.address.cancel();
    const { sheet, faults } = readLink(location.hash);
    this.linkFaults = faults;
    const { view, tab } = settingsIn(location.hash);
    this.tab = tab;
    if (sheet) this.editing.arrive(sheet, first);
    this.run({ open: sheet && view });
    if (sheet) this.record(false);
  }

  private get consent(): boolean {
    return this.sheet.raised_limit === null || this.sheet.raised_limit === this.agreedLimit;
  }

  private run(framing: Framing): void {
    const { sheet } = this;
    this.requestUpdate();
    document.title = `${sheet.title} · gilscope`;
    this.chart.run(sheet.json, this.consent, framing);
  }

  /** The one way to change the scenario, so that undo covers it. */
  private edit(sheet: Sheet, source: string | undefined, framing: Framing): void {
    this.editing.edit(sheet, source, framing);
  }

  private revised({ framing, fresh }: Revision): void {
    this.requestUpdate();
    if (!framing) return;
    this.linkFaults = undefined;
    this.run(framing);
    this.record(fresh);
  }

  private get fragment(): string {
    return fragmentOf(this.sheet.link, { view: this.chart.viewSetting, tab: this.tab });
  }

  /** A link that could not be read stays in the address bar, to be looked at or mended. */
  private record(newEntry: boolean): void {
    if (!this.linkFaults) this.address.write(this.fragment, newEntry);
  }

  private onControl({ detail: { sheet, control, slid } }: CustomEvent<ControlEdit>): void {
    // Another version or design works on another time scale, so it gets to choose its view.
    this.edit(sheet, control, slid ? "hold" : "release");
  }

  /** An arrow function, because Lit would bind a method to the tab strip that renders it. */
  private readonly onJson = ({ detail: sheet }: CustomEvent<Sheet>): void => {
    if (sheet.raised_limit !== this.sheet.raised_limit) this.agreedLimit = sheet.raised_limit;
    // An edit may add a tab before this one, which must not open under the reader's hands.
    this.tab = "json";
    this.edit(sheet, "json", "release");
  };

  private onExample({ detail: sheet }: CustomEvent<Sheet>): void {
    if (sheet.listings.length) this.tab = "bytecodes";
    this.edit(sheet, sheet.link, { open: undefined });
  }

  private onFile({ detail: sheet }: CustomEvent<Sheet>): void {
    this.edit(sheet, sheet.link, { open: undefined });
  }

  private onTab({ detail: id }: CustomEvent<string>): void {
    this.tab = id;
    this.record(false);
  }

  private onSelect({ detail: span }: CustomEvent<ThreadSpan | null>): void {
    this.selection = span;
  }

  private readonly onPlaying = ({ detail: playing }: CustomEvent<boolean>): void => {
    this.playing = playing;
  };

  private readonly movePlayhead = (move: Move): void => {
    this.tab = "step";
    this.record(false);
    this.stepper.move(move);
  };

  private onStory({ detail: { story, over } }: CustomEvent<RunState>): void {
    // A run that was stopped has no story, and the last one's would mislead.
    this.story = story ?? (over ? undefined : this.story);
    this.stale = !story;
    this.busy = !over;
  }

  private agree(): void {
    this.agreedLimit = this.sheet.raised_limit;
    this.run("release");
  }

  private renderLinkFaults(faults: Diagnostic[]): TemplateResult {
    return html`<div class="notice problem" role="alert">
      <strong>That link could not be opened, so this is not its scenario.</strong>
      ${faults.map((fault) => html`<div>${faultText(fault)}</div>`)}
    </div>`;
  }

  private renderConsent(): TemplateResult {
    return html`<div class="notice" role="status">
      This link asks to simulate up to ${this.sheet.raised_limit}. That can take minutes.
      <button type="button" class="link" @click=${this.agree}>Allow the longer run</button>
    </div>`;
  }

  private get tabs(): Tab[] {
    const { sheet, chart } = this;
    const run = this.busy ? undefined : this.story;
    const tab = (id: string, label: string, content: Tab["content"]): Tab => ({ id, label, content });
    return [
      // The first is open until the reader chooses.
      tab(
        "why",
        "Why it waited",
        html`<gil-why .chart=${chart} .run=${run} .selection=${this.selection}></gil-why>`,
      ),
      tab(
        "step",
        "Step through",
        html`<gil-stepper .chart=${chart} .run=${run} @playing=${this.onPlaying}></gil-stepper>`,
      ),
      tab("figures", "Figures", html`<gil-plots .chart=${chart} .run=${run}></gil-plots>`),
      tab("bytecodes", "Bytecodes", bytecodesView(sheet.listings)),
      tab("json", "JSON", html`<gil-json .sheet=${sheet} @edit=${this.onJson}></gil-json>`),
      tab(
        "python",
        "Run on real Python",
        html`<gil-real-python .sheet=${sheet} .story=${this.story} .stale=${this.stale} .chart=${this.chart}
          @files=${({ detail }: CustomEvent<File[]>) => this.recording.open(detail)}></gil-real-python>`,
      ),
    ];
  }

  protected override render(): TemplateResult {
    const link = (): string => new URL(`#${this.fragment}`, location.href).href;
    return html`
      <gil-header .current=${this.sheet.title} .link=${link} @choose=${this.onExample}></gil-header>
      <main aria-busy=${this.busy}>
        <section class="result">
          ${this.linkFaults ? this.renderLinkFaults(this.linkFaults) : nothing}
          ${this.consent ? nothing : this.renderConsent()}
          ${titleView(this.sheet)}
          ${storyView(this.story, this.stale)}
          <gil-chart class="card" @story=${this.onStory} @view=${() => this.record(false)}
            .transport=${transportView(this.playing, this.movePlayhead)} @span-select=${this.onSelect}
            @play-toggle=${() => this.movePlayhead("toggle")}
            @playhead-move=${({ detail: at }: CustomEvent<number>) => this.stepper.seek(at)}></gil-chart>
          <gil-recording .sheet=${this.sheet} .story=${this.story} .chart=${this.chart} @load=${this.onFile}></gil-recording>
          ${findingsView(this.story?.others ?? [], this.stale, this.chart)}
          ${this.story?.notes.map((note) => html`<p class="note">${note}</p>`)}
        </section>
        <section class="card settings" aria-label="Settings">
          <gil-controls .sheet=${this.sheet} @edit=${this.onControl}></gil-controls>
          ${outlineView(this.sheet.outline)}
        </section>
        <gil-tabs class="card" .tabs=${this.tabs} .chosen=${this.tab} @open=${this.onTab}></gil-tabs>
      </main>
    `;
  }
}
