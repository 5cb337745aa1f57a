/** What the chart shows beside its canvas: the tooltip, the table and the list of keys. */
import { html, type TemplateResult } from "lit";
import type { ChartTable, Tooltip } from "#types";
import type { Point } from "./gestures.ts";

const KEY_LIST: [action: string, pointer: string, keys: string[]][] = [
  ["Zoom", "Ctrl+wheel, or pinch", ["W", "S", "+", "−"]],
  ["Pan", "Drag the lanes or the top strip", ["A", "D", "←", "→"]],
  ["Select a span", "Click or tap", [",", ".", "↑", "↓"]],
  ["Measure", "Shift+drag", ["M"]],
  ["Fit the selection", "Double-click it", ["F"]],
  ["Whole run", "Double-click again", ["0"]],
  ["Select nothing", "Click between lanes", ["Esc"]],
  ["Open or close pools", "Click a pool", ["Enter"]],
  ["More lanes", "Click “show the next”", ["[", "]"]],
  ["Play or pause", "", ["Space"]],
];

export function keysView(shown: boolean): TemplateResult {
  const entry = ([action, pointer, keys]: (typeof KEY_LIST)[number]): TemplateResult =>
    html`<div><dt>${action}</dt><dd>${pointer}</dd><dd>${keys.map((key) => html`<kbd>${key}</kbd>`)}</dd></div>`;
  return html`<dl class="keys" ?hidden=${!shown}>${KEY_LIST.map(entry)}</dl>`;
}

export function tipView({ title, lines, x, y }: Tooltip & Point, width: number): TemplateResult {
  // Shifting it back by as much as the pointer is across keeps it inside the chart.
  const across = (100 * x) / width;
  return html`<div class="tooltip" role="tooltip" .style=${`translate: calc(${x}px - ${across}%) ${y + 20}px`}>
    <strong>${title}</strong>${lines.map((line) => html`<div>${line}</div>`)}
  </div>`;
}

export function tableView({ caption, columns, rows, usage }: ChartTable): TemplateResult {
  const row = ([name, ...cells]: string[]): TemplateResult =>
    html`<tr><th scope="row"><bdi>${name}</bdi></th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<div class="chart-table" role="group" aria-label="The chart as a table" tabindex="0">
    <table>
      <caption>${caption}</caption>
      <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${rows.map(row)}</tbody>
    </table>
    <p class="help">${usage.join(" · ")}</p>
  </div>`;
}
