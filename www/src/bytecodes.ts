/** The Bytecodes tab: one pass of each statement's loop. */
import { html, nothing, type TemplateResult } from "lit";
import { classMap } from "lit/directives/class-map.js";
import type { Listing, Row } from "#types";
import { withCode } from "./views.ts";

const ACCESS = { read: "reads counter", write: "writes counter" };

function row({ instruction, gap, in_window, racy }: Row, hasTicks: boolean): TemplateResult {
  const { name, argument, in_callee, tick, counter } = instruction;
  const after = racy ? "can switch, and lose updates" : "can switch";
  return html`<tr class=${classMap({ gap, racy, window: in_window, callee: in_callee })}>
    <th scope="row"><code>${name} <span>${argument}</span></code>
      ${counter ? html`<em>${ACCESS[counter]}</em>` : nothing}${in_callee ? html`<em>in one()</em>` : nothing}</th>
    ${hasTicks ? html`<td>${tick ? "tick" : nothing}</td>` : nothing}
    <td>${gap ? after : nothing}</td>
  </tr>`;
}

function listing({ source, rows, remarks, has_ticks }: Listing): TemplateResult {
  return html`<section class="listing">
    <div>
      <pre>${source}</pre>
      ${remarks.map((remark) => html`<p>${withCode(remark)}</p>`)}
    </div>
    <table aria-label="One pass of the loop">
      <thead><tr>
        <th scope="col">Instruction</th>${has_ticks ? html`<th scope="col">Counts</th>` : nothing}
        <th scope="col">After it</th>
      </tr></thead>
      <tbody>${rows.map((each) => row(each, has_ticks))}</tbody>
    </table>
  </section>`;
}

export const bytecodesView = (listings: Listing[]): TemplateResult | null =>
  listings.length ? html`${listings.map(listing)}` : null;
