/** What the reader is told above the chart, or in its place. */
import { html, nothing, type TemplateResult } from "lit";
import type { Diagnostic, Story } from "#types";
import { faultText } from "./faults.ts";

export const problemView = (problem?: string): unknown =>
  problem ? html`<p class="notice problem" role="alert">${problem}</p>` : nothing;

/** The same as an element, for where there is no part to draw it. */
export const problemNotice = (problem: string): HTMLElement =>
  Object.assign(document.createElement("p"), {
    className: "notice problem",
    role: "alert",
    textContent: problem,
  });

export const remarkView = (remark: unknown): TemplateResult =>
  html`<div class="notice" role="status">${remark}</div>`;

export const linkFaultsView = (faults: Diagnostic[]): TemplateResult =>
  html`<div class="notice problem" role="alert">
    <strong>That link could not be opened, so this is not its scenario.</strong>
    ${faults.map((fault) => html`<div>${faultText(fault)}</div>`)}
  </div>`;

export const consentView = (limit: string | null, agree: () => void): TemplateResult =>
  remarkView(html`This link asks to simulate up to ${limit}. That can take minutes.
    <button type="button" class="link" @click=${agree}>Allow the longer run</button>`);

export const notesView = (notes: unknown[] = []): unknown =>
  notes.map((note) => html`<p class="note">${note}</p>`);

/** The offer to go on with a run that stopped at its limit on work, if this one did. */
export function longerRunView(story: Story | undefined, allow: (events: number) => void): unknown {
  const events = story?.larger_budget;
  if (!events) return nothing;
  return html`<p class="note"><button type="button" class="link" @click=${() => allow(events)}>
    Run again with up to ${events.toLocaleString("en")} events</button></p>`;
}
