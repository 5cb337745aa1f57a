/** Pinned runs beside the current one. Emits `open` with a run's scenario as JSON, and `setting` and `view` with its pairs for a link. */

import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { CompareTable, Diagnostic } from "#types";
import { Part } from "../element.ts";
import type { ComparedRuns } from "../extras.ts";
import { faultsIn, faultsView } from "../faults.ts";
import { withStyles } from "../on-demand.ts";
import { Runner } from "../runner.ts";
import type { Opened } from "./views.ts";

@customElement("gil-compare")
export class Compare extends Part {
  /** The current scenario, as JSON. */
  @property({ attribute: false }) scenario = "";
  /** The reader has agreed to its raised `max_events`. */
  @property({ attribute: false }) consent = false;
  @property({ attribute: false }) opened?: Opened;
  /** The most changes that its charts keep between them, if not the usual. */
  @property({ attribute: false }) capacity?: number;
  @state() private table?: CompareTable;
  @state() private faults?: Diagnostic[];
  @state() private busy = false;
  private panels?: typeof import("../panels.ts");
  private runs?: ComparedRuns;
  private setting = "";
  private readonly runner = new Runner(
    {
      advance: (events) => {
        this.busy = !this.runs?.advance(events);
        return !this.busy;
      },
    },
    () => {
      this.table = this.runs && JSON.parse(this.runs.table());
    },
  );

  protected override firstUpdated(): void {
    this.whenRemoved(() => {
      this.runner.close();
      this.runs?.free();
    });
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { opened } = this;
    if (changed.has("opened") && opened && (opened.setting || this.runs)) {
      this.setting = opened.setting ?? "";
      this.act((runs) => {
        runs.open("");
        runs.set_current(opened.scenario, this.consent);
        runs.open(opened.setting ?? "");
        runs.open_view(opened.view);
      });
    } else if (this.setting && (changed.has("scenario") || changed.has("consent"))) {
      this.act(() => {});
    }
  }

  /** Acts at once if it can, so that the link is never written with differences from another scenario. */
  private async act(action: (runs: ComparedRuns) => void): Promise<void> {
    try {
      if (!this.runs) {
        this.panels = await withStyles(this, import("../panels.ts"));
        await this.panels.loadExtras();
        if (this.removal.aborted) return;
        this.runs ??= new this.panels.ComparedRuns(this.capacity);
      }
      this.runs.set_current(this.scenario, this.consent);
      action(this.runs);
      this.runs.set_current(this.scenario, this.consent);
      this.faults = undefined;
      const setting = this.runs.setting();
      if (setting !== this.setting) this.emit<string>("setting", setting);
      this.setting = setting;
      this.tellView();
      this.runner.resume();
    } catch (thrown) {
      [this.faults, this.table] = [faultsIn(thrown), undefined];
    }
  }

  private tellView(): void {
    this.emit<string | undefined>("view", this.runs?.view_setting());
  }

  /** The button that was pressed is about to go. */
  private takeAway(action: (runs: ComparedRuns) => void): void {
    this.act(action);
    this.querySelector("button")?.focus();
  }

  private renderTable(table: CompareTable): unknown {
    return this.panels?.comparisonView(table, this.runs, {
      open: (index) => {
        const json = this.runs?.scenario_json(index);
        if (json) this.emit<string>("open", json);
      },
      unpin: (index) => this.takeAway((runs) => runs.unpin(index)),
      drawn: () => this.tellView(),
    });
  }

  protected override render(): TemplateResult {
    const table = this.table?.runs.length ? this.table : undefined;
    const isFull = table?.runs.filter((run) => run.pinned).length === 3;
    const close = (): void => this.takeAway((runs) => runs.open(""));
    return html`<div class=${table ? "card" : ""} role="group" aria-label="Comparison" aria-busy=${this.busy}>
      <div class="compare-bar">
        ${table ? html`<h2 class="heading">Comparison</h2>` : nothing}
        <button type="button" class="outlined" aria-disabled=${Boolean(table && !table.can_pin)}
          title=${isFull ? "Unpin a run to make room" : nothing}
          @click=${() => this.act((runs) => runs.pin())}>Pin this run</button>
        <button type="button" class="outlined" @click=${() => this.act((runs) => runs.open_versions())}>Compare 2.7, 3.14 and 3.14t</button>
        ${table ? html`<button type="button" class="outlined" aria-label="Close the comparison" @click=${close}>Close</button>` : nothing}
      </div>
      ${faultsView(this.faults)}${table ? this.renderTable(table) : nothing}
    </div>`;
  }
}
