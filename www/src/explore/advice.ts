/** What would help. Emits `open` with the JSON of a scenario to go on with, and `setting` with the figure chosen. */

import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Advice, Advised } from "#types";
import { AdviceBatch } from "../extras.ts";
import { notesView } from "../notices.ts";
import { withCode } from "../views.ts";
import { BatchPanel } from "./batch-panel.ts";
import { menuView } from "./views.ts";

@customElement("gil-advice")
export class AdvicePanel extends BatchPanel<AdviceBatch> {
  /** The id of the figure to rank by. */
  @property({ attribute: false }) figure?: string;
  @state() private advice?: Advice;
  /** The remedy that was just applied, and the scenario that it made. */
  @state() private applied?: Advised;

  protected override plan(): AdviceBatch {
    return new AdviceBatch(this.scenario, this.consent);
  }

  protected override finished(batch: AdviceBatch): void {
    this.advice = JSON.parse(batch.advice(this.figure));
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("figure") && this.batch && this.phase === "over") this.finished(this.batch);
  }

  private choose(figure: string): void {
    this.figure = figure;
    this.emit<string>("setting", figure);
  }

  private apply(remedy: Advised): void {
    this.applied = remedy;
    this.emit<string>("open", remedy.scenario);
    // Its button is about to go.
    this.querySelector("select")?.focus({ preventScroll: true });
  }

  private renderRemedy(remedy: Advised): TemplateResult {
    const { title, change, value, worst_case, assumption, costs } = remedy;
    return html`<li>
      <div class="gain"><strong>${change.text}</strong><span>${value}</span></div>
      <div class="remedy">
        <strong>${title}</strong>
        <p><span>Assumes</span> ${withCode(assumption)}</p>
        ${worst_case ? html`<p><span>At worst</span> ${worst_case}</p>` : nothing}
        <p class=${costs.length ? "costly" : ""}><span>Costs</span> ${costs.join("; ") || "None shows for any other thread or client"}.</p>
      </div>
      <button type="button" class="outlined" aria-label="Apply: ${title}" ?disabled=${this.phase !== "over"}
        @click=${() => this.apply(remedy)}>Apply</button>
    </li>`;
  }

  private renderAdvice({ remedies, left_out, notes }: Advice): TemplateResult {
    const reasons = html`<details>
      <summary>Tried and left out: ${left_out.length}</summary>
      <ul class="left-out">${left_out.map(([title, reason]) => html`<li>${title}: <span>${reason}</span></li>`)}</ul>
    </details>`;
    return html`${notesView(notes)}
      <ol class="remedies" aria-label="Remedies">${remedies.map((remedy) => this.renderRemedy(remedy))}</ol>
      ${left_out.length ? reasons : nothing}`;
  }

  protected override render(): TemplateResult {
    const { advice, applied } = this;
    const isCurrent = this.phase === "over";
    return html`<div aria-busy=${this.phase === "running" || this.phase === "due"}>
      <div class="explore-form">
        ${menuView("Improve", advice?.figures ?? [], advice?.figure.id, (id) => this.choose(id))}
        ${advice && isCurrent ? html`<p class="now">Now <strong>${advice.now}</strong></p>` : nothing}
      </div>
      ${this.renderProgress("changes", html`${applied?.scenario === this.scenario ? `Applied: ${applied.title}. ` : ""}${advice?.summary}`)}
      <div class=${isCurrent ? "" : "stale"} ?inert=${!isCurrent}>${advice ? this.renderAdvice(advice) : nothing}</div>
    </div>`;
  }
}
