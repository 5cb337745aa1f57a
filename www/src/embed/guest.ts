/** A viewer that is given its scenario, and may be in another site's page. Emits `result` with each finished run's report. */
import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import type { Report } from "#types";
import type { Framing, RunState } from "../chart.ts";
import { fragmentOf, type Opening, type Settings } from "../source.ts";
import { Viewer } from "../viewer.ts";
import { withoutOptions } from "./options.ts";

/** An eighth of the page's, so that many embeds fit in memory together. */
export const MOST_CHANGES = 2_000_000;

export abstract class Guest extends Viewer {
  opening!: Opening;
  /** The full page's address, if there is one. */
  site?: string;
  /** It sits in a section of a page that has its own first heading. */
  inSection = false;
  @state() private pageFragment?: string;

  /** What is on screen, with the reader's edits. */
  get current(): Opening {
    return { sheet: this.sheet, settings: this.pageFragment ? this.shown : this.settings, remarks: [] };
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated || !this.opening.sheet) return;
    // The first picture is then never the default scenario's.
    this.editing.arrive(this.opening.sheet, true);
    this.settings = this.opening.settings;
  }

  protected override async firstUpdated(): Promise<void> {
    await this.chart.updateComplete;
    if (this.removal.aborted) return;
    this.restart();
  }

  protected restart(): void {
    this.open(this.opening, true);
    this.record();
  }

  protected override record(): void {
    if (this.removal.aborted) return;
    this.pageFragment = `#${this.linkTo(withoutOptions(this.shown))}`;
  }

  protected linkTo(settings: Settings): string {
    return fragmentOf(this.sheet, settings);
  }

  protected override run(framing: Framing): void {
    if (!this.recovery.outOfOrder) this.chart.playground.capacity = MOST_CHANGES;
    super.run(framing);
  }

  protected override onStory(event: CustomEvent<RunState>): void {
    const wasBusy = this.busy;
    super.onStory(event);
    const report: Report | null = wasBusy && !this.busy ? this.chart.playground.report() : null;
    // Whoever listens may remove this element, which must not happen in the middle of a run's slice.
    if (report) queueMicrotask(() => this.emit<Report>("result", report));
  }

  protected renderPageLink(): unknown {
    if (!this.site) return nothing;
    return html`<a href=${new URL(this.pageFragment ?? "", this.site).href} target="_blank" rel="noopener">Open in gilscope</a>`;
  }
}
