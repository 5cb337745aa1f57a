/** Predict, then try. Emits `try` to put the challenge's scenario on the chart, with whether it was tried before. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { classMap } from "lit/directives/class-map.js";
import type { Verdict } from "#types";
import { Part } from "../element.ts";
import type { Block, Challenge } from "./lesson.ts";
import { passage } from "./passage.ts";

@customElement("gil-challenge")
export class ChallengeView extends Part {
  @property({ attribute: false }) challenge!: Challenge;
  /** For the answers and then the explanation. There are none unless the chart shows the challenge's scenario. */
  @property({ attribute: false }) verdicts: Verdict[] = [];
  /** An audience predicts aloud, so a presenter may try it without picking an answer. */
  @property({ attribute: false }) aloud = false;
  @state() private guess?: number;
  @state() private tried = false;
  /** Kept once it is known, while the reader goes on to other settings. */
  private result?: Verdict[];

  protected override willUpdate(): void {
    if (this.verdicts.length && (this.tried || this.guess !== undefined)) this.result = this.verdicts;
  }

  private renderAnswer({ html: text }: Block, index: number): TemplateResult {
    const right = this.result?.[index].fault === null;
    const wrong = Boolean(this.result) && !right && index === this.guess;
    const pick = (): void => {
      this.guess = index;
    };
    return html`<label class=${classMap({ right, wrong })}>
      <input type="radio" name="guess" ?disabled=${Boolean(this.result)} @change=${pick} />${passage(text)}
      ${right ? html`<em>What happened</em>` : nothing}${wrong ? html`<em>Your prediction</em>` : nothing}
    </label>`;
  }

  private renderResult(result: Verdict[]): TemplateResult {
    const { answers, explanation } = this.challenge;
    const remark =
      this.guess !== undefined && result[this.guess].fault ? "Not this time." : "You predicted it.";
    return html`${this.guess === undefined ? nothing : html`<p><strong>${remark}</strong></p>`}
      ${explanation.map((block, index) => passage(block.html, result[answers.length + index].figures))}`;
  }

  protected override render(): TemplateResult {
    const ready = this.guess !== undefined || this.aloud;
    const run = (): void => {
      this.tried = true;
      this.emit<boolean>("try", Boolean(this.result));
    };
    const hint = ready ? "Or set the controls yourself." : "Pick an answer first.";
    return html`<fieldset>
        <legend>${passage(this.challenge.question)}</legend>
        ${this.challenge.answers.map((answer, index) => this.renderAnswer(answer, index))}
      </fieldset>
      <div class="attempt">
        <button type="button" class="primary" data-cue ?disabled=${!ready} @click=${run}>
          ${this.result ? "Show it on the chart" : "Try it"}
        </button>
        ${this.result || this.aloud ? nothing : html`<span class="help">${hint}</span>`}
      </div>
      <div class="outcome" role="status">${this.result && this.renderResult(this.result)}</div>`;
  }
}
