/** What the page and an embed share: a scenario, its run and chart, the tabs that explain it, and its link. */

import { html, nothing, render, type TemplateResult } from "lit";
import { query, state } from "lit/decorators.js";
import type { Diagnostic, Sheet, Story, ThreadSpan } from "#types";
import { bytecodesView } from "./bytecodes.ts";
import type { Chart, Framing, RunState } from "./chart.ts";
import type { ControlEdit } from "./controls.ts";
import { Editing, type Revision } from "./editing.ts";
import { Part } from "./element.ts";
import type { Opened } from "./explore/views.ts";
import { faultText } from "./faults.ts";
import { defaultSheet, readJson, withBudget } from "./model.ts";
import { OnDemand } from "./on-demand.ts";
import { type Extent, Recovery } from "./recovery.ts";
import { fragmentOf, type Opening, type Settings } from "./source.ts";
import type { Stepper } from "./stepper.ts";
import type { Tab, Tabs } from "./tabs.ts";
import { type Move, transportView } from "./transport.ts";
import "./chart.ts";
import "./explore/compare.ts";
import "./tabs.ts";

export abstract class Viewer extends Part {
  @state() protected story?: Story;
  @state() protected stale = true;
  @state() protected busy = true;
  @state() protected tab?: string;
  /** The link's pairs. A part takes its own from here, and changes it with `remember`. */
  @state() protected settings: Settings = {};
  @state() protected linkFaults?: Diagnostic[];
  /** The raised limit on work that the reader has typed or agreed to. */
  @state() protected agreedLimit: string | null = null;
  @state() protected sweep?: Opened;
  @state() private comparison?: Opened;
  @state() private remarks: string[] = [];
  @state() private selection: ThreadSpan | null = null;
  @state() private playing = false;
  @query("gil-chart") protected chart!: Chart;

  protected readonly editing = new Editing(defaultSheet(), (revision) => this.revised(revision));

  protected readonly later = new OnDemand(this, () => this.importLater());

  protected readonly recovery = new Recovery(
    this,
    {
      scenario: () => this.sheet.json,
      chart: () => this.chart,
      renew: (extent) => this.renew(extent),
      resume: (extent) => this.resume(extent),
    },
    this.removal,
  );
  /** The chart's part of the link, as last seen. After a trap, the chart can no longer be asked. */
  private chartSettings: Settings = {};

  override connectedCallback(): void {
    super.connectedCallback();
    if (!this.hasUpdated) this.recovery.watch();
  }

  protected importLater(): Promise<{ styles: string[] }> {
    return import("./panels.ts");
  }

  protected get hasTabs(): boolean {
    return true;
  }

  /** The tabs' code must not hold up the first chart, unless a tab has been asked for. */
  protected override willUpdate(): void {
    if (!this.later.isReady && (this.story || !this.busy || this.tab) && this.hasTabs) this.later.fetch();
  }

  protected get sheet(): Sheet {
    return this.editing.sheet;
  }

  /** Called whenever `fragment` may have changed. A `newEntry` is a step that Back should undo. */
  protected abstract record(newEntry: boolean): void;

  /** Undo cannot go back from the `first`. */
  protected open({ sheet, faults, settings, remarks }: Opening, first: boolean): void {
    this.linkFaults = faults;
    this.settings = settings;
    this.tab = settings.tab;
    if (sheet) this.editing.arrive(sheet, first);
    [this.remarks, this.chartSettings] = [remarks, {}];
    this.openPanels(settings);
    this.run({ open: settings });
  }

  private openPanels({ compare, compare_view, sweep }: Settings): void {
    this.comparison = { scenario: this.sheet.json, setting: compare, view: compare_view };
    this.sweep = { scenario: this.sheet.json, setting: sweep };
  }

  private async renew(extent: Extent): Promise<void> {
    render(nothing, this);
    [this.story, this.selection, this.playing, this.busy] = [undefined, null, false, extent !== "nothing"];
    // This tab runs nothing, and is where the scenario can be mended.
    if (extent !== "all") this.tab = "json";
    this.openPanels(extent === "all" ? this.settings : { sweep: this.settings.sweep });
    await this.updateComplete;
    await this.chart?.updateComplete;
  }

  private resume(extent: Extent): void {
    this.requestUpdate();
    if (extent !== "nothing") this.run({ open: { ...this.settings, ...this.chartSettings } });
    this.record(false);
  }

  protected run(framing: Framing): void {
    this.requestUpdate();
    if (this.recovery.outOfOrder) this.recovery.rebuild();
    else this.chart.run(this.sheet.json, this.consent, framing);
  }

  /** The one way to change the scenario, so that undo covers it. */
  protected edit(sheet: Sheet, source: string | undefined, framing: Framing): void {
    this.editing.edit(sheet, source, framing);
  }

  private revised({ framing, fresh }: Revision): void {
    this.requestUpdate();
    if (!framing) return;
    this.linkFaults = undefined;
    this.remarks = [];
    this.run(framing);
    this.record(fresh);
  }

  protected onControl({ detail: { sheet, control, slid } }: CustomEvent<ControlEdit>): void {
    // Another version or design works on another time scale, so it gets to choose its view.
    this.edit(sheet, control, slid ? "hold" : "release");
  }

  /** Puts pairs into the link. `undefined` takes one out. */
  protected remember(changes: Settings, newEntry = false): void {
    if (Object.entries(changes).every(([key, value]) => (value ?? "") === (this.settings[key] ?? ""))) return;
    this.settings = { ...this.settings, ...changes };
    this.record(newEntry);
  }

