/** Keeps the address bar's fragment up to date. */

/** Safari throws after 100 history calls in 30 s. */
const GAP_MS = 350;

export class Address {
  private pending?: { fragment: string; newEntry: boolean };
  private timer?: number;

  /** Nothing is written unless `isOurs`: the address changes some time before the page hears of it. */
  constructor(private readonly isOurs = (): boolean => true) {}

  /** Writes now if it may, and otherwise as soon as it may. */
  write(fragment: string, newEntry: boolean): void {
    this.pending = { fragment, newEntry: newEntry || Boolean(this.pending?.newEntry) };
    if (this.timer === undefined) this.flush();
  }

  /** Forgets a write that has not been made, because the reader has gone elsewhere. */
  cancel(): void {
    this.pending = undefined;
  }

  private flush(): void {
    const { pending } = this;
    this.pending = this.timer = undefined;
    if (!pending || !this.isOurs() || location.hash === `#${pending.fragment}`) return;
    this.timer = window.setTimeout(() => this.flush(), GAP_MS);
    try {
      history[pending.newEntry ? "pushState" : "replaceState"](null, "", `#${pending.fragment}`);
    } catch {
      // A sandboxed frame has no history to write to. Copy link still works there.
    }
  }
}
