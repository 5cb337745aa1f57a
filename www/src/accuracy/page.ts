/** "How close to real Python?": runs every measured case, and plots the predictions as they come in. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import type { Entry, Summary } from "#types";
import { onTrap, TRAP_MESSAGE } from "../../module/traps.ts";
import { Part } from "../element.ts";
import { loadExtras, Scoreboard } from "../extras.ts";
import { explain, launch } from "../launch.ts";
import { problemView } from "../notices.ts";
import { Runner } from "../runner.ts";
import { fitCanvas, isDark, keepPainted } from "../screen.ts";
import { addressOf, entryView, methodView, missesView, scoresView, tableView } from "./views.ts";
import "../../styles/base.css";
import "../../styles/page.css";
import "../../styles/accuracy.css";

const SETS = {
  "Reference cases": "cases.json",
  "Further cases": "own-cases.json",
  "Another machine, calibrated": "other-machine-cases.json",
};

@customElement("gil-accuracy")
export class Accuracy extends Part {
  @state() private summary?: Summary;
  @state() private selected?: number;
  @state() private faults: string[] = [];
  @query("canvas") private canvas!: HTMLCanvasElement;
  @query(".plot") private frame!: HTMLElement;

  private board!: Scoreboard;
  /** Figures are predicted in order, so this only grows. */
  private entries: Entry[] = [];
  private touched = false;

  protected override async firstUpdated(): Promise<void> {
    this.board = new Scoreboard(this.canvas);
    for (const [name, file] of Object.entries(SETS)) await this.load(name, file);
    keepPainted(this.frame, () => this.requestUpdate(), this.removal);
    this.show();
    new Runner(this.board, () => this.show()).resume();
  }

  private async load(name: string, file: string): Promise<void> {
    try {
      const response = await fetch(`reference/${file}`);
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      this.board.add_set(name, await response.text());
    } catch (error) {
      this.faults = [
        ...this.faults,
        `${name} are missing, because ${file} could not be read: ${(error as Error).message}`,
      ];
    }
  }

  private show(): void {
    const next = (): Entry | null => JSON.parse(this.board.entry(this.entries.length));
    for (let entry = next(); entry; entry = next()) this.entries = [...this.entries, entry];
    this.summary = JSON.parse(this.board.summary());
  }

  protected override updated(): void {
    if (!this.summary) return;
    fitCanvas(
      this.canvas,
      this.board.draw(this.frame.clientWidth, devicePixelRatio, isDark(this), this.selected),
    );
  }

  private point(event: MouseEvent): number | undefined {
    const index = this.board.figure_at(event.offsetX, event.offsetY);
    this.selected = index ?? this.selected;
    this.canvas.classList.toggle("on-point", index !== undefined);
    return index;
  }

  private onPointer(event: PointerEvent): void {
    this.touched = event.pointerType === "touch";
    if (!this.touched) this.point(event);
  }

  /** A finger cannot hover, so its first tap only selects. */
  private onClick(event: MouseEvent): void {
    const before = this.selected;
    const index = this.point(event);
    if (index !== undefined && (!this.touched || index === before)) this.open(index);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && this.selected !== undefined) this.open(this.selected);
    const [at, count] = [this.selected, this.entries.length];
    const next = { ArrowLeft: (at ?? 0) - 1, ArrowRight: (at ?? -1) + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || count === 0 || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.selected = (next + count) % count;
  }

  private open(index: number): void {
    location.href = addressOf(this.entries[index]);
  }

  protected override render(): TemplateResult {
    const { summary, entries, selected } = this;
    const busy = !summary || summary.cases_done < summary.cases;
    const progress =
      summary && `Simulated ${summary.cases_done} of ${summary.cases} cases, on seven seeds each`;
    return html`
      <div class="masthead"><header>
        <a class="brand" href="./"><img src="icon.svg" alt="" width="22" height="22" />gilscope</a>
        <a class="aside" href="./">Back to the playground</a>
      </header></div>
      <main class="accuracy" aria-busy=${busy}>
        <div>
          <h1>How close to real Python?</h1>
          <p class="lead">Each point is a figure that was measured on real CPython. Your browser simulates the same
            workloads, here and now, and plots what the model predicts.</p>
        </div>
        ${this.faults.map(problemView)}
        ${scoresView(summary)}
        <section class="card">
          <div class="plot">
            <canvas data-chart tabindex="0" role="application" aria-describedby="point"
              aria-label="Predicted against measured. Arrow keys step through the figures, and Enter opens one."
              @pointermove=${this.onPointer} @pointerdown=${this.onPointer} @click=${this.onClick}
              @keydown=${this.onKey}></canvas>
          </div>
          <div id="point" aria-live="polite">${entryView(selected === undefined ? undefined : entries[selected])}</div>
          <p class="help progress">${progress ?? "Loading the measurements"}
            ${busy ? html`<progress aria-label="Cases simulated" max=${summary?.cases ?? 1} value=${summary?.cases_done ?? 0}></progress>` : nothing}</p>
        </section>
        ${summary ? missesView(summary, entries) : nothing} ${methodView()} ${tableView(entries)}
      </main>
    `;
  }
}

// This page holds nothing of the reader's, and would only run the same cases again.
onTrap(() => explain(`${TRAP_MESSAGE} The figures below are incomplete.`));
await launch(() => loadExtras().then(() => document.createElement("gil-accuracy")));
