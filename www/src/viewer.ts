/** What the page, an embed and a lesson share: a scenario, its run on the chart, and the link that brings both back. */
import { html, nothing, render, type TemplateResult } from "lit";
import { query, state } from "lit/decorators.js";
import type { Diagnostic, Sheet, Story, ThreadSpan } from "#types";
import type { Chart, Framing, RunState } from "./chart.ts";
import type { ControlEdit } from "./controls.ts";
import { Editing, type Revision } from "./editing.ts";
import { Part } from "./element.ts";
import { defaultSheet, readJson, withBudget } from "./model.ts";
import { consentView, linkFaultsView, longerRunView, notesView, remarkView } from "./notices.ts";
import { type Extent, Recovery } from "./recovery.ts";
import { fragmentOf, type Opening, type Settings } from "./source.ts";
import type { Playback } from "./transport.ts";
import "./chart.ts";
import "./controls.ts";

export abstract class Viewer extends Part {
  @state() story?: Story;
  @state() busy = true;
  /** The link's pairs. A part takes its own from here, and changes it with `remember`. */
  @state() settings: Settings = {};
  @state() selection: ThreadSpan | null = null;
  @state() protected stale = true;
  @state() protected linkFaults?: Diagnostic[];
  /** The raised limit on work that the reader has typed or agreed to. */
  @state() protected agreedLimit: string | null = null;
  @state() private remarks: string[] = [];
  @query("gil-chart") chart!: Chart;

  protected readonly editing = new Editing(defaultSheet(), (revision) => this.revised(revision));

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

  get sheet(): Sheet {
    return this.editing.sheet;
  }

  get consent(): boolean {
    return this.sheet.raised_limit === null || this.sheet.raised_limit === this.agreedLimit;
  }

  /** All that is on screen, apart from the scenario. */
  protected get shown(): Settings {
    if (!this.recovery.outOfOrder) this.chartSettings = this.chart.settings;
    return { ...this.settings, ...this.chartSettings };
  }

  protected get fragment(): string {
    return fragmentOf(this.sheet, this.shown);
  }

  /** Called whenever `fragment` may have changed. A `newEntry` is a step that Back should undo. */
  protected abstract record(newEntry: boolean): void;

  /** Called when what is beside the chart must start afresh from `settings`: for a link, or after a trap. */
  protected abstract reopen(extent: Extent): void;

  /** Undo cannot go back from the `first`. */
  protected open({ sheet, faults, settings, remarks }: Opening, first: boolean): void {
    [this.linkFaults, this.settings, this.remarks, this.chartSettings] = [faults, settings, remarks, {}];
    if (sheet) this.editing.arrive(sheet, first);
    this.reopen("all");
    this.run({ open: settings });
  }

  private async renew(extent: Extent): Promise<void> {
    render(nothing, this);
    [this.story, this.selection, this.busy] = [undefined, null, extent !== "nothing"];
    this.reopen(extent);
    this.requestUpdate();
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

  private revised({ framing, fresh }: Revision): void {
    this.requestUpdate();
    if (!framing) return;
    this.linkFaults = undefined;
    this.remarks = [];
    this.run(framing);
    this.record(fresh);
  }

  /** Puts pairs into the link. `undefined` takes one out. */
  remember(changes: Settings): void {
    if (Object.entries(changes).every(([key, value]) => (value ?? "") === (this.settings[key] ?? ""))) return;
    this.settings = { ...this.settings, ...changes };
    this.record(false);
  }

  /** Goes on with a scenario that a part has made, such as a pinned run, a sweep's point or a remedy. */
  adopt(json: string, framing: Framing = "release"): void {
    const { sheet } = readJson(json);
    if (sheet) this.editing.edit(sheet, undefined, framing);
  }

  protected onControl({ detail: { sheet, control, slid } }: CustomEvent<ControlEdit>): void {
    // Another version or design works on another time scale, so it gets to choose its view.
    this.editing.edit(sheet, control, slid ? "hold" : "release");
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

  private agree(): void {
    this.agreedLimit = this.sheet.raised_limit;
    this.run("release");
  }

  private allow(events: number): void {
    const { sheet } = withBudget(this.sheet, events);
    if (!sheet) return;
    this.agreedLimit = sheet.raised_limit;
    this.editing.edit(sheet, undefined, "release");
  }

  protected renderNotices(): unknown[] {
    return [
      this.recovery.notice(),
      this.linkFaults ? linkFaultsView(this.linkFaults) : nothing,
      this.consent ? nothing : consentView(this.sheet.raised_limit, () => this.agree()),
      this.remarks.map(remarkView),
    ];
  }

  protected renderNotes(): unknown[] {
    const offer =
      this.consent && !this.stale ? longerRunView(this.story, (events) => this.allow(events)) : nothing;
    return [notesView(this.story?.notes), offer];
  }

  /** Without `playback`, it has no playhead to move. */
  protected renderChart(playback?: Playback): TemplateResult {
    return html`<gil-chart class="card" .transport=${playback?.buttons()}
      @story=${this.onStory} @view=${() => this.record(false)} @span-select=${this.onSelect}
      @play-toggle=${() => playback?.move("toggle")}
      @playhead-move=${({ detail: at }: CustomEvent<number>) => playback?.seek(at)}></gil-chart>`;
  }
}
