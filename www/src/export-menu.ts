/** What is in the Export menu. All that it needs is the chart. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Diagnostic } from "#types";
import type { Chart } from "./chart.ts";
import { download } from "./download.ts";
import { Part } from "./element.ts";
import { type Format, fileName, makeFile } from "./export-files.ts";
import { faultsIn, faultText } from "./faults.ts";
import { isDark } from "./screen.ts";

/** The picture's margins, so that its lanes are as wide as those on screen. */
const MARGINS = 40;
/** A phone's chart is too narrow for the slide or the post that the picture is for. */
const NARROWEST = 720;

@customElement("gil-export")
export class ExportMenu extends Part {
  @property({ attribute: false }) chart!: Chart;
  /** The scenario's title, which names the files. */
  @property({ attribute: false }) name = "";
  @state() private transparent = false;
  @state() private inView = false;
  @state() private dark?: boolean;
  @state() private job?: AbortController;
  @state() private faults: Diagnostic[] = [];

  private get menu(): HTMLElement | null {
    return this.closest("[popover]");
  }

  private get isDark(): boolean {
    return this.dark ?? isDark(this);
  }

  private async save(format: Format): Promise<void> {
    this.job?.abort();
    const [job, chart, name] = [new AbortController(), this.chart, fileName(this.name, format)];
    const width = Math.max(NARROWEST, (chart.querySelector("canvas")?.clientWidth ?? 0) + MARGINS);
    const choices = { width, dark: this.isDark, transparent: this.transparent, inView: this.inView };
    [this.job, this.faults] = [job, []];
    try {
      download(name, await makeFile(chart, format, choices, job.signal));
      this.menu?.hidePopover();
    } catch (thrown) {
      if (job.signal.aborted) return;
      this.faults = faultsIn(thrown);
      this.menu?.showPopover();
    } finally {
      if (this.job === job) this.job = undefined;
    }
  }

  protected override firstUpdated(): void {
    // The system's colour scheme may have changed since it was last open, and its faults are old news.
    this.menu?.addEventListener(
      "beforetoggle",
      ({ newState }) => {
        if (newState === "closed") this.faults = [];
        this.requestUpdate();
      },
      { signal: this.removal },
    );
  }

  private item(format: Format, label: string, help: string): TemplateResult {
    return html`<button type="button" class="item" @click=${() => this.save(format)}>
      ${label} <span class="help">${help}</span></button>`;
  }

  private option(key: "transparent" | "inView" | "dark", label: string, checked: boolean): TemplateResult {
    const change = ({ target }: Event): void => {
      this[key] = (target as HTMLInputElement).checked;
    };
    return html`<label><input type="checkbox" .checked=${checked} @change=${change} />${label}</label>`;
  }

  private renderJob(job: AbortController): TemplateResult {
    return html`Making the file… <button type="button" class="link" @click=${() => job.abort()}>Cancel</button>`;
  }

  protected override render(): TemplateResult {
    return html`
      <div role="group" aria-label="Picture">
        <span class="heading" aria-hidden="true">Picture of this view</span>
        ${this.item("svg", "SVG", "Sharp at any size")}
        ${this.item("png", "PNG", "At 2×, for slides and chats")}
        ${this.option("dark", "Dark colours", this.isDark)}
        ${this.option("transparent", "Transparent background", this.transparent)}
      </div>
      <div role="group" aria-label="Data">
        <span class="heading" aria-hidden="true">Data</span>
        ${this.item("figures", "Figures as CSV", "Rates, latencies and waits")}
        ${this.item("spans", "Spans as CSV", "Who did what, and when")}
        ${this.item("trace", "Chrome trace", "For Perfetto or speedscope")}
        ${this.option("inView", "Only the spans in view", this.inView)}
      </div>
      <p role="status">${this.job ? this.renderJob(this.job) : nothing}</p>
      ${this.faults.map((fault) => html`<p class="fault" role="alert">${faultText(fault)}</p>`)}`;
  }
}
