/** A sweep's form and its curves. Emits `open` with a point's scenario as JSON, and `setting` with its pair for a link. */

import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { SweepMenus, SweepPlan } from "#types";
import { SweepBatch, sweep_form, sweep_setting } from "../extras.ts";
import { notesView } from "../notices.ts";
import { BatchPanel } from "./batch-panel.ts";
import { SLICE_MS } from "./job.ts";
import { menuView, type Opened } from "./views.ts";
import { nextTask } from "./workers.ts";
import "./sweep-plot.ts";

/** A link or an edit starts no more runs than this unasked. */
const MOST_UNASKED_RUNS = 1000;
const DEFAULT_PLAN = "{}";

/** An entry of `undefined` is taken out. */
const replaced = <Item>(list: Item[], index: number, item: Item | undefined): Item[] =>
  [...list.slice(0, index), item, ...list.slice(index + 1)].filter((each) => each !== undefined);

@customElement("gil-sweep")
export class SweepPanel extends BatchPanel<SweepBatch> {
  @property({ attribute: false }) opened?: Opened;
  @state() private form?: [SweepPlan, SweepMenus];
  @state() private tableWanted = false;
  /** A link's setting or a plan's JSON. What it leaves out follows the scenario. */
  private setting = DEFAULT_PLAN;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("opened")) {
      this.setting = this.opened?.setting || DEFAULT_PLAN;
      this.outdate();
    }
    super.willUpdate(changed);
  }

  protected override async plan(signal: AbortSignal): Promise<SweepBatch> {
    let form: [SweepPlan, SweepMenus];
    try {
      form = JSON.parse(sweep_form(this.scenario, this.setting));
    } catch (thrown) {
      // Run then gives the usual sweep in place of the one that cannot be read.
      this.setting = DEFAULT_PLAN;
      throw thrown;
    }
    this.form = form;
    const batch = new SweepBatch(this.scenario, JSON.stringify(form[0]), this.consent);
    try {
      for (let point = 0, deadline = performance.now() + SLICE_MS; point < batch.jobs(); point++) {
        batch.check(point);
        if (performance.now() < deadline) continue;
        await nextTask();
        signal.throwIfAborted();
        deadline = performance.now() + SLICE_MS;
      }
    } catch (thrown) {
      batch.free();
      throw thrown;
    }
    return batch;
  }

  protected override isLarge(batch: SweepBatch): boolean {
    return batch.jobs() * (this.form?.[0].seeds ?? 1) > MOST_UNASKED_RUNS;
  }

  private change(plan: SweepPlan): void {
    this.setting = JSON.stringify(plan);
    this.emit<string>("setting", sweep_setting(this.setting));
    this.start(0, false);
  }

  private renderForm(plan: SweepPlan, { fields, figures }: SweepMenus): TemplateResult {
    const typedIn = ({ target }: Event): string => (target as HTMLInputElement).value;
    const axis = (index: number, label: string, valuesLabel: string, blank?: string): TemplateResult => {
      const [path, values] = plan.vary[index] ?? [];
      const vary = (path: string, values: string): void =>
        this.change({
          ...plan,
          vary: replaced<[string, string]>(plan.vary, index, path ? [path, values] : undefined),
        });
      return html`${menuView(label, fields, path, (id) => vary(id, ""), blank)}
        <label><span>${valuesLabel}</span>
          <input type="text" autocomplete="off" autocapitalize="off" spellcheck="false" ?disabled=${!path}
            .value=${values ?? ""} @change=${(event: Event) => vary(path, typedIn(event))} />
        </label>`;
    };
    const figure = (index: number, label: string, blank?: string): TemplateResult => {
      const show = (id: string): void =>
        this.change({ ...plan, figures: replaced(plan.figures, index, id || undefined) });
      return menuView(label, figures, plan.figures[index], show, blank);
    };
    const seeds = [...new Set([1, 3, 5, 10, 20, 50, 100, plan.seeds ?? 1])].sort((a, b) => a - b);
    return html`<div class="explore-form sweep-form">
        ${axis(0, "Vary", "Values")}${figure(0, "Plot")}
        <label><span>Seeds</span>
          <select @change=${(event: Event) => this.change({ ...plan, seeds: Number(typedIn(event)) })}>
            ${seeds.map((count) => html`<option .selected=${live(count === plan.seeds)}>${count}</option>`)}
          </select>
        </label>
        ${axis(1, "A curve for each", "Values of the curves", "nothing else")}${figure(1, "Also plot", "nothing else")}
      </div>
      <p class="help">Values are a list, such as <code>1ms, 5ms</code>, or a range: <code>1..8</code>, or
        <code>1ms..50ms/12</code> for twelve.</p>`;
  }

  private openPoint(point: number): void {
    if (this.batch && !this.hasFaults) this.emit<string>("open", this.batch.scenario(point));
  }

  private renderTable(batch: SweepBatch): TemplateResult {
    const [headings, ...rows]: string[][] = JSON.parse(batch.table());
    const row = ([first, ...cells]: string[], point: number): TemplateResult =>
      html`<tr>
        <th scope="row"><button type="button" class="link" @click=${() => this.openPoint(point)}>${first}</button></th>
        ${cells.map((cell) => html`<td>${cell}</td>`)}
      </tr>`;
    return html`<div class="chart-table" tabindex="0" role="group" aria-label="The sweep as a table">
      <table>
        <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
        <tbody>${rows.map(row)}</tbody>
      </table>
    </div>`;
  }

  protected override render(): TemplateResult {
    const { batch, form, phase } = this;
    const busy = phase === "running" || phase === "due";
    const toggle = ({ target }: Event): void => {
      this.tableWanted = (target as HTMLDetailsElement).open;
    };
    const method =
      form?.[0].seeds === 1
        ? "Each point is one run."
        : `Each point is the median of ${form?.[0].seeds} seeds, with their range shaded.`;
    return html`<div aria-busy=${busy}>
      ${form ? this.renderForm(...form) : nothing}
      ${this.renderProgress("points", `${method} Choose a point to open its scenario.`)}
      <div class=${this.hasFaults ? "stale" : ""}>
        <gil-sweep-plot .batch=${batch} .done=${this.done}
          @choose=${({ detail: point }: CustomEvent<number>) => this.openPoint(point)}></gil-sweep-plot>
      </div>
      ${notesView(busy ? [] : batch?.notes())}
      <details @toggle=${toggle}>
        <summary>As a table</summary>${batch && this.tableWanted && !busy ? this.renderTable(batch) : nothing}
      </details>
    </div>`;
  }
}