  /** All that is on screen, apart from the scenario. */
  protected get shown(): Settings {
    if (!this.recovery.outOfOrder) this.chartSettings = this.chart.settings;
    return { ...this.settings, ...this.chartSettings, tab: this.tab };
  }

  protected get fragment(): string {
    return fragmentOf(this.sheet, this.shown);
  }

  protected get consent(): boolean {
    return this.sheet.raised_limit === null || this.sheet.raised_limit === this.agreedLimit;
  }

  protected onTab({ detail: id }: CustomEvent<string>): void {
    this.tab = id;
    this.record(false);
  }

  protected onStory({ detail: { story, over } }: CustomEvent<RunState>): void {
    // A run that was stopped has no story, and the last one's would mislead.
    this.story = story ?? (over ? undefined : this.story);
    this.stale = !story;
    this.busy = !over;
  }

  private onSelect({ detail: span }: CustomEvent<ThreadSpan | null>): void {
    this.selection = span;
    this.record(false);
  }

  /** An arrow function, because Lit would bind a method to the tab strip that renders it. */
  private readonly onPlaying = ({ detail: playing }: CustomEvent<boolean>): void => {
    this.playing = playing;
  };

  private async findStepper(): Promise<Stepper | null> {
    await this.later.fetch();
    await this.querySelector<Tabs>("gil-tabs")?.updateComplete;
    const stepper = this.querySelector<Stepper>("gil-stepper");
    await stepper?.updateComplete;
    return stepper;
  }

  private readonly movePlayhead = async (move: Move): Promise<void> => {
    this.tab = "step";
    this.record(false);
    (await this.findStepper())?.move(move);
  };

  private async seek({ detail: at }: CustomEvent<number>): Promise<void> {
    (await this.findStepper())?.seek(at);
  }

  /** For a pinned run, a sweep's point or a remedy. */
  protected readonly onScenario = ({ detail: json }: CustomEvent<string>): void => {
    const { sheet } = readJson(json);
    if (sheet) this.edit(sheet, undefined, "release");
  };

  protected rememberAs(key: string): (event: CustomEvent<string>) => void {
    return ({ detail: value }) => this.remember({ [key]: value });
  }

  private agree(): void {
    this.agreedLimit = this.sheet.raised_limit;
    this.run("release");
  }

  protected renderNotices(): TemplateResult {
    const faults = html`<div class="notice problem" role="alert">
      <strong>That link could not be opened, so this is not its scenario.</strong>
      ${this.linkFaults?.map((fault) => html`<div>${faultText(fault)}</div>`)}
    </div>`;
    const consent = html`<div class="notice" role="status">
      This link asks to simulate up to ${this.sheet.raised_limit}. That can take minutes.
      <button type="button" class="link" @click=${this.agree}>Allow the longer run</button>
    </div>`;
    return html`${this.recovery.notice()}${this.linkFaults ? faults : nothing}${this.consent ? nothing : consent}
      ${this.remarks.map((remark) => html`<div class="notice" role="status">${remark}</div>`)}`;
  }

  private allow(events: number): void {
    const { sheet } = withBudget(this.sheet, events);
    if (!sheet) return;
    this.agreedLimit = sheet.raised_limit;
    this.edit(sheet, undefined, "release");
  }

  protected renderNotes(): TemplateResult {
    const events = this.stale || !this.consent ? null : this.story?.larger_budget;
    const offer = (events: number): TemplateResult =>
      html`<p class="note"><button type="button" class="link" @click=${() => this.allow(events)}>
        Run again with up to ${events.toLocaleString("en")} events</button></p>`;
    return html`${this.story?.notes.map((note) => html`<p class="note">${note}</p>`)}${events ? offer(events) : nothing}`;
  }

  protected renderComparison(capacity?: number): TemplateResult {
    return html`<gil-compare .scenario=${this.sheet.json} .consent=${this.consent} .opened=${this.comparison}
      .capacity=${capacity} @open=${this.onScenario} @setting=${this.rememberAs("compare")}
      @view=${this.rememberAs("compare_view")}></gil-compare>`;
  }

  protected renderChart(steppable = true): TemplateResult {
    return html`<gil-chart class="card" @story=${this.onStory} @view=${() => this.record(false)}
      .transport=${steppable ? transportView(this.playing, this.movePlayhead) : undefined}
      @span-select=${this.onSelect} @play-toggle=${steppable ? () => this.movePlayhead("toggle") : nothing}
      @playhead-move=${steppable ? this.seek : nothing}></gil-chart>`;
  }

  protected laterTab(id: string, label: string, content: TemplateResult): Tab {
    return { id, label, content: this.later.view(content) };
  }

  /** The tabs that an embed can have too. The first is open until the reader chooses. */
  protected get sharedTabs(): Tab[] {
    const { sheet, chart } = this;
    const run = this.busy ? undefined : this.story;
    return [
      this.laterTab(
        "why",
        "Why it waited",
        html`<gil-why .chart=${chart} .run=${run} .selection=${this.selection}></gil-why>`,
      ),
      this.laterTab(
        "step",
        "Step through",
        html`<gil-stepper .chart=${chart} .run=${run} @playing=${this.onPlaying}></gil-stepper>`,
      ),
      this.laterTab("figures", "Figures", html`<gil-plots .chart=${chart} .run=${run}></gil-plots>`),
      this.laterTab(
        "sweep",
        "Sweep",
        html`<gil-sweep .scenario=${sheet.json} .consent=${this.consent} .opened=${this.sweep}
          @open=${this.onScenario} @setting=${this.rememberAs("sweep")}></gil-sweep>`,
      ),
      { id: "bytecodes", label: "Bytecodes", content: bytecodesView(sheet.listings) },
    ];
  }
}
