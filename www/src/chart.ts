/** The Gantt chart: owns the run, and keeps the canvas drawn. Emits `story`, `view` and `drawn`. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { ChartTable, Story, ThreadSpan, Tooltip } from "#types";
import { Playground } from "#wasm";
import { onBehalfOf } from "../module/traps.ts";
import { keysView, tableView, tipView } from "./chart-views.ts";
import { Part } from "./element.ts";
import { Gestures, type Point, ZOOM_STEP } from "./gestures.ts";
import { Runner } from "./runner.ts";
import { fitCanvas, isDark, keepPainted, zoomOf } from "./screen.ts";
import { columnsOf, type Settings } from "./source.ts";

/** What a new run does with the view: take a link's, hold the present one, or find its own. */
export type Framing = { open: Settings | undefined } | "hold" | "release";

export interface RunState {
  story: Story | null;
  over: boolean;
}

@customElement("gil-chart")
export class Chart extends Part {
  /** Buttons that move the playhead, for the toolbar. */
  @property({ attribute: false }) transport?: TemplateResult;
  @state() private tip?: Tooltip & Point;
  @state() private progress?: string;
  @state() private shareDone = 0;
  @state() private showing = "";
  @state() private stopped = false;
  @state() private description = "";
  @state() private announcement = "";
  @state() private table?: ChartTable;
  @state() private keysShown = false;
  @query("canvas") private canvas!: HTMLCanvasElement;
  @query(".frame") private frame!: HTMLElement;

  playground!: Playground;
  drawSoon!: () => void;
  /** Where the link that opened this run put the playhead, which may be out of view. */
  linkedPlayhead: number | null = null;
  /** A link's selection and playhead, which wait for the run to end. */
  private bookmark?: Settings;
  private runner!: Runner;
  private tableWanted = false;
  private selected: ThreadSpan | null = null;

  run(json: string, consent: boolean, framing: Framing): void {
    if (framing === "hold") this.playground.hold_view();
    if (framing === "release") this.playground.release_view();
    onBehalfOf(this, () => this.playground.start(json, consent));
    this.playground.highlight(new Float64Array());
    if (typeof framing === "object") {
      this.playground.deselect();
      this.playground.set_playhead();
      this.playground.open_view(framing.open?.view);
    }
    this.bookmark = typeof framing === "object" ? framing.open : undefined;
    this.linkedPlayhead = null;
    this.tip = undefined;
    this.stopped = false;
    this.emit<RunState>("story", { story: null, over: false });
    // A slider is answered within the frame, with as much of the view as has been run.
    if (framing !== "hold") this.runner.resume();
    else if (!this.runner.rush() && this.playground.has_reached_view()) this.draw();
  }

  /** What a link needs to bring this picture back. */
  get settings(): Settings {
    // While a bookmark waits, the link that it came from still has it.
    return { ...(this.bookmark ? {} : this.playground.bookmark()), view: this.playground.view_setting() };
  }

  /** Each change fires `span-select`, and so does the end of a new run while something is selected. */
  get selection(): ThreadSpan | null {
    return this.selected;
  }

  /** Selects a thread's span at an instant, and brings it into view. Times are in nanoseconds. */
  select(thread: number, at: number): void {
    this.playground.select(thread, at);
    this.moved();
  }

  /** Replaces the highlights. A new run clears them. */
  highlight(spans: ThreadSpan[]): void {
    this.playground.highlight(
      new Float64Array(spans.flatMap(({ thread, start, end }) => [thread, start, end])),
    );
    this.drawSoon();
  }

  /** Setting it pans to keep it in view. Dragging it along the axis fires `playhead-move` with the new time. */
  get playhead(): number | null {
    return this.playground.playhead() ?? null;
  }

  set playhead(at: number | null) {
    if (at === this.playhead) return;
    this.playground.set_playhead(at);
    this.moved();
  }

