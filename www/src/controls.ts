/** The Python version and the sliders. Emits `edit` with each valid change. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Control, Sheet, Slider } from "#types";
import { Part } from "./element.ts";
import { setControl } from "./model.ts";

export interface ControlEdit {
  sheet: Sheet;
  control: Control;
}

/** Help marks its code with backticks. */
const withCode = (help: string): unknown[] =>
  help.split("`").map((text, index) => (index % 2 ? html`<code>${text}</code>` : text));

const typedIn = (event: Event): string => (event.target as HTMLInputElement | HTMLSelectElement).value;

@customElement("gil-controls")
export class Controls extends Part {
  @property({ attribute: false }) sheet!: Sheet;
  /** What is in the field being typed in, which the scenario's own wording must not overwrite. */
  @state() private draft?: { control: Control; text: string; fault?: string };
  private emitted?: Sheet;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("sheet") && this.sheet !== this.emitted) this.draft = undefined;
  }

  /** Returns what is wrong with the value, if anything is. */
  private apply(control: Control, text: string): string | undefined {
    const { sheet, faults } = setControl(this.sheet, control, text);
    if (sheet && sheet.json !== this.sheet.json) {
      this.emitted = sheet;
      this.emit<ControlEdit>("edit", { sheet, control });
    }
    return faults?.map((fault) => fault.message).join(" ");
  }

  /** A half-typed value is not yet a mistake, so faults wait until it is committed. */
  private type(control: Control, text: string): void {
    this.draft = { control, text };
    this.apply(control, text);
  }

  private commit(control: Control, text: string): void {
    const fault = this.apply(control, text);
    this.draft = fault ? { control, text, fault } : undefined;
  }

  private renderVersions(): TemplateResult {
    const { python, python_help, featured_versions, versions } = this.sheet.controls;
    const choose = (event: Event): void => this.commit("python", typedIn(event));
    const button = (version: string): TemplateResult =>
      html`<label>
        <input type="radio" name="python" value=${version} .checked=${live(version === python)} @change=${choose} />
        <span>${version}</span>
      </label>`;
    return html`<fieldset class="control">
      <legend class="heading">Python</legend>
      <div class="versions">
        ${featured_versions.map(button)}
        <label class=${featured_versions.includes(python) ? "more" : "more chosen"}>
          <span aria-hidden="true">${featured_versions.includes(python) ? nothing : python}</span>
          <select aria-label="Python version" @change=${choose}>
            ${versions.map((version) => html`<option .selected=${live(version === python)}>${version}</option>`)}
          </select>
        </label>
      </div>
      ${this.renderHelp("python", python_help)}
    </fieldset>`;
  }

  private renderHelp(control: Control, help: string): TemplateResult {
    const fault = this.draft?.control === control && this.draft.fault;
    return fault
      ? html`<p id="${control}-help" class="help fault" role="alert">${fault}</p>`
      : html`<p id="${control}-help" class="help">${withCode(help)}</p>`;
  }

  private renderSlider({ control, label, help, value, stops, position, idle }: Slider): TemplateResult {
    const draft = this.draft?.control === control ? this.draft : undefined;
    return html`<div class=${idle ? "control idle" : "control"}>
      <label for=${control}>${label}</label>
      <input id=${control} type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
        inputmode=${control === "switch_interval" ? "text" : "numeric"}
        aria-describedby="${control}-help" aria-invalid=${Boolean(draft?.fault)} ?disabled=${idle}
        .value=${live(draft?.text ?? value)}
        @input=${(event: Event) => this.type(control, typedIn(event))}
        @change=${(event: Event) => this.commit(control, typedIn(event))} />
      <input type="range" aria-label="${label} slider" aria-valuetext=${value} ?disabled=${idle}
        max=${stops.length - 1} .value=${live(String(position))}
        .style=${`--filled: ${position / (stops.length - 1)}`}
        @input=${(event: Event) => this.commit(control, stops[Number(typedIn(event))])} />
      ${this.renderHelp(control, help)}
    </div>`;
  }

  protected override render(): TemplateResult {
    return html`${this.renderVersions()}${this.sheet.controls.sliders.map((slider) => this.renderSlider(slider))}`;
  }
}
