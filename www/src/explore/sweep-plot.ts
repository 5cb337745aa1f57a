/** A sweep's curves on a canvas. Emits `choose` with the number of a point. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { Tooltip } from "#types";
import { tipView } from "../chart-views.ts";
import { Part } from "../element.ts";
import type { SweepBatch } from "../extras.ts";
import type { Point } from "../gestures.ts";
import { fitCanvas, isDark, keepPainted } from "../screen.ts";
import { locate } from "./views.ts";

const STEPS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

@customElement("gil-sweep-plot")
export class SweepPlot extends Part {
  @property({ attribute: false }) batch?: SweepBatch;
  /** How many points have been run. */
  @property({ attribute: false }) done = 0;
  @state() private tip?: Tooltip & Point;
  @query("canvas") private canvas!: HTMLCanvasElement;
  private point?: number;
  private readonly drawSoon = keepPainted(this, () => this.draw(), this.removal);

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("batch")) this.tip = undefined;
    if ((this.point ?? 0) >= (this.batch?.jobs() ?? 0)) this.point = undefined;
    this.drawSoon();
  }

  private draw(): void {
    const { batch, canvas, clientWidth } = this;
    if (batch) fitCanvas(canvas, batch.draw(canvas, clientWidth, devicePixelRatio, isDark(this), this.point));
  }

  private pointAt(point: number | undefined, { x, y }: Point = this.tip ?? { x: 0, y: 0 }): void {
    this.point = point;
    this.tip = point === undefined || !this.batch ? undefined : JSON.parse(this.batch.tooltip(point, x, y));
  }

  private onMove(event: PointerEvent): void {
    const at = locate(event);
    if (event.pointerType !== "touch") this.pointAt(this.batch?.nearest(at.x, at.y), at);
  }

  /** A finger has no hover, so its first tap reads a point and its second opens it. */
  private onClick(event: MouseEvent): void {
    const at = locate(event);
    const point = this.batch?.nearest(at.x, at.y);
    if (point !== undefined && point === this.point) this.emit<number>("choose", point);
    else this.pointAt(point, at);
  }

  private onKey(event: KeyboardEvent): void {
    const [step, { point }] = [STEPS[event.key], this];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (step) this.pointAt(point === undefined ? 0 : this.batch?.neighbour(point, ...step));
    else if (event.key === "Enter" && point !== undefined) this.emit<number>("choose", point);
    else if (event.key === "Escape") this.pointAt(undefined);
    else return;
    event.preventDefault();
  }

  protected override render(): TemplateResult {
    const { tip } = this;
    const leave = (event: Partial<PointerEvent>): unknown =>
      event.pointerType === "touch" || this.pointAt(undefined);
    return html`<div class="frame">
        <canvas class=${tip ? "pointing" : ""} tabindex="0" role="application" aria-roledescription="plot"
          aria-label="The sweep. Arrow keys go from point to point, and Enter opens one."
          @pointermove=${this.onMove} @pointerleave=${leave} @blur=${leave} @click=${this.onClick}
          @keydown=${this.onKey}></canvas>
        ${tip ? tipView(tip, this.clientWidth) : nothing}
      </div>
      <p class="spoken" aria-live="polite">${tip && [tip.title, ...tip.lines].join(". ")}</p>`;
  }
}
