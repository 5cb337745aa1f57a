/** The compared runs on one time axis, with the main chart's ways of moving about. Emits `drawn`. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { CompareTable, Tooltip } from "#types";
import { tipView } from "../chart-views.ts";
import { Part } from "../element.ts";
import type { ComparedRuns } from "../extras.ts";
import { distance, followWheel, type Point, VIEW_KEYS, ZOOM_STEP } from "../gestures.ts";
import { fitCanvas, isDark, keepPainted } from "../screen.ts";
import { locate } from "./views.ts";

@customElement("gil-compare-chart")
export class CompareChart extends Part {
  @property({ attribute: false }) runs!: ComparedRuns;
  /** A new one means that the runs have changed. */
  @property({ attribute: false }) table?: CompareTable;
  @state() private tip?: Tooltip & Point;
  @state() private showing = "";
  @query("canvas") private canvas!: HTMLCanvasElement;
  private readonly pointers = new Map<number, Point>();
  private readonly paintSoon = keepPainted(this, () => this.draw(), this.removal);

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("table")) this.drawSoon();
  }

  private drawSoon(): void {
    this.tip = undefined;
    this.paintSoon();
  }

  private draw(): void {
    fitCanvas(this.canvas, this.runs.draw(this.canvas, this.clientWidth, devicePixelRatio, isDark(this)));
    this.showing = this.runs.view_text();
    this.emit("drawn");
  }

  private onDown(event: PointerEvent): void {
    if (event.button !== 0) return;
    this.onMove(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, locate(event));
  }

  private onMove(event: PointerEvent): void {
    const [at, before] = [locate(event), this.pointers.get(event.pointerId)];
    if (!before) {
      const tooltip: Tooltip | null = JSON.parse(this.runs.tooltip(at.x, at.y));
      this.tip = tooltip ? { ...tooltip, ...at } : undefined;
      return;
    }
    this.pointers.set(event.pointerId, at);
    const other = [...this.pointers.values()].find((point) => point !== at);
    this.runs.pan((before.x - at.x) / this.pointers.size);
    if (other) this.runs.zoom(distance(at, other) / distance(before, other), (at.x + other.x) / 2);
    this.drawSoon();
  }

  private onKey(event: KeyboardEvent): void {
    const act = VIEW_KEYS.find(([codes]) => codes.includes(event.code))?.[1];
    if (event.ctrlKey || event.metaKey || event.altKey || !(act || event.code === "KeyF")) return;
    event.preventDefault();
    this.steer(act ?? ((runs) => runs.open_view()));
  }

  private steer(act: (runs: ComparedRuns) => void): void {
    act(this.runs);
    this.drawSoon();
  }

  protected override render(): TemplateResult {
    const button = (face: string, name: string, act: (runs: ComparedRuns) => void): TemplateResult =>
      html`<button type="button" aria-label=${name} @click=${() => this.steer(act)}>${face}</button>`;
    const lift = ({ pointerId }: PointerEvent): boolean => this.pointers.delete(pointerId);
    const leave = ({ pointerType }: Partial<PointerEvent>): void => {
      if (pointerType !== "touch") this.tip = undefined;
    };
    return html`<div class="frame">
        <canvas tabindex="0" role="application" aria-roledescription="timeline"
          aria-label="The compared runs, showing ${this.showing}. W and S zoom, A and D pan."
          @pointerdown=${this.onDown} @pointermove=${this.onMove} @pointerup=${lift} @pointercancel=${lift}
          @pointerleave=${leave} @blur=${leave} @dblclick=${() => this.steer((runs) => runs.show_all())}
          @wheel=${(event: WheelEvent) => followWheel(this.runs, event, locate(event).x) && this.drawSoon()}
          @keydown=${this.onKey}></canvas>
        ${this.tip ? tipView(this.tip, this.clientWidth) : nothing}
      </div>
      <div class="toolbar">
        <div class="state"><span class="help">Showing ${this.showing}</span></div>
        ${button("−", "Zoom the comparison out", (runs) => runs.zoom(1 / ZOOM_STEP))}
        ${button("+", "Zoom the comparison in", (runs) => runs.zoom(ZOOM_STEP))}
        ${button("All", "All of the compared runs", (runs) => runs.show_all())}
        ${button("Reset", "Reset the comparison's zoom", (runs) => runs.open_view())}
      </div>`;
  }
}