  private bubble<Detail>(type: string, detail?: Detail): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }

  private noteSelection(newRun: boolean): void {
    const span: ThreadSpan | null = this.playground.selection();
    if (JSON.stringify(span) === JSON.stringify(this.selected) && !(span && newRun)) return;
    this.selected = span;
    this.announcement = this.playground.selection_text() ?? "Nothing is selected.";
    this.bubble("span-select", span);
  }

  protected override firstUpdated(): void {
    this.playground = new Playground(this.canvas);
    this.runner = new Runner(
      { advance: (events) => onBehalfOf(this, () => this.playground.advance(events)) },
      () => onBehalfOf(this, () => this.showRun()),
    );
    new Gestures(this.canvas, this.playground, {
      moved: () => this.moved(),
      pointed: (at) => this.point(at),
      scrubbed: () => {
        this.moved();
        this.bubble("playhead-move", this.playhead);
      },
      measured: () => {
        this.announcement = this.playground.table().caption;
      },
      askedToPlay: () => this.bubble("play-toggle"),
      askedForKeys: () => this.toggleKeys(),
    });
    this.drawSoon = keepPainted(this.frame, () => this.draw(), this.removal);
    this.whenRemoved(() => {
      this.runner.close();
      this.playground.free();
    });
  }

  private showRun(): void {
    [this.progress, this.shareDone] = [this.playground.progress(), this.playground.share_done()];
    if (this.bookmark && !this.progress) {
      this.playground.go_to_bookmark(...columnsOf(this.bookmark));
      this.bookmark = undefined;
      this.linkedPlayhead = this.playhead;
    }
    this.draw();
    this.emit<RunState>("story", { story: this.playground.story(), over: !this.progress || this.stopped });
    if (!this.progress) this.noteSelection(true);
  }

  private draw(): void {
    const ratio = devicePixelRatio * Math.max(1, zoomOf(this));
    fitCanvas(this.canvas, this.playground.draw(this.frame.clientWidth, ratio, isDark(this)));
    this.showing = this.playground.view_text();
    this.description = this.playground.description();
    this.table = this.tableWanted || this.playground.is_measuring() ? this.playground.table() : undefined;
    this.emit("drawn");
  }

  private moved(): void {
    this.tip = undefined;
    this.drawSoon();
    this.emit("view");
    // A run that is still going may yet reach the selection.
    if (!this.progress || this.stopped || this.playground.selection()) this.noteSelection(false);
  }

  private point(at?: Point): void {
    const tooltip: Tooltip | null = at && this.playground.tooltip(at.x, at.y);
    this.tip = at && tooltip ? { ...tooltip, ...at } : undefined;
  }

  private toggleTable(): void {
    this.tableWanted = !this.table;
    if (this.table) this.playground.unmeasure();
    this.moved();
  }

  private toggleKeys(): void {
    this.keysShown = !this.keysShown;
  }

  private button(face: string, name: string, act: (playground: Playground) => void): TemplateResult {
    const press = (): void => {
      act(this.playground);
      this.moved();
    };
    return html`<button type="button" aria-label=${name} @click=${press}>${face}</button>`;
  }

  private renderProgress(): TemplateResult {
    const toggle = (): void => {
      this.stopped = !this.stopped;
      if (this.stopped) this.runner.stop();
      else this.runner.resume();
      this.showRun();
    };
    return html`<progress aria-label="Simulation" .value=${this.shareDone}></progress>
      <button type="button" @click=${toggle}>${this.stopped ? "Resume" : "Stop"}</button>`;
  }

  private get status(): string {
    if (this.stopped) return "Stopped before the end";
    // On a phone it takes two lines, and a time must not lose its unit.
    return this.progress ?? `Showing ${this.showing.replace(/(\d) /g, "$1\u00a0")}`;
  }

  protected override render(): TemplateResult {
    return html`
      <div class="frame">
        <canvas data-chart tabindex="0" role="application" aria-roledescription="timeline"
          aria-describedby="chart-description"
          aria-label="The GIL, each thread and each core, showing ${this.showing}"></canvas>
        ${this.tip ? tipView(this.tip, this.frame.clientWidth) : nothing}
      </div>
      <p id="chart-description" hidden>${this.description} Press question mark to list the keys.</p>
      <p class="spoken" aria-live="polite">${this.announcement}</p>
      <div class="toolbar">
        <div class="state">
          ${this.progress ? this.renderProgress() : nothing}<span class="status">${this.status}</span>
        </div>
        ${this.transport}
        ${this.button("−", "Zoom out", (playground) => playground.zoom(1 / ZOOM_STEP))}
        ${this.button("+", "Zoom in", (playground) => playground.zoom(ZOOM_STEP))}
        ${this.button("Whole run", "Whole run", (playground) => playground.show_all())}
        ${this.button("Reset view", "Reset view", (playground) => playground.open_view())}
        <button type="button" aria-expanded=${Boolean(this.table)} @click=${this.toggleTable}>Table</button>
        <button type="button" aria-label="Keys and gestures" aria-expanded=${this.keysShown}
          @click=${this.toggleKeys}>?</button>
      </div>
      ${this.table ? tableView(this.table) : nothing}
      ${keysView(this.keysShown)}
    `;
  }
}
