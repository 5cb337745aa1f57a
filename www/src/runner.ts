/** Advances a run in slices on the main thread, so that input is never kept waiting. */

const SLICE_MS = 8;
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

  stop(): void {
    this.running = false;
  }

  /** An open channel would keep the work, and all that it refers to, alive for ever. */
  close(): void {
    this.stop();
    this.wakeUp.port1.close();
  }

  private slice(): void {
    const deadline = performance.now() + SLICE_MS;
    do this.running = !this.work.advance(EVENTS_BETWEEN_CLOCK_CHECKS);
    while (this.running && performance.now() < deadline);

    this.sliceDue = this.running;
    if (this.running) this.wakeUp.port2.postMessage(null);
    if (!this.running || deadline > this.showAt) {
      this.showAt = deadline + (reducedMotion.matches ? CALM_PARTIAL_PICTURE_MS : PARTIAL_PICTURE_MS);
      this.show();
    }
  }
}
