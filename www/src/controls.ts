/** The Python version and the sliders. Emits `edit` with each valid change. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import type { Control, Menu, Sheet, Slider } from "#types";
import { Part } from "./element.ts";
import { setControl } from "./model.ts";
import { withCode } from "./views.ts";

export interface ControlEdit {
  sheet: Sheet;
  control: Control;
  /** It came from a slider or its field, and not from a list of choices. */
  slid: boolean;
}

const typedIn = (event: Event): string => (event.target as HTMLInputElement | HTMLSelectElement).value;

@customElement("gil-controls")
export class Controls extends Part {
  @property({ attribute: false }) sheet!: Sheet;
  /** The controls to show, if not all. */
  @property({ attribute: false }) only?: string[];
  /** What is in the field being typed in, which the scenario's own wording must not overwrite. */
  @state() private draft?: { control: Control; text: string; fault?: string };
  /** What else the last edit had to change. The same control goes on from `before`, so going back restores it. */
  @state() private detour?: { control: Control; before: Sheet; sideEffects: string[] };
  private emitted?: Sheet;

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has("sheet") && this.sheet !== this.emitted) this.draft = this.detour = undefined;
  }

  /** Returns what is wrong with the value, if anything is. */
  private apply(control: Control, text: string): string | undefined {
    const before = this.detour?.control === control ? this.detour.before : this.sheet;
    const { sheet, sideEffects, faults } = setControl(before, control, text);
    if (!sheet) return faults.map((fault) => fault.message).join(" ");
    this.detour = sideEffects?.length ? { control, before, sideEffects } : undefined;
    this.adopt(sheet, control);
    return undefined;
  }

  private adopt(sheet: Sheet, control: Control): void {
    if (sheet.json === this.sheet.json) return;
    this.emitted = sheet;
    const slid = sheet.controls.sliders.some((slider) => slider.control === control);
    this.emit<ControlEdit>("edit", { sheet, control, slid });
  }

  private undo(): void {
    if (this.detour) this.adopt(this.detour.before, this.detour.control);
    this.draft = this.detour = undefined;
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
    if (!fault && this.detour?.control === control) {
      return html`<p id="${control}-help" class="help side-effects" role="status">
        ${this.detour.sideEffects.join(" ")} <button type="button" class="link" @click=${this.undo}>Undo</button>
      </p>`;
    }
    return fault
      ? html`<p id="${control}-help" class="help fault" role="alert">${fault}</p>`
      : html`<p id="${control}-help" class="help">${withCode(help)}</p>`;
  }

  private renderSlider({ control, label, help, value, stops, position, idle }: Slider): TemplateResult {
    const draft = this.draft?.control === control ? this.draft : undefined;
    return html`<div class=${idle ? "control idle" : "control"}>
      <label for=${control}>${label}</label>
      <input id=${control} type="text" autocomplete="off" autocapitalize="off" spellcheck="false"
        inputmode=${control === "switch_interval" ? "text" : "decimal"}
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

  private renderMenu({ control, label, help, value, options, idle }: Menu): TemplateResult {
    const option = ([word, words]: [string, string]): TemplateResult =>
      html`<option value=${word} .selected=${live(word === value)}>${words}</option>`;
    return html`<div class=${idle ? "control choice idle" : "control choice"}>
      <label for=${control}>${label}</label>
      <select id=${control} aria-describedby="${control}-help" ?disabled=${idle}
        @change=${(event: Event) => this.commit(control, typedIn(event))}>${options.map(option)}</select>
      ${this.renderHelp(control, help)}
    </div>`;
  }

  protected override render(): TemplateResult {
    const shown = ({ control }: { control: Control }): boolean => this.only?.includes(control) ?? true;
    const [sliders, menus] = [
      this.sheet.controls.sliders.filter(shown),
      this.sheet.controls.menus.filter(shown),
    ];
    return html`${shown({ control: "python" }) ? this.renderVersions() : nothing}${sliders.map((slider) => this.renderSlider(slider))}
      ${repeat(
        menus,
        (menu) => menu.control,
        (menu) => this.renderMenu(menu),
      )}`;
  }
}
