/** The scenario as editable JSON. Emits `edit` with each valid text, and `typed` with each `FaultyText` or null. */

import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Diagnostic, Sheet } from "#types";
import { Part } from "./element.ts";
import { faultText } from "./faults.ts";
import { readJson } from "./model.ts";

const FEWEST_ROWS = 8;
const MOST_ROWS = 30;

export interface FaultyText {
  text: string;
  faults: Diagnostic[];
}

@customElement("gil-json")
export class JsonView extends Part {
  @property({ attribute: false }) sheet!: Sheet;
  /** What the forms hold, while that cannot run. */
  @property({ attribute: false }) draft?: string;
  /** Text that was typed here, and has faults. */
  @property({ attribute: false }) typed?: FaultyText;
  @state() private text = "";
  @state() private faults: Diagnostic[] = [];
  @query("textarea") private area!: HTMLTextAreaElement;
  private emitted?: Sheet;

  /** Text with faults exists nowhere else, so only the reader may discard it. */
  protected override willUpdate(changed: PropertyValues<this>): void {
    const isOwn = this.sheet === this.emitted && this.draft === undefined && changed.has("sheet");
    if (this.typed) ({ text: this.text, faults: this.faults } = this.typed);
    else if ((changed.has("sheet") || changed.has("draft")) && !isOwn) this.showScenario();
  }

  private keep(typed?: FaultyText): void {
    this.typed = typed;
    this.emit<FaultyText | undefined>("typed", typed);
  }

  private revert(): void {
    this.keep(undefined);
    this.showScenario();
  }

  private showScenario(): void {
    this.text = this.draft ?? this.sheet.json;
    this.faults = this.draft === undefined ? [] : (readJson(this.draft).faults ?? []);
  }

  private edited(): void {
    this.text = this.area.value;
    const { sheet, faults = [] } = readJson(this.text);
    this.faults = faults;
    this.keep(sheet ? undefined : { text: this.text, faults });
    if (!sheet || (sheet.json === this.sheet.json && this.draft === undefined)) return;
    this.emitted = sheet;
    this.emit<Sheet>("edit", sheet);
  }

  private select(line: number): void {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    this.area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.area.focus();
  }

  private renderFault(fault: Diagnostic): TemplateResult {
    const { line } = fault;
    const jump =
      line &&
      html`<button type="button" class="link" @click=${() => this.select(line)}>Line ${line}</button>`;
    return html`<li>${jump} ${faultText(fault)}</li>`;
  }

  protected override render(): TemplateResult {
    const rows = Math.min(MOST_ROWS, Math.max(FEWEST_ROWS, this.text.split("\n").length + 1));
    const faulty = this.faults.length > 0;
    return html`
      <textarea aria-label="Scenario JSON" rows=${rows} wrap="off" spellcheck="false" autocapitalize="off" autocomplete="off"
        aria-invalid=${faulty} aria-describedby="json-faults"
        .value=${live(this.text)} @input=${this.edited}></textarea>
      <ul id="json-faults" class="fault" aria-live="polite">${this.faults.map((fault) => this.renderFault(fault))}</ul>
      <p class="help" ?hidden=${!faulty}>
        The chart shows the last valid scenario.
        <button type="button" class="link" ?hidden=${!this.typed} @click=${this.revert}>Go back to its text</button>
      </p>
    `;
  }
}
