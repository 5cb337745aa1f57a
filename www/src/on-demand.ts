/** Code that the first chart does not need, which is fetched with `import()`. */
import { html, type ReactiveElement, type TemplateResult } from "lit";
import { loadLaterHalf } from "./later-half.ts";
import { adoptStyles } from "./style-sheets.ts";

/** A browser may remember a failed import, and a new release has other files, so only a reload is sure to help. */
export const UNFETCHED = "Part of gilscope could not be fetched. Check the connection, and reload the page.";

export function unfetched(cause: unknown): never {
  throw new Error(UNFETCHED, { cause });
}

/** Waits for a module of elements, and gives their styles to the page that `host` is in. */
export async function withStyles<Parts extends { styles: string[] }>(
  host: Element,
  importing: Promise<Parts>,
): Promise<Parts> {
  const parts = await importing.catch(unfetched);
  for (const text of parts.styles) adoptStyles(host, text);
  return parts;
}

/** Elements that their host draws once they have come, with the wasm that they call. */
export class OnDemand {
  isReady = false;
  problem?: string;
  private arrival?: Promise<void>;

  constructor(
    private readonly host: ReactiveElement,
    private readonly load: () => Promise<{ styles: string[] }>,
  ) {}

  /** Ends when the host has drawn them, or the reason why it cannot. */
  fetch(): Promise<void> {
    this.arrival ??= this.arrive();
    return this.arrival;
  }

  private async arrive(): Promise<void> {
    try {
      await Promise.all([withStyles(this.host, this.load()), loadLaterHalf().catch(unfetched)]);
      this.isReady = true;
    } catch (error) {
      this.problem = (error as Error).message;
    }
    this.host.requestUpdate();
    await this.host.updateComplete;
  }

  /** The content, or what stands in its place. */
  view(content: TemplateResult): TemplateResult {
    if (this.isReady) return content;
    return this.problem
      ? html`<p class="awaited fault" role="alert">${this.problem}</p>`
      : html`<p class="awaited" aria-busy="true">Loading…</p>`;
  }
}
