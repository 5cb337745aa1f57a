/** Opens the reader's files, and shows a recording under the chart. Emits `load` with the scenario to go on with. */

import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, query, state } from "lit/decorators.js";
import type { Comparison, Diagnostic, ErrorRow, Sheet, Story } from "#types";
import { Recorded } from "#wasm";
import type { Chart } from "./chart.ts";
import { Part } from "./element.ts";
import { IncomingFile, loadExtras, type OpenedFile } from "./extras.ts";
import { faultsIn, faultText } from "./faults.ts";
import { readJson, readLink } from "./model.ts";

async function read(source: File, currentScenario: () => string): Promise<OpenedFile> {
  await loadExtras();
  const incoming = new IncomingFile(source.size);
  try {
    const reader = source.stream().getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read())
      incoming.append(piece.value);
    return incoming.open(currentScenario());
  } finally {
    incoming.free();
  }
}

@customElement("gil-recording")
export class Recording extends Part {
  @property({ attribute: false }) sheet!: Sheet;
  /** A new one means that there is a new result to compare with. */
  @property({ attribute: false }) story?: Story;
  @property({ attribute: false }) chart?: Chart;
  @state() private shown?: { file: OpenedFile; picture: Recorded; heading: string };
  @state() private comparison?: Comparison;
  @state() private notice?: { title: string; faults: Diagnostic[] };
  @query("canvas") private canvas!: HTMLCanvasElement;
  private comeIntoView = false;

  protected override firstUpdated(): void {
    this.whenRemoved(() => this.free());
    // The second module can load while a file is still in the air. Opening the file reports any failure.
    const prepare = ({ dataTransfer }: DragEvent): unknown =>
      dataTransfer?.types.includes("Files") && loadExtras().catch(() => {});
    addEventListener("dragenter", prepare, { signal: this.removal });
  }

  /** Takes files in the order given, and stops at one that it cannot open. */
  async open(files: File[]): Promise<void> {
    for (const file of files) {
      try {
        await this.openOne(file);
        await this.updateComplete;
      } catch (thrown) {
        this.notice = { title: `${file.name} could not be opened.`, faults: faultsIn(thrown) };
        this.comeIntoView = true;
        return;
      }
    }
  }

  private async openOne(source: File): Promise<void> {
    const file = await read(source, () => this.sheet.json);
    const [kind, { sheet }] = [file.kind(), readJson(file.scenario())];
    const title = `The scenario now runs on the machine in ${source.name}, with its cores and its costs.`;
    this.notice = kind === "machine" ? { title, faults: [] } : undefined;
    this.comeIntoView = kind !== "scenario";
    if (kind !== "machine") this.close();
    if (kind === "recording") this.show(file);
    else file.free();
    this.emit<Sheet>("load", sheet);
  }

  private show(file: OpenedFile): void {
    const picture = new Recorded(this.canvas, file.end(), file.has_gil());
    for (const name of file.thread_names()) picture.add_lane(name, file.take_log(name));
    this.shown = { file, picture, heading: file.heading() };
    this.chart?.playground.reach(file.end());
    this.chart?.addEventListener("drawn", this.draw);
  }

  private free(): void {
    this.shown?.file.free();
    this.shown?.picture.free();
    [this.shown, this.comparison] = [undefined, undefined];
  }

  private close(): void {
    this.free();
    this.chart?.playground.reach(0);
    this.chart?.drawSoon();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    const result = changed.has("story") && this.shown && this.chart?.playground.report();
    if (!result || !this.shown) return;
    this.comparison = JSON.parse(this.shown.file.compare(this.sheet.json, JSON.stringify(result)));
  }

  protected override updated(): void {
    this.draw();
    if (!this.comeIntoView || !(this.notice || this.shown)) return;
    // The run's sentence and figures, when they come, push the recording down again.
    this.comeIntoView = !(this.notice || this.comparison);
    (this.querySelector(".notice") ?? this.canvas).scrollIntoView({ block: "nearest" });
  }

  private readonly draw = (): void => {
    if (!this.shown || !this.chart) return;
    const [width, height] = this.shown.picture.draw(this.chart.playground, devicePixelRatio);
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
  };

  private renderNotice({ title, faults }: NonNullable<Recording["notice"]>): TemplateResult {
    const dismiss = (): void => {
      this.notice = undefined;
    };
    return html`<div class=${faults.length ? "notice problem" : "notice"} role=${faults.length ? "alert" : "status"}>
      <strong>${title}</strong> ${faults.map((fault) => html`<div>${faultText(fault)}</div>`)}
      <button type="button" class="link" @click=${dismiss}>Dismiss</button>
    </div>`;
  }

  private renderTable({ rows, warnings, other_scenario: link }: Comparison): TemplateResult {
    const row = ({ label, predicted, measured, error, is_far_off }: ErrorRow): TemplateResult =>
      html`<tr><th scope="row"><bdi>${label}</bdi></th><td>${predicted}</td><td>${measured}</td>
        <td class=${is_far_off ? "far-off" : ""}>${error}</td></tr>`;
    const goBack = (): void => this.emit<Sheet>("load", readLink(link ?? "").sheet);
    return html`
      <p class="caveat" ?hidden=${!link}>The scenario has changed since this was recorded.
        <button type="button" class="link" @click=${goBack}>Go back to the recorded one</button></p>
      ${warnings.map((warning) => html`<p class="caveat">${warning}</p>`)}
      <table aria-label="Predicted beside measured">
        <thead><tr><td></td><th scope="col">Predicted</th><th scope="col">Measured</th><th scope="col">Error</th></tr></thead>
        <tbody>${rows.map(row)}</tbody>
      </table>
      <p class="help">This is one real run beside one simulated run. Both vary, so run the script a few times.</p>`;
  }

  protected override render(): TemplateResult {
    const { shown, comparison, notice } = this;
    return html`
      ${notice ? this.renderNotice(notice) : nothing}
      <section class="card" aria-label="Recording" ?hidden=${!shown}>
        <div class="bar"><h2 class="heading">${shown?.heading}</h2>
          <button type="button" @click=${this.close}>Remove</button></div>
        <canvas role="img" aria-label="Timeline of each real thread, over the same time as the chart above"></canvas>
        ${comparison ? this.renderTable(comparison) : html`<p class="help">Its figures follow when the simulation ends.</p>`}
      </section>`;
  }
}
