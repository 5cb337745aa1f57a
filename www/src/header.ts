/** The bar with the examples and Copy link. Emits `choose` with an example. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Sheet } from "#types";
import type { Chart } from "./chart.ts";
import { Part } from "./element.ts";
import { presets } from "./model.ts";
import "./export-menu.ts";

const CONFIRMATION_MS = 1800;

@customElement("gil-header")
export class Header extends Part {
  /** The current scenario's title. */
  @property({ attribute: false }) current = "";
  @property({ attribute: false }) link!: () => string;
  @property({ attribute: false }) chart!: () => Chart;
  @state() private copied = false;
  /** The link, when the browser would not put it on the clipboard. */
  @state() private uncopied?: string;
  private readonly examples = presets();

  private async copy(): Promise<void> {
    const link = this.link();
    try {
      await navigator.clipboard.writeText(link);
      this.copied = true;
      setTimeout(() => {
        this.copied = false;
      }, CONFIRMATION_MS);
    } catch {
      this.uncopied = link;
      await this.updateComplete;
      this.querySelector("input")?.select();
    }
  }

  private renderExample(sheet: Sheet): TemplateResult {
    return html`<button type="button" popovertarget="examples" aria-current=${sheet.title === this.current}
      @click=${() => this.emit<Sheet>("choose", sheet)}>${sheet.title}</button>`;
  }

  private renderGroup(heading: string, sheets: Sheet[]): TemplateResult {
    return html`<div role="group" aria-label=${heading}>
      <span class="heading" aria-hidden="true">${heading}</span>${sheets.map((sheet) => this.renderExample(sheet))}
    </div>`;
  }

  private renderUncopied(link: string): TemplateResult {
    const dismiss = (): void => {
      this.uncopied = undefined;
    };
    return html`<label class="uncopied">The clipboard is not available. Copy this:
      <input type="text" readonly .value=${link} @blur=${dismiss} /></label>`;
  }

  protected override render(): TemplateResult {
    return html`<header>
      <span class="brand"><img src="icon.svg" alt="" width="22" height="22" />gilscope</span>
      <nav>
        <button type="button" class="menu" popovertarget="examples">Examples</button>
        <div id="examples" popover>${[...this.examples].map((group) => this.renderGroup(...group))}</div>
      </nav>
      <a class="aside" href="accuracy.html">How close to real Python?</a>
      <gil-export .chart=${this.chart} .name=${this.current}></gil-export>
      <button type="button" class="primary" aria-live="polite" @click=${this.copy}>
        ${this.copied ? "Copied" : "Copy link"}
      </button>
      ${this.uncopied ? this.renderUncopied(this.uncopied) : nothing}
    </header>`;
  }
}
