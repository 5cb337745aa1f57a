/** The tab with the scenario's script and the calibration script. Emits `files` with those that the reader picks. */

import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Diagnostic, Sheet, Story } from "#types";
import type { Chart } from "./chart.ts";
import { download } from "./download.ts";
import { Part } from "./element.ts";
import { calibration_script, loadExtras, python_script } from "./extras.ts";
import { faultsIn, faultText } from "./faults.ts";
import { filePicker } from "./file-picker.ts";
import "./copy-button.ts";

const SCRIPT_NAME = "gilscope-scenario.py";
const WORKLOAD_HEADING = "# ---- The workload";

/** A browser takes seconds to lay out megabytes of text. */
const MOST_SHOWN = 100_000;

const shown = (script: string): string =>
  script.length > MOST_SHOWN
    ? `${script.slice(0, script.lastIndexOf("\n", MOST_SHOWN))}\n# … Copy or download the script for the rest.`
    : script;

const save = (name: string, text: string): void =>
  download(name, new Blob([text], { type: "text/x-python" }));

@customElement("gil-real-python")
export class RealPython extends Part {
  @property({ attribute: false }) sheet!: Sheet;
  /** A new one means that there is a new prediction to put in the script. */
  @property({ attribute: false }) story?: Story;
  @property({ attribute: false }) chart?: Chart;
  /** The chart is still working on a newer scenario than the script's. */
  @property({ attribute: false }) stale = false;
  @state() private inView = false;
  @state() private loaded = false;
  @state() private script = "";
  @state() private faults: Diagnostic[] = [];

  /** Nothing is fetched or written while the tab is closed. */
  protected override firstUpdated(): void {
    this.watchOpening((isOpen) => {
      this.inView = isOpen;
      if (isOpen) this.load();
    });
  }

  private async load(): Promise<void> {
    try {
      await loadExtras();
      this.loaded = true;
    } catch (thrown) {
      this.faults = faultsIn(thrown);
    }
  }

  protected override willUpdate(changed: PropertyValues): void {
    const hasNews = ["story", "inView", "loaded"].some((name) => changed.has(name));
    const result = hasNews && this.inView && this.loaded && this.chart?.playground.report();
    if (!result) return;
    try {
      [this.script, this.faults] = [python_script(this.sheet.json, JSON.stringify(result)), []];
    } catch (thrown) {
      [this.script, this.faults] = ["", faultsIn(thrown)];
    }
  }

  /** The script opens at the part that differs from one scenario to the next. */
  protected override updated(changed: PropertyValues): void {
    const pre = this.querySelector("pre");
    if (!pre || !changed.has("script") || changed.get("script")) return;
    const lines = shown(this.script).split("\n");
    pre.scrollTop = (pre.scrollHeight * lines.indexOf(WORKLOAD_HEADING)) / lines.length;
  }

  private renderScript(): TemplateResult {
    const waiting = this.stale || !this.script;
    return html`
      <div class="bar">
        <p>This script does the same work on real threads. Run <code>python ${SCRIPT_NAME}</code> to see
          measured figures beside the predicted ones.</p>
        <gil-copy label="Copy script" quiet ?disabled=${waiting} .text=${() => this.script}></gil-copy>
        <button type="button" class="primary" ?disabled=${waiting}
          @click=${() => save(SCRIPT_NAME, this.script)}>Download script</button>
      </div>
      <pre tabindex="0" role="region" aria-label="Python script">${shown(this.script)}</pre>`;
  }

  private renderFaults(): TemplateResult {
    return html`<div class="notice"><strong>There is no script for this scenario.</strong>
      ${this.faults.map((fault) => html`<div>${faultText(fault)}</div>`)}</div>`;
  }

  protected override render(): TemplateResult {
    return html`
      ${this.faults.length ? this.renderFaults() : this.renderScript()}
      <div class="target">
        <p>The script saves <code>gilscope-recording.json</code>. Drop it here, or anywhere on the page, to see the
          real run under the simulation.</p>
        ${filePicker("Open a file…", (files) => this.emit<File[]>("files", files))}
      </div>
      <p class="help">To simulate your own machine, run the
        <button type="button" class="link" ?disabled=${!this.loaded}
          @click=${() => save("gilscope-calibration.py", calibration_script())}>calibration script</button>,
        which takes about ten seconds, and drop the file that it saves. Files never leave your browser.</p>`;
  }
}
