import { LitElement } from "lit";

/** Renders without a shadow root, so that one style sheet serves every part and labels find their inputs. */
export class Part extends LitElement {
  private readonly life = new AbortController();
  /** Aborts when the part has left the page, after which it is not used again. Moving it does not count. */
  protected readonly removal = this.life.signal;

  /** For freeing what the garbage collector cannot see, such as wasm memory. */
  protected whenRemoved(release: () => void): void {
    this.removal.addEventListener("abort", release);
  }

  /** Says when the part is opened or closed. A closed tab has no size. */
  protected watchOpening(tell: (isOpen: boolean) => void): void {
    const sizes = new ResizeObserver(() => tell(this.clientWidth > 0));
    sizes.observe(this);
    this.whenRemoved(() => sizes.disconnect());
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    queueMicrotask(() => this.isConnected || this.life.abort());
  }

  protected override shouldUpdate(): boolean {
    return !this.removal.aborted;
  }

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected emit<Detail>(type: string, detail?: Detail): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
