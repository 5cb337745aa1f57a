/**
 * The head of the settings: undo, redo, and the switch to the full editor, which it loads when first wanted.
 * Emits `edit` with each scenario that can run, and `files` with those that the reader picks.
 */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { Sheet, Story } from "#types";
import type { Framing } from "../chart.ts";
import type { Editing } from "../editing.ts";
import { Part } from "../element.ts";
import { faultsIn } from "../faults.ts";
import { withStyles } from "../on-demand.ts";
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
  @state() private full?: typeof import("./full.ts");
  @state() private problem?: string;
  @query("gil-form") private form?: ScenarioForm;
  /** The next scenario that runs has nothing to do with the one in the chart. */
  private afresh = false;

  /** The quick controls work on the last scenario that ran, so they cannot be used on a draft. */
  private get isOpen(): boolean {
    return this.full !== undefined && (this.wanted || this.editing.draft !== undefined);
  }

  readonly links: OutlineLinks = {
    edit: async (member) => (await this.open())?.showMember(member),
    add: async () => (await this.open())?.offerThreads(),
    startAfresh: () => this.startAfresh(),
  };

  private async open(): Promise<ScenarioForm | undefined> {
    try {
      const { fullEditor } = await withStyles(this, import("../page-parts.ts"));
      await fullEditor.loadExtras();
      this.full = fullEditor;
    } catch (thrown) {
      this.problem = faultsIn(thrown)[0].message;
      return undefined;
    }
    [this.wanted, this.problem] = [true, undefined];
    await this.updateComplete;
    await this.form?.updateComplete;
    return this.form;
  }

  private async startAfresh(): Promise<void> {
    const form = await this.open();
    if (!form) return;
    this.editing.keepDraft(this.full?.empty_draft());
    this.afresh = true;
    form.offerThreads(this.editing.draft);
  }

  protected override willUpdate(): void {
    if (this.editing.draft === undefined) this.afresh = false;
    // The draft is from before a reload.
    else if (!this.full && !this.problem) this.open();
  }

  private close(): void {
    if (this.editing.draft === undefined) this.wanted = false;
  }

  private revise({ json, sheet, input }: FormEdit): void {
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

  private renderEditor(): unknown {
    return this.full?.view(this.editing, this.story, {
      startAfresh: () => this.startAfresh(),
      revise: (edit) => this.revise(edit),
      open: (files) => this.emit<File[]>("files", files),
    });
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
