/** The bar with the examples and the ways to share. Emits `choose` with an example, and `embed`. */
import { html, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { Sheet } from "#types";
import type { Chart } from "./chart.ts";
import { Part } from "./element.ts";
import { presets } from "./model.ts";
import "./copy-button.ts";
import "./export-menu.ts";

@customElement("gil-header")
export class Header extends Part {
  /** The current scenario's title. */
  @property({ attribute: false }) current = "";
  @property({ attribute: false }) link!: () => string;
  @property({ attribute: false }) chart!: () => Chart;
  private readonly examples = presets();

  private renderExample(sheet: Sheet): TemplateResult {
    return html`<button type="button" popovertarget="examples" aria-current=${sheet.title === this.current}
      @click=${() => this.emit<Sheet>("choose", sheet)}>${sheet.title}</button>`;
  }

  private renderGroup(heading: string, sheets: Sheet[]): TemplateResult {
    return html`<div role="group" aria-label=${heading}>
      <span class="heading" aria-hidden="true">${heading}</span>${sheets.map((sheet) => this.renderExample(sheet))}
    </div>`;
  }

  protected override render(): TemplateResult {
    return html`<header>
      <span class="brand"><img src="icon.svg" alt="" width="22" height="22" />gilscope</span>
      <nav>
        <a class="lessons" href="lessons/index.html">Lessons</a>
        <button type="button" class="menu" popovertarget="examples">Examples</button>
        <div id="examples" popover>${[...this.examples].map((group) => this.renderGroup(...group))}</div>
      </nav>
      <a class="aside" href="accuracy.html">How close to real Python?</a>
      <gil-export .chart=${this.chart} .name=${this.current}></gil-export>
      <button type="button" class="outlined" aria-haspopup="dialog" @click=${() => this.emit("embed")}>Embed</button>
      <gil-copy label="Copy link" .text=${this.link}></gil-copy>
    </header>`;
  }
}
