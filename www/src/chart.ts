/** The Gantt chart: owns the run, and keeps the canvas drawn. Emits `story`, `view` and `drawn`. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Story, ThreadSpan, Tooltip } from "#types";
import { Playground } from "#wasm";
import { Part } from "./element.ts";
import { Gestures, type Point, ZOOM_STEP } from "./gestures.ts";
import { Runner } from "./runner.ts";
import { darkScheme, watchScreen } from "./screen.ts";

/** What a new run does with the view: take a link's, hold the present one, or find its own. */
export type Framing = { open: string | undefined } | "hold" | "release";

export interface RunState {
  story: Story | null;
  over: boolean;
}

const KEY_LIST = [
  ["Zoom", "Ctrl+wheel, pinch, W and S, + and −"],
  ["Pan", "Drag the lanes or the top strip, A and D, ← and →"],
  ["Whole run", "Double-click, 0"],
  ["Back to the effect", "F"],
  ["More lanes", "[ and ]"],
];

@customElement("gil-chart")
export class Chart extends Part {
  @state() private tip?: Tooltip & Point;
  @state() private progress?: string;
  @state() private showing = "";
  @state() private keysShown = false;
  @query("canvas") private canvas!: HTMLCanvasElement;
  @query(".frame") private frame!: HTMLElement;

  playground!: Playground;
  private runner!: Runner;
  private frameRequest?: number;

  private selected: ThreadSpan | null = null;

  run(json: string, consent: boolean, framing: Framing): void {
    if (framing === "hold") this.playground.hold_view();
    if (framing === "release") this.playground.release_view();
    this.playground.start(json, consent);
    this.playground.highlight(new Float64Array());
    if (typeof framing === "object") {
      this.playground.deselect();
      this.playground.open_view(framing.open);
    }
    this.tip = undefined;
    this.emit<RunState>("story", { story: null, over: false });
    this.runner.resume();
  }

  get viewSetting(): string | undefined {
    return this.playground.view_setting();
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
    this.bubble("span-select", span);
  }

  protected override firstUpdated(): void {
    this.playground = new Playground(this.canvas);
    this.runner = new Runner(this.playground, () => this.showRun());
    new Gestures(this.canvas, this.playground, {
      moved: () => this.moved(),
      pointed: (at) => this.point(at),
      scrubbed: () => {
        this.drawSoon();
        this.bubble("playhead-move", this.playhead);
      },
      askedToPlay: () => this.bubble("play-toggle"),
      askedForKeys: () => this.toggleKeys(),
    });
    watchScreen(this.frame, () => this.drawSoon());
  }

  private showRun(): void {
    this.progress = this.playground.progress();
    this.draw();
    this.emit<RunState>("story", { story: this.playground.story(), over: !this.progress });
    if (!this.progress) this.noteSelection(true);
  }

  drawSoon(): void {
    this.frameRequest ??= requestAnimationFrame(() => {
      this.frameRequest = undefined;
      this.draw();
    });
  }

  private draw(): void {
    const [width, height] = this.playground.draw(
      this.frame.clientWidth,
      devicePixelRatio,
      darkScheme.matches,
    );
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    this.showing = this.playground.view_text();
    this.emit("drawn");
  }

  private moved(): void {
    this.tip = undefined;
    this.drawSoon();
    this.emit("view");
    this.noteSelection(false);
  }

  private point(at?: Point): void {
    const tooltip: Tooltip | null = at && this.playground.tooltip(at.x, at.y);
    this.tip = at && tooltip ? { ...tooltip, ...at } : undefined;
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

  private renderTip({ title, lines, x, y }: Tooltip & Point): TemplateResult {
    // Shifting it back by as much as the pointer is across keeps it inside the chart.
    const across = (100 * x) / this.frame.clientWidth;
    return html`<div class="tooltip" role="tooltip" .style=${`translate: calc(${x}px - ${across}%) ${y + 20}px`}>
      <strong>${title}</strong>${lines.map((line) => html`<div>${line}</div>`)}
    </div>`;
  }

  protected override render(): TemplateResult {
    return html`
      <div class="frame">
        <canvas data-chart tabindex="0" role="img" aria-describedby="sentence"
          aria-label="Timeline of the GIL, each thread and each core, showing ${this.showing}"></canvas>
        ${this.tip ? this.renderTip(this.tip) : nothing}
      </div>
      <div class="toolbar">
        <span class="status">${this.progress ?? `Showing ${this.showing}`}</span>
        ${this.button("−", "Zoom out", (playground) => playground.zoom(1 / ZOOM_STEP))}
        ${this.button("+", "Zoom in", (playground) => playground.zoom(ZOOM_STEP))}
        ${this.button("Whole run", "Whole run", (playground) => playground.show_all())}
        ${this.button("Reset view", "Reset view", (playground) => playground.open_view())}
        <button type="button" aria-label="Keys and gestures" aria-expanded=${this.keysShown}
          @click=${this.toggleKeys}>?</button>
      </div>
      <dl class="keys" ?hidden=${!this.keysShown}>
        ${KEY_LIST.map(([action, how]) => html`<dt>${action}</dt><dd>${how}</dd>`)}
      </dl>
    `;
  }
}
