/** The Figures tab: plots of the whole run, each with its facts as a sentence and a table. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Caption } from "#types";
import { CensusReplay, type Plots } from "./extras.ts";
import { problemView } from "./notices.ts";
import { ReplayPanel } from "./replay-panel.ts";
import { fitCanvas, isDark, keepPainted } from "./screen.ts";

function tableView({ title, table: [headings, ...rows] }: Caption): TemplateResult {
  const row = ([name, ...cells]: string[]): TemplateResult =>
    html`<tr><th scope="row"><bdi>${name}</bdi></th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<details>
    <summary>As a table</summary>
    <div tabindex="0" role="group" aria-label="${title}, as a table">
      <table>
        <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
        <tbody>${rows.map(row)}</tbody>
      </table>
    </div>
  </details>`;
}

function plotView(caption: Caption): TemplateResult {
  const isEmpty = caption.table.length < 2;
  return html`<div class="plot">
    <h2>${caption.title}</h2>
    <p>${caption.summary}</p>
    <div><canvas role="img" aria-label="Plot: ${caption.title}. Its table follows." ?hidden=${isEmpty}></canvas></div>
    ${isEmpty ? nothing : tableView(caption)}
  </div>`;
}

@customElement("gil-plots")
export class PlotsPanel extends ReplayPanel {
  protected override readonly needsExtras = true;
  @state() private captions: Caption[] = [];
  @state() private isCurrent = false;
  private replay?: CensusReplay;
  private plots?: Plots;

  protected override dropReplay(): void {
    this.replay?.free();
    this.replay = undefined;
    this.isCurrent = false;
  }

  protected override opened(): void {
    if (this.isCurrent || this.replay) return;
    const replay = new CensusReplay(this.chart.playground.scenario_json());
    this.replay = replay;
    this.work(replay, () => {
      this.replay = undefined;
      this.plots?.free();
      this.plots = replay.into_plots();
      this.captions = JSON.parse(this.plots.captions());
      this.isCurrent = true;
    });
  }

  protected override firstUpdated(): void {
    super.firstUpdated();
    keepPainted(this, () => this.draw(), this.removal);
    this.whenRemoved(() => this.plots?.free());
  }

  protected override updated(changed: PropertyValues): void {
    if (changed.has("captions")) this.draw();
  }

  private draw(): void {
    for (const [index, canvas] of this.querySelectorAll("canvas").entries()) {
      const room = canvas.parentElement?.clientWidth;
      if (!this.plots || !room) return;
      fitCanvas(canvas, this.plots.draw(index, canvas, room, devicePixelRatio, isDark(this)));
    }
  }

  protected override render(): unknown {
    if (this.fault) return problemView(this.fault);
    return html`<div class=${this.isCurrent ? "plots" : "plots stale"} aria-busy=${!this.isCurrent}>
      ${this.captions.length ? this.captions.map(plotView) : html`<p>Replaying the run…</p>`}
    </div>`;
  }
}
