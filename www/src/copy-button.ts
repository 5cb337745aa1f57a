/** A button that copies text, or shows it where the browser will not put it on the clipboard. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { Part } from "./element.ts";

const CONFIRMATION_MS = 1800;

@customElement("gil-copy")
export class CopyButton extends Part {
  @property() label = "";
  /** It is not the main thing to do where it stands. */
  @property({ type: Boolean }) quiet = false;
  @property({ type: Boolean }) disabled = false;
  @property({ attribute: false }) text!: () => string;
  @state() private copied = false;
  @state() private uncopied?: string;

  private async copy(): Promise<void> {
    const text = this.text();
    try {
      await navigator.clipboard.writeText(text);
      this.copied = true;
      setTimeout(() => {
        this.copied = false;
      }, CONFIRMATION_MS);
    } catch {
      this.uncopied = text;
      await this.updateComplete;
      this.querySelector("textarea")?.select();
    }
  }

  private renderUncopied(text: string): TemplateResult {
    const dismiss = (): void => {
      this.uncopied = undefined;
    };
    return html`<label class="uncopied">The clipboard is not available. Copy this:
      <textarea rows="2" readonly .value=${text} @blur=${dismiss}></textarea></label>`;
  }

  protected override render(): TemplateResult {
    return html`<button type="button" class=${this.quiet ? "outlined" : "primary"} aria-live="polite"
        ?disabled=${this.disabled} @click=${this.copy}>
        ${this.copied ? "Copied" : this.label}
      </button>
      ${this.uncopied ? this.renderUncopied(this.uncopied) : nothing}`;
  }
}
