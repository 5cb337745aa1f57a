/**
 * The head of the settings: undo, redo, and the switch to the full editor, which it loads when first wanted.
 * Emits `edit` with each scenario that can run, and `files` with those that the reader picks.
 */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { Sheet, Story } from "#types";
import type { Framing } from "../chart.ts";
import { download, fileStem } from "../download.ts";
import type { Editing } from "../editing.ts";
import { Part } from "../element.ts";
import { empty_draft, faultsIn, loadExtras, scenario_file, schema_name } from "../extras.ts";
import type { OutlineLinks } from "../views.ts";
import type { FormEdit, ScenarioForm } from "./form.ts";
import { iconButton } from "./icons.ts";

export interface EditorEdit {
  sheet: Sheet;
  source?: string;
  framing: Framing;
}

@customElement("gil-editor")
export class Editor extends Part {
  /** It changes within, so each time that it is set counts as news. */
  @property({ attribute: false, hasChanged: () => true }) editing!: Editing;
  @property({ attribute: false }) story?: Story;
  @state() private wanted = false;
  @state() private loaded = false;
  @state() private problem?: string;
  @query("gil-form") private form?: ScenarioForm;
  @query("[type=file]") private picker!: HTMLInputElement;
  /** The next scenario that runs has nothing to do with the one in the chart. */
  private afresh = false;

  /** The quick controls work on the last scenario that ran, so they cannot be used on a draft. */
  private get isOpen(): boolean {
    return this.loaded && (this.wanted || this.editing.draft !== undefined);
  }

  readonly links: OutlineLinks = {
    edit: async (member) => (await this.open())?.showMember(member),
    add: async () => (await this.open())?.offerThreads(),
    startAfresh: () => this.startAfresh(),
  };

  private async open(): Promise<ScenarioForm | undefined> {
    try {
      await Promise.all([loadExtras(), import("./form.ts")]);
    } catch (thrown) {
      this.problem = faultsIn(thrown)[0].message;
      return undefined;
    }
    [this.loaded, this.wanted, this.problem] = [true, true, undefined];
    await this.updateComplete;
    await this.form?.updateComplete;
    return this.form;
  }

  private async startAfresh(): Promise<void> {
    const form = await this.open();
    if (!form) return;
    this.editing.keepDraft(empty_draft());
    this.afresh = true;
    form.offerThreads(this.editing.draft);
  }

  protected override willUpdate(): void {
    if (this.editing.draft === undefined) this.afresh = false;
    // The draft is from before a reload.
    else if (!this.loaded && !this.problem) this.open();
  }

  private close(): void {
    if (this.editing.draft === undefined) this.wanted = false;
  }

  private revise({ detail: { json, sheet, input } }: CustomEvent<FormEdit>): void {
    const source = input?.path;
    this.wanted = true;
    if (!sheet) {
      this.editing.keepDraft(json, source);
      return;
    }
    const holds = input?.stops.length || input?.widget === "prose" || input?.widget === "line";
    const framing = this.afresh ? { open: undefined } : holds ? "hold" : "release";
    this.emit<EditorEdit>("edit", { sheet, source, framing });
  }

  private save(): void {
    const { sheet, draft } = this.editing;
    if (draft !== undefined) return;
    const text = scenario_file(sheet.json, new URL(schema_name(), document.baseURI).href);
    download(`${fileStem(sheet.title)}.json`, new Blob([text], { type: "application/json" }));
  }

  private pick(): void {
    this.emit<File[]>("files", [...(this.picker.files ?? [])]);
    // Otherwise the same file could not be opened twice.
    this.picker.value = "";
  }

  private renderFoot(): TemplateResult {
    if (this.editing.draft === undefined) {
      // On a narrow screen the chart is out of sight, so its figures come along.
      const figures = this.story?.figures.slice(0, 3) ?? [];
      return html`<div class="editor-foot glance" aria-hidden="true">
        ${figures.map(({ value, label }) => html`<span><strong>${value}</strong> ${label}</span>`)}
      </div>`;
    }
    return html`<p class="editor-foot unfinished" role="status">
      This cannot run yet. The chart and the link are of the last scenario that could.
      <button type="button" class="link" @click=${() => this.editing.keepDraft(undefined)}>Go back to it</button>
    </p>`;
  }

  private renderEditor(): TemplateResult {
    const { sheet, draft } = this.editing;
    return html`<div class="editor-files">
        <button type="button" @click=${this.startAfresh}>New scenario</button>
        <button type="button" @click=${() => this.picker.click()}>Open file</button>
        <button type="button" aria-disabled=${draft !== undefined} @click=${this.save}>Save file</button>
        <input type="file" accept=".json,.jsonc,application/json" hidden @change=${this.pick} />
      </div>
      <gil-form .json=${draft ?? sheet.json} @revise=${this.revise}></gil-form>
      ${this.renderFoot()}`;
  }

  protected override render(): TemplateResult {
    const { editing, isOpen } = this;
    return html`<div class="editor-head">
        <div class="modes">
          <button type="button" aria-pressed=${!isOpen} aria-disabled=${editing.draft !== undefined}
            @click=${this.close}>Controls</button>
          <button type="button" aria-pressed=${isOpen} @click=${this.open}>Edit scenario</button>
        </div>
        ${iconButton("undo", "Undo the last edit", () => editing.undo(), !editing.canUndo)}
        ${iconButton("redo", "Redo", () => editing.redo(), !editing.canRedo)}
      </div>
      ${this.problem ? html`<p class="help fault" role="alert">${this.problem}</p>` : nothing}
      ${isOpen ? this.renderEditor() : nothing}`;
  }
}
