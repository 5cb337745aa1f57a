/** Pinned runs beside the current one. Emits `open` with a run's scenario as JSON, and `setting` and `view` with its pairs for a link. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { ComparedRun, CompareTable, Diagnostic, Ratio } from "#types";
import { Part } from "../element.ts";
import { ComparedRuns, faultsIn, loadExtras } from "../extras.ts";
import { Runner } from "../runner.ts";
import { faultsView, notesView, type Opened } from "./views.ts";

/** One seed cannot tell a smaller change from chance, so it is not marked as better or worse. */
const NOTABLE = 1.05;

function changeView({ gain, text }: Ratio): TemplateResult {
  if (gain !== null && Math.max(gain, 1 / gain) < NOTABLE) return html`<span class="change">${text}</span>`;
  const verdict = gain === null || gain > 1 ? "better" : "worse";
  return html`<span class="change ${verdict}">${text}<span class="spoken">, ${verdict}</span></span>`;
}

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
        await Promise.all([loadExtras(), import("./compare-chart.ts")]);
        if (this.removal.aborted) return;
        this.runs ??= new ComparedRuns(this.capacity);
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

  private renderRun({ letter, json, pinned, current }: ComparedRun, index: number): TemplateResult {
    const unpin = (): void => {
      this.act((runs) => runs.unpin(index));
      this.querySelector("button")?.focus();
    };
    const open = (): void => this.emit<string>("open", json);
    return html`<th scope="col">
      <strong>${letter}</strong>
      ${current ? html`<span class="badge">current</span>` : html`<button type="button" aria-label="Open run ${letter}" @click=${open}>Open</button>`}
      ${pinned ? html`<button type="button" aria-label="Unpin run ${letter}" @click=${unpin}>Unpin</button>` : nothing}
    </th>`;
  }

  private renderTable({ runs, differences, figures, notes }: CompareTable): TemplateResult {
    const row = (label: string, cells: unknown[]): TemplateResult =>
      html`<tr><th scope="row"><bdi>${label}</bdi></th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
    const figure = ([value, change]: [string, Ratio | null]): TemplateResult =>
      html`<strong>${value}</strong> ${change ? changeView(change) : nothing}`;
    const hint =
      runs.length > 1
        ? "Ratios are to run A. Each run is on one seed."
        : "Now change something: the new run appears beside this one.";
    return html`<div class="compare-table" tabindex="0" role="group" aria-label="What differs, and the figures">
        <table>
          <thead><tr><td></td>${runs.map((run, index) => this.renderRun(run, index))}</tr></thead>
          <tbody class="differences">${differences.map(([label, values]) => row(label, values))}</tbody>
          <tbody>${figures.map(([label, cells]) => row(label, cells.map(figure)))}</tbody>
        </table>
      </div>
      ${notesView([[hint, ...notes].join(" ")])}
      <gil-compare-chart .runs=${this.runs} .table=${this.table} @drawn=${this.tellView}></gil-compare-chart>`;
  }

  protected override render(): TemplateResult {
    const table = this.table?.runs.length ? this.table : undefined;
    const isFull = table?.runs.filter((run) => run.pinned).length === 3;
    const close = (): void => {
      this.act((runs) => runs.open(""));
      this.querySelector("button")?.focus();
    };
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
