/** The parts of the accuracy page that only display. */
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Entry, SetScore, Summary } from "#types";

export const addressOf = ({ link }: Entry): string => `./#${link}`;

function score({ name, figures, numbers }: SetScore, set: number): TemplateResult {
  return html`<section aria-label=${name}>
    <h2 class="heading"><span class="set set-${set}"></span>${name} · ${figures} figures</h2>
    <ul>${numbers.map(([value, label]) => html`<li><strong>${value}</strong> <span>${label}</span></li>`)}</ul>
  </section>`;
}

export const scoresView = (summary?: Summary): TemplateResult =>
  html`<div class="scores">${summary?.scores.map(score)}</div>`;

export function entryView(entry?: Entry): TemplateResult {
  if (!entry) {
    return html`<p class="hint">Point at a figure, tap it or use the arrow keys. A red ring marks one outside its band.</p>`;
  }
  const { quantity, measured, band, predicted, error, miss } = entry;
  return html`<p><a href=${addressOf(entry)}>${entry.case}</a>: ${quantity}</p>
    <p>Measured <strong>${measured}</strong> (band ${band}). Predicted <strong>${predicted}</strong> (${error}),
      ${miss ? html`<span class="fault">${miss}</span>` : "in band"}.</p>`;
}

export function missesView({ worst, misses }: Summary, entries: Entry[]): TemplateResult {
  return html`<section class="card misses" aria-label="Worst misses">
    <h2 class="heading">Worst misses${misses > worst.length ? ` · ${worst.length} of ${misses}` : nothing}</h2>
    ${misses ? nothing : html`<p>No figure is outside its band.</p>`}
    <ol>${worst.map((index) => html`<li>${entryView(entries[index])}</li>`)}</ol>
  </section>`;
}

export const methodView = (): TemplateResult =>
  html`<section class="card method">
    <h2 class="heading">How it is scored</h2>
    <dl>
      <dt>Measured</dt><dd>The median of repeated runs on real CPython, on the <code>linux-vm</code> machine or, for the third set, on another.</dd>
      <dt>Predicted</dt><dd>The model's median over seven seeds. A link opens the seed that gives it.</dd>
      <dt>Band</dt><dd>From the second-lowest real run divided by 1.1, to the second-highest times 1.1.</dd>
      <dt>Error</dt><dd>The distance between predicted and measured, as a share of measured.</dd>
      <dt>Worst miss</dt><dd>How many times outside its band the worst prediction is.</dd>
    </dl>
    <p>The model's costs were fitted to the first two sets. The third is an independent test, with costs from the
      calibration script: expect errors like its own on your machine.</p>
  </section>`;

function row(entry: Entry): TemplateResult {
  const { set, quantity, measured, band, predicted, error, miss } = entry;
  return html`<tr>
    <th scope="row"><a href=${addressOf(entry)}>${entry.case}</a></th><td>${quantity}</td><td>${measured}</td>
    <td>${band}</td><td>${predicted}</td><td>${error}</td>
    <td class=${miss ? "fault" : ""}>${miss ?? "in band"}</td><td>${set}</td>
  </tr>`;
}

export function tableView(entries: Entry[]): TemplateResult {
  const columns = ["Case", "Figure", "Measured", "Band", "Predicted", "Error", "Verdict", "Set"];
  return html`<details class="card">
    <summary>Every figure, as a table</summary>
    <div class="scroller"><table>
      <thead><tr>${columns.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${guard([entries], () => entries.map(row))}</tbody>
    </table></div>
  </details>`;
}
