/** What the three ways of exploring share. */
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Choice } from "#types";

/** A part's pair in a link, with the scenario that came with it. Each new object is opened afresh. */
export interface Opened {
  scenario: string;
  setting?: string;
  view?: string;
}

/** With `blank`, it begins with an entry of those words that chooses nothing. */
export function menuView(
  label: string,
  choices: Choice[],
  chosen: string | undefined,
  choose: (id: string) => void,
  blank?: string,
): TemplateResult {
  const option = ({ id, label }: Omit<Choice, "heading">): TemplateResult =>
    html`<option value=${id} .selected=${live(id === (chosen ?? ""))}>${label}</option>`;
  const group = (heading: string): TemplateResult =>
    html`<optgroup label=${heading}>${choices.filter((choice) => choice.heading === heading).map(option)}</optgroup>`;
  return html`<label><span>${label}</span>
    <select @change=${({ target }: Event) => choose((target as HTMLSelectElement).value)}>
      ${blank ? option({ id: "", label: blank }) : nothing}
      ${[...new Set(choices.map(({ heading }) => heading))].map(group)}
    </select>
  </label>`;
}

export function locate(event: MouseEvent): { x: number; y: number } {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}
