/** Advances a run in slices on the main thread, so that input is never kept waiting. */

const SLICE_MS = 8;
/** What a 60 Hz frame has to spare, once the edit has been read and the picture drawn. */
const FRAME_SLICE_MS = 11;
const EVENTS_BETWEEN_CLOCK_CHECKS = 1000;
/** A run that ends sooner than this replaces the last picture in one step, without flicker. */
const PARTIAL_PICTURE_MS = 120;
const CALM_PARTIAL_PICTURE_MS = 1000;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Runner {
  private running = false;
  private sliceDue = false;
  private showAt = 0;
  /** A message comes back sooner than a timer, and is not slowed in a background tab. */
  private readonly wakeUp = new MessageChannel();

  constructor(
    private readonly work: { advance(events: number): boolean },
    private readonly show: () => void,
  ) {
    this.wakeUp.port1.onmessage = () => {
      this.sliceDue = false;
      if (this.running) this.slice();
    };
  }

  /** Call after giving it new work. */
  resume(): void {
    if (this.running) return;
    this.running = true;
    this.showAt = performance.now() + PARTIAL_PICTURE_MS;
    if (!this.sliceDue) this.slice();
  }

  /** As `resume`, but does all that fits in this frame at once. True if that finishes the work. */
  rush(): boolean {
    this.running = true;
    this.showAt = performance.now() + PARTIAL_PICTURE_MS;
    this.slice(FRAME_SLICE_MS);
    return !this.running;
  }

  stop(): void {
    this.running = false;
  }

  /** An open channel would keep the work, and all that it refers to, alive for ever. */
  close(): void {
    this.stop();
    this.wakeUp.port1.close();
  }

  private slice(length = SLICE_MS): void {
    const deadline = performance.now() + length;
    do this.running = !this.work.advance(EVENTS_BETWEEN_CLOCK_CHECKS);
    while (this.running && performance.now() < deadline);

    if (this.running && !this.sliceDue) this.wakeUp.port2.postMessage(null);
    this.sliceDue ||= this.running;
    if (!this.running || deadline > this.showAt) {
      this.showAt = deadline + (reducedMotion.matches ? CALM_PARTIAL_PICTURE_MS : PARTIAL_PICTURE_MS);
      this.show();
    }
  }
}
