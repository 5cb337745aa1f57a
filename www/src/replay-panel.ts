/** What the tabs that replay the run share: they work only while open, in slices, and an edit drops their work. */
import { html, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Story } from "#types";
import type { Chart } from "./chart.ts";
import { Part } from "./element.ts";
import { loadExtras } from "./extras.ts";
import { Runner } from "./runner.ts";

export interface Replay {
  advance(events: number): boolean;
}

export abstract class ReplayPanel extends Part {
  @property({ attribute: false }) chart!: Chart;
  /** Stands for the finished run. There is none while one is going. */
  @property({ attribute: false }) run?: Story;
  @state() protected isOpen = false;
  /** Why the second module could not be fetched. Opening the tab again tries again. */
  @state() protected fault?: string;
  @state() private hasExtras = false;
  @state() private job?: { replay: Replay; done: () => void };

  /** Whether its replay is in the second module. */
  protected readonly needsExtras: boolean = false;
  /** Each thread's name and colour in the run that is shown, which may be the last one. */
  protected roster: [string, string][] = [];

  private readonly runner = new Runner(
    {
      advance: (events) => {
        const { job } = this;
        if (job && this.isOpen && job.replay.advance(events)) {
          this.job = undefined;
          job.done();
        }
        return !this.job || !this.isOpen;
      },
    },
    () => {},
  );

  /** Frees what belongs to the last run. */
  protected abstract dropReplay(): void;

  /** Called when the tab is open on a finished run, and either of those is news. */
  protected abstract opened(): void;

  protected get isWorking(): boolean {
    return this.job !== undefined;
  }

  protected get isReady(): boolean {
    return this.isOpen && this.run !== undefined && (this.hasExtras || !this.needsExtras);
  }

  /** Advances `replay` to its end, in place of any other. */
  protected work(replay: Replay, done: () => void): void {
    this.job = { replay, done };
    this.runner.resume();
  }

  protected stopWork(): void {
    this.job = undefined;
  }

  protected override firstUpdated(): void {
    this.watchOpening((isOpen) => {
      this.isOpen = isOpen;
    });
    this.whenRemoved(() => {
      this.runner.close();
      this.dropReplay();
    });
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("run")) {
      this.stopWork();
      this.dropReplay();
    }
    const isNews = changed.has("run") || changed.has("isOpen") || changed.get("hasExtras") === false;
    if (!isNews || !this.isOpen || !this.run) return;
    if (this.isReady) {
      this.opened();
      this.runner.resume();
    } else {
      this.fetchExtras();
    }
  }

  private async fetchExtras(): Promise<void> {
    try {
      await loadExtras();
      [this.hasExtras, this.fault] = [true, undefined];
    } catch (error) {
      this.fault = (error as Error).message;
    }
  }

  protected threadChip(thread: number): TemplateResult {
    const [name, color] = this.roster[thread];
    return html`<span class="chip" .style=${`--thread: ${color}`}><bdi>${name}</bdi></span>`;
  }
}
