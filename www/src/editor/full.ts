/** The full editor: the buttons for files, the forms, and the foot that says how the scenario is doing. */
import { html, type TemplateResult } from "lit";
import type { Story } from "#types";
import { download, fileStem } from "../download.ts";
import type { Editing } from "../editing.ts";
import { scenario_file, schema_name } from "../extras.ts";
import { filePicker } from "../file-picker.ts";
import type { FormEdit } from "./form.ts";
import "./form.ts";

export { empty_draft, loadExtras } from "../extras.ts";

export interface EditorHost {
  startAfresh(): void;
  revise(edit: FormEdit): void;
  open(files: File[]): void;
}

function save({ sheet, draft }: Editing): void {
  if (draft !== undefined) return;
  const text = scenario_file(sheet.json, new URL(schema_name(), document.baseURI).href);
  download(`${fileStem(sheet.title)}.json`, new Blob([text], { type: "application/json" }));
}

/** On a narrow screen the chart is out of sight, so its figures come along. */
const glanceView = (story?: Story): TemplateResult =>
  html`<div class="editor-foot glance" aria-hidden="true">
    ${story?.figures.slice(0, 3).map(({ value, label }) => html`<span><strong>${value}</strong> ${label}</span>`)}
  </div>`;

const unfinishedView = (editing: Editing): TemplateResult =>
  html`<p class="editor-foot unfinished" role="status">
    This cannot run yet. The chart and the link are of the last scenario that could.
    <button type="button" class="link" @click=${() => editing.keepDraft(undefined)}>Go back to it</button>
  </p>`;

export function view(editing: Editing, story: Story | undefined, host: EditorHost): TemplateResult {
  const { sheet, draft } = editing;
  return html`<div class="editor-files">
      <button type="button" @click=${host.startAfresh}>New scenario</button>
      ${filePicker("Open file", host.open)}
      <button type="button" aria-disabled=${draft !== undefined} @click=${() => save(editing)}>Save file</button>
    </div>
    <gil-form .json=${draft ?? sheet.json} @revise=${({ detail }: CustomEvent<FormEdit>) => host.revise(detail)}></gil-form>
    ${draft === undefined ? glanceView(story) : unfinishedView(editing)}`;
}
