/** The bar with the examples and the ways to share. Emits `choose` with an example, `embed`, and `export` when that menu opens. */
import { html, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Sheet } from "#types";
import { Part } from "./element.ts";
import { presets } from "./model.ts";
import "./copy-button.ts";

const GAP = 8;

@customElement("gil-header")
export class Header extends Part {
  /** The current scenario's title. */
  @property({ attribute: false }) current = "";
  @property({ attribute: false }) link!: () => string;
  @property({ attribute: false }) exportMenu?: TemplateResult;
  /** Reading them all would hold up the first chart, so it waits for the menu to open. */
  @state() private examples?: Map<string, Sheet[]>;

  private readExamples(): void {
    this.examples ??= presets();
  }

  /** The menu hangs under its button, wherever the bar has wrapped that to. */
  private placeExport({ target }: ToggleEvent): void {
    const { style, previousElementSibling: button } = target as HTMLElement;
    const { bottom, right } = (button as Element).getBoundingClientRect();
    style.setProperty("--top", `${bottom + scrollY + GAP}px`);
    style.setProperty("--right", `${document.documentElement.clientWidth - right}px`);
    this.emit("export");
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

  protected override render(): TemplateResult {
    return html`<header>
      <span class="brand"><img src="icon.svg" alt="" width="22" height="22" />gilscope</span>
      <nav>
        <a class="lessons" href="lessons/index.html">Lessons</a>
        <button type="button" class="menu" popovertarget="examples">Examples</button>
        <div id="examples" popover @beforetoggle=${this.readExamples}>
          ${[...(this.examples ?? [])].map((group) => this.renderGroup(...group))}
        </div>
      </nav>
      <a class="aside" href="accuracy.html">How close to real Python?</a>
      <button type="button" class="menu outlined" popovertarget="export">Export</button>
      <div id="export" popover @beforetoggle=${this.placeExport}>${this.exportMenu}</div>
      <button type="button" class="outlined" aria-haspopup="dialog" @click=${() => this.emit("embed")}>Embed</button>
      <gil-copy label="Copy link" .text=${this.link}></gil-copy>
    </header>`;
  }
}
