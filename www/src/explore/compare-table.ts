/** A comparison's table of what differs and of the figures, over its chart. */

import { html, nothing, type TemplateResult } from "lit";
import type { ComparedRun, CompareTable, Ratio } from "#types";
import type { ComparedRuns } from "../extras.ts";
import { notesView } from "../notices.ts";
import "./compare-chart.ts";

export interface ComparisonHost {
  open(index: number): void;
  unpin(index: number): void;
  drawn(): void;
}

/** One seed cannot tell a smaller change from chance, so it is not marked as better or worse. */
const NOTABLE = 1.05;

function changeView({ gain, text }: Ratio): TemplateResult {
  if (gain !== null && Math.max(gain, 1 / gain) < NOTABLE) return html`<span class="change">${text}</span>`;
  const verdict = gain === null || gain > 1 ? "better" : "worse";
  return html`<span class="change ${verdict}">${text}<span class="spoken">, ${verdict}</span></span>`;
}

function runView(
  { letter, pinned, current }: ComparedRun,
  index: number,
  host: ComparisonHost,
): TemplateResult {
  const open = html`<button type="button" aria-label="Open run ${letter}" @click=${() => host.open(index)}>Open</button>`;
  const unpin = html`<button type="button" aria-label="Unpin run ${letter}" @click=${() => host.unpin(index)}>Unpin</button>`;
  return html`<th scope="col">
    <strong>${letter}</strong> ${current ? html`<span class="badge">current</span>` : open} ${pinned ? unpin : nothing}
  </th>`;
}

export function comparisonView(
  table: CompareTable,
  compared: ComparedRuns | undefined,
  host: ComparisonHost,
): TemplateResult {
  const { runs, differences, figures, notes } = table;
  const row = (label: string, cells: unknown[]): TemplateResult =>
    html`<tr><th scope="row"><bdi>${label}</bdi></th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  const figure = ([value, change]: [string, Ratio | null]): TemplateResult =>
    html`<strong>${value}</strong> ${change ? changeView(change) : nothing}`;
  const hint =
    runs.length > 1
      ? "Ratios are to run A. Each run is on one seed."
      : "Now change something: the new run appears beside this one.";
  return html`<div class="compare-table" tabindex="0" role="group" aria-label="What differs, and the figures">
      <table>
        <thead><tr><td></td>${runs.map((run, index) => runView(run, index, host))}</tr></thead>
        <tbody>${differences.map(([label, values]) => row(label, values))}</tbody>
        <tbody>${figures.map(([label, cells]) => row(label, cells.map(figure)))}</tbody>
      </table>
    </div>
    ${notesView([[hint, ...notes].join(" ")])}
    <gil-compare-chart .runs=${compared} .table=${table} @drawn=${host.drawn}></gil-compare-chart>`;
}
