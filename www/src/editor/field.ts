/** One input of a form: its label, its box or menu, its slider, and its help or fault. */
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { FormInput } from "#types";
import { withCode } from "../views.ts";

/** What is in a box, where that is not the scenario's own wording of the value. */
export interface Typed {
  text: string;
  applied: boolean;
  fault?: string;
}

export interface FieldHost {
  /** One that no other element has. */
  nextId(): string;
  typedIn(input: FormInput): Typed | undefined;
  type(input: FormInput, text: string): void;
  commit(input: FormInput, text: string): void;
}

const textOf = (event: Event): string => (event.target as HTMLInputElement).value;

export function fieldView(input: FormInput, host: FieldHost): TemplateResult {
  const { widget, label, value, options, stops, position } = input;
  const [id, typed] = [host.nextId(), host.typedIn(input)];
  const fault = typed?.fault ?? input.faults.join(" ");
  const [invalid, noteId] = [Boolean(fault), `${id}-note`];
  const [type, commit] = [
    (event: Event): void => host.type(input, textOf(event)),
    (event: Event): void => host.commit(input, textOf(event)),
  ];
  const [text, applied] = [typed?.text ?? value, typed?.applied ?? true];

  const giveUp = ({ key }: KeyboardEvent): void => {
    if (key === "Escape") host.commit(input, value);
  };

  const box = (): TemplateResult =>
    html`<input id=${id} type="text" dir="auto" autocomplete="off" autocapitalize="off" spellcheck="false"
        placeholder=${input.placeholder} list=${options.length ? `${id}-names` : nothing}
        aria-describedby=${noteId} aria-invalid=${invalid} ?data-applied=${applied}
        .value=${live(text)} @input=${type} @change=${commit} @keydown=${giveUp} />
      ${options.length ? html`<datalist id="${id}-names">${options.map(([name]) => html`<option value=${name}></option>`)}</datalist>` : nothing}`;

  const pick = ([name]: [string, string]): TemplateResult => {
    const picked: string[] = JSON.parse(value);
    const has = picked.includes(name);
    const toggled = has ? picked.filter((other) => other !== name) : [...picked, name];
    return html`<label><input type="checkbox" .checked=${live(has)}
      @change=${() => host.commit(input, JSON.stringify(toggled))} /><bdi>${name}</bdi></label>`;
  };

  const widgets: Record<typeof widget, () => TemplateResult> = {
    amount: box,
    name: box,
    line: box,
    prose: () =>
      html`<textarea id=${id} rows="1" dir="auto" aria-describedby=${noteId} aria-invalid=${invalid}
        ?data-applied=${applied} .value=${live(text)} @input=${type} @change=${commit}></textarea>`,
    check: () =>
      html`<input id=${id} type="checkbox" aria-describedby=${noteId} .checked=${live(value === "true")}
        @change=${() => host.commit(input, String(value !== "true"))} />`,
    menu: () =>
      html`<select id=${id} aria-describedby=${noteId} aria-invalid=${invalid} @change=${commit}>
        ${options.map(([word, words]) => html`<option value=${word} .selected=${live(word === value)}>${words}</option>`)}
      </select>`,
    picks: () => html`<div class="picks" role="group" aria-label="Clients served">${options.map(pick)}</div>`,
  };

  const slider = (): TemplateResult =>
    html`<input type="range" aria-label="${label} slider" aria-valuetext=${value || input.placeholder}
      class=${value ? "" : "unset"} max=${stops.length - 1} .value=${live(String(position))}
      .style=${`--filled: ${position / (stops.length - 1)}`}
      @input=${(event: Event) => host.commit(input, stops[Number(textOf(event))])} />`;

  return html`<div class="field is-${widget} ${input.bare ? "bare" : ""}" data-field=${input.path}>
    ${widget === "picks" ? nothing : html`<label for=${id}>${label}</label>`}
    ${widgets[widget]()} ${stops.length ? slider() : nothing}
    ${
      fault
        ? html`<p id=${noteId} class="help fault" role="alert">${fault}</p>`
        : html`<p id=${noteId} class="help" ?hidden=${!input.help}>${withCode(input.help)}</p>`
    }
  </div>`;
}
