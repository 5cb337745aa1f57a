/** A lesson's own controls. */
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { withCode } from "../views.ts";
import type { Change, Choice } from "./lesson.ts";

export function choiceView(
  { label, help, options }: Choice,
  id: string,
  chosen: number,
  choose: (change: Change) => void,
): TemplateResult {
  const onChange = ({ target }: Event): void =>
    choose(options[(target as HTMLSelectElement).selectedIndex][1]);
  return html`<div class="control choice">
    <label for=${id}>${label}</label>
    <select id=${id} aria-describedby="${id}-help" @change=${onChange}>
      ${options.map(([name], index) => html`<option .selected=${live(index === chosen)}>${name}</option>`)}
      ${chosen < 0 ? html`<option disabled selected>edited</option>` : nothing}
    </select>
    <p id="${id}-help" class="help">${withCode(help)}</p>
  </div>`;
}
