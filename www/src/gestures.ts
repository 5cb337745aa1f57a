/** Turns mouse, touch and key input on the canvas into moves of the view. */
import type { Playground, Region } from "#wasm";
import { zoomOf } from "./screen.ts";

export interface Point {
  x: number;
  y: number;
}

export interface GestureListener {
  /** The view or the lanes shown have changed. */
  moved(): void;
  /** The reader is pointing here, or at nothing. */
  pointed(at?: Point): void;
  /** The reader has dragged the playhead. */
  scrubbed(): void;
  /** The reader has finished measuring a stretch. */
  measured(): void;
  askedToPlay(): void;
  askedForKeys(): void;
}

export const ZOOM_STEP = 1.6;
const PAN_STEP_PIXELS = 80;
/** A press that travels further than this is a drag. */
const TAP_PIXELS = 5;
const DOUBLE_TAP_MS = 350;
const WHEEL_LINE_PIXELS = 16;

function fit(playground: Playground): void {
  if (playground.selection() || playground.is_measuring()) playground.fit_selection();
  else playground.open_view();
}

/** Anything with a time axis to move along. */
type Steerable = Pick<Playground, "zoom" | "pan" | "show_all">;

/** Keys by physical position, so that they sit together on every layout. */
export const VIEW_KEYS: [codes: string[], act: (playground: Steerable) => void][] = [
  [["KeyW", "Equal", "NumpadAdd"], (playground) => playground.zoom(ZOOM_STEP)],
  [["KeyS", "Minus", "NumpadSubtract"], (playground) => playground.zoom(1 / ZOOM_STEP)],
  [["KeyA", "ArrowLeft"], (playground) => playground.pan(-PAN_STEP_PIXELS)],
  [["KeyD", "ArrowRight"], (playground) => playground.pan(PAN_STEP_PIXELS)],
  [["Digit0", "Numpad0"], (playground) => playground.show_all()],
];

const KEYS: [codes: string[], act: (playground: Playground) => void][] = [
  ...VIEW_KEYS,
  [["KeyF"], fit],
  [["Comma"], (playground) => playground.select_along(false)],
  [["Period"], (playground) => playground.select_along(true)],
  [["ArrowUp"], (playground) => playground.select_across(false)],
  [["ArrowDown"], (playground) => playground.select_across(true)],
  [["KeyM"], (playground) => playground.measure_selection()],
  [["Enter", "NumpadEnter"], (playground) => playground.toggle_pools()],
  [["Escape"], (playground) => playground.deselect()],
  [["BracketLeft"], (playground) => playground.turn_pages(-1)],
  [["BracketRight"], (playground) => playground.turn_pages(1)],
];

export class Gestures {
  private readonly pointers = new Map<number, Point>();
  private press?: { at: Point; region: Region; dragged: boolean; measuringFrom?: number };
  private lastTap?: { at: Point; time: number };

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly playground: Playground,
    private readonly listener: GestureListener,
  ) {
    canvas.addEventListener("pointerdown", (event) => this.down(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.up(event));
    canvas.addEventListener("pointercancel", (event) => this.pointers.delete(event.pointerId));
    // A finger leaves as soon as it lifts, and its tooltip should stay.
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || listener.pointed());
    canvas.addEventListener("blur", () => listener.pointed());
    canvas.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.key(event));
  }

  private locate(event: MouseEvent): Point {
    const { left, top } = this.canvas.getBoundingClientRect();
    const zoom = zoomOf(this.canvas);
    return { x: (event.clientX - left) / zoom, y: (event.clientY - top) / zoom };
  }

  private down(event: PointerEvent): void {
    if (event.button !== 0) return;
    const at = this.locate(event);
    this.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, at);
    this.press = { at, region: this.playground.region(at.y), dragged: this.pointers.size > 1 };
    if (event.shiftKey) this.press.measuringFrom = this.playground.snapped(at.x, at.y);
  }

  private move(event: PointerEvent): void {
    const at = this.locate(event);
    const before = this.pointers.get(event.pointerId);
    if (!before || !this.press) {
      this.canvas.dataset.region = this.playground.region(at.y);
      this.listener.pointed(at);
      return;
    }
    this.press.dragged ||= Math.abs(at.x - this.press.at.x) > TAP_PIXELS;
    if (!this.press.dragged) return;
    this.pointers.set(event.pointerId, at);

    const other = [...this.pointers.values()].find((point) => point !== at);
    if (other) {
      this.playground.pan((before.x - at.x) / 2);
      this.playground.zoom(distance(at, other) / distance(before, other), (at.x + other.x) / 2);
    } else if (this.press.measuringFrom !== undefined && this.press.region !== "overview") {
      this.playground.measure(this.press.measuringFrom, this.playground.snapped(at.x, at.y));
    } else if (this.press.region === "axis") {
      this.scrub(at);
      return;
    } else if (this.press.region === "overview") {
      this.playground.jump(at.x);
    } else {
      this.playground.pan(before.x - at.x);
    }
    this.listener.moved();
  }

  private up(event: PointerEvent): void {
    if (!this.pointers.delete(event.pointerId) || !this.press) return;
    if (!this.press.dragged) this.tap(event, this.press.at, this.press.region);
    else if (this.press.measuringFrom !== undefined && this.playground.is_measuring())
      this.listener.measured();
  }

  private tap(event: PointerEvent, at: Point, region: Region): void {
    const last = this.lastTap;
    const again =
      last && event.timeStamp - last.time < DOUBLE_TAP_MS && distance(at, last.at) < 6 * TAP_PIXELS;
    this.lastTap = again ? undefined : { at, time: event.timeStamp };

    if (region === "axis") this.scrub(at);
    else if (region === "fold") this.playground.press_fold(at.y, event.shiftKey ? -1 : 1);
    else if (again) (region === "lanes" && this.playground.fit_selection()) || this.playground.show_all();
    else if (region === "overview") this.playground.jump(at.x);
    else this.playground.pick(at.x, at.y);
    this.listener.moved();
    if (!again && region === "lanes") this.listener.pointed(at);
  }

  private scrub(at: Point): void {
    this.playground.drag_playhead(at.x);
    this.listener.scrubbed();
  }

  private wheel(event: WheelEvent): void {
    if (followWheel(this.playground, event, this.locate(event).x)) this.listener.moved();
  }

  private key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const act = KEYS.find(([codes]) => codes.includes(event.code))?.[1];
    if (event.key === "?") {
      this.listener.askedForKeys();
    } else if (event.code === "Space") {
      event.preventDefault();
      this.listener.askedToPlay();
    } else if (act) {
      event.preventDefault();
      act(this.playground);
      this.listener.moved();
      if (event.code === "KeyM") this.listener.measured();
    }
  }
}

/** A plain vertical wheel is left to scroll the page. A trackpad's pinch arrives with `ctrlKey` set. */
export function followWheel(view: Steerable, event: WheelEvent, x: number): boolean {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
  if (event.ctrlKey || event.metaKey) {
    const notches = Math.max(-1, Math.min(1, (-event.deltaY * unit) / 50));
    view.zoom(ZOOM_STEP ** notches, x);
  } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    view.pan(event.deltaX * unit);
  } else {
    return false;
  }
  event.preventDefault();
  return true;
}

/** Never zero, so that it can divide. */
export function distance(a: Point, b: Point): number {
  return Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
}
