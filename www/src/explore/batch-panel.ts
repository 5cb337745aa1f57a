/** What Sweep and What would help share: they run only while on show, with progress and Cancel, and an edit starts them again. */

import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Diagnostic } from "#types";
import { Part } from "../element.ts";
import { loadExtras } from "../extras.ts";
import { faultsIn, faultsView } from "../faults.ts";
import { type Batch, runBatch } from "./workers.ts";

/** A dragged slider should not start a batch at each stop. */
const SETTLE_MS = 150;
/** Even planning for a longer scenario holds the page up, so it waits for a click. */
const MOST_UNASKED_CHARACTERS = 50_000;

export abstract class BatchPanel<Work extends Batch & { free(): void }> extends Part {
  /** As JSON. */
  @property({ attribute: false }) scenario = "";
  /** The reader has agreed to the scenario's raised `max_events`. */
  @property({ attribute: false }) consent = false;
  @state() protected batch?: Work;
  @state() protected done = 0;
  @state() protected phase: "due" | "running" | "stopped" | "over" = "due";
  @state() private faults?: Diagnostic[];
  @state() private isOpen = false;
  private attempt?: AbortController;

  /** May throw faults. */
  protected abstract plan(signal: AbortSignal): Work | Promise<Work>;

  /** Whether it waits for a click, unless it is the reader who has just `asked`. */
  protected isLarge(_batch: Work): boolean {
    return false;
  }

  protected finished(_batch: Work): void {}

  protected override firstUpdated(): void {
    this.watchOpening((isOpen) => {
      this.isOpen = isOpen;
    });
    this.whenRemoved(() => {
      this.attempt?.abort();
      this.batch?.free();
    });
  }

  protected override willUpdate(changed: PropertyValues): void {
    const isEdit = changed.has("scenario") || changed.has("consent");
    if (isEdit) this.outdate();
    if (this.isOpen && this.phase === "due") this.start(isEdit ? SETTLE_MS : 0, false);
  }

  protected outdate(): void {
    this.attempt?.abort();
    this.phase = "due";
  }

  protected async start(delay: number, asked: boolean): Promise<void> {
    if (!asked && this.scenario.length > MOST_UNASKED_CHARACTERS) return this.cancel();
    this.attempt?.abort();
    this.attempt = new AbortController();
    const { signal } = this.attempt;
    [this.phase, this.done] = ["running", 0];
    try {
      await Promise.all([loadExtras(), delay && new Promise((settled) => setTimeout(settled, delay))]);
      signal.throwIfAborted();
      const batch = await this.plan(signal);
      if (signal.aborted) return batch.free();
      this.batch?.free();
      [this.batch, this.faults] = [batch, undefined];
      if (!asked && this.isLarge(batch)) return this.cancel();
      await runBatch(batch, signal, (done) => {
        this.done = done;
      });
      signal.throwIfAborted();
      this.phase = "over";
      this.finished(batch);
    } catch (thrown) {
      if (!signal.aborted) [this.faults, this.phase] = [faultsIn(thrown), "stopped"];
    }
  }

  private cancel(): void {
    this.attempt?.abort();
    this.phase = "stopped";
  }

  protected get hasFaults(): boolean {
    return this.faults !== undefined;
  }

  /** One button serves for Cancel and Run, so that it keeps the focus. */
  protected renderProgress(noun: string, whenOver: unknown): TemplateResult {
    const [total, running] = [this.batch?.jobs() ?? 0, this.phase === "running"];
    const count = total ? `${this.done.toLocaleString("en")} of ${total.toLocaleString("en")} ${noun}` : "";
    const button = html`<button type="button" class="outlined" @click=${() => (running ? this.cancel() : this.start(0, true))}>
      ${running ? "Cancel" : "Run"}</button>`;
    const bar = html`<progress aria-label="Progress" .value=${total && this.done / total}></progress><span>${count}</span>`;
    return html`${faultsView(this.faults)}
      <div class="explore-progress">
        ${this.phase === "over" ? nothing : html`${button}${this.faults ? nothing : bar}`}
        <span role="status">${this.phase === "over" ? whenOver : nothing}</span>
      </div>`;
  }
}
