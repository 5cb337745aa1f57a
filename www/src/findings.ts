/** The findings after the first, each a link to a place where it can be seen. */
import { html, nothing, type TemplateResult } from "lit";
import type { Aside } from "#types";
import type { Chart } from "./chart.ts";
import { phrase } from "./views.ts";

/** A `stale` list is the last run's, whose places mean nothing on the chart. */
export function findingsView(
  findings: Aside[],
  stale: boolean,
  chart: Chart,
): TemplateResult | typeof nothing {
  const item = ({ title, sentence, place }: Aside): TemplateResult => {
    const show = (): void => {
      if (place) chart.select(...place);
      chart.scrollIntoView({ block: "nearest" });
    };
    return html`<li>
      <button type="button" class="link" ?disabled=${stale || !place} @click=${show}>${title}</button>
      <p>${sentence.map(phrase)}</p>
    </li>`;
  };
  if (!findings.length) return nothing;
  return html`<section class=${stale ? "findings stale" : "findings"}>
    <h2 class="heading" id="also-found">Also found</h2>
    <ol aria-labelledby="also-found">${findings.map(item)}</ol>
  </section>`;
}
