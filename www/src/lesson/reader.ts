/** Holds a lesson to each scenario that the reader makes of it, in the second wasm module. */
import type { Pointing } from "#types";
import { LessonSitting, lesson_change, loadExtras } from "../extras.ts";
import { Runner } from "../runner.ts";
import type { Change, Lesson, Reading } from "./lesson.ts";

/** Throws if the scenario has been edited into one that the change does not fit. */
export const changed = (scenario: string, change: Change): string =>
  lesson_change(scenario, JSON.stringify(change));

function isAlready(scenario: string, change: Change): boolean {
  try {
    return changed(scenario, change) === scenario;
  } catch {
    return false;
  }
}

export class Reader {
  private scenario?: string;
  private sitting?: LessonSitting;
  private over = false;
  private readonly runner = new Runner(this, () => this.deliver());

  constructor(
    private readonly lesson: Lesson,
    private readonly done: (reading: Reading) => void,
  ) {}

  async read(scenario: string): Promise<void> {
    if (scenario === this.scenario) return;
    this.stop();
    this.scenario = scenario;
    await loadExtras();
    if (scenario !== this.scenario || this.sitting) return;
    const { prose, challenge, runs } = this.lesson;
    const tried = scenario === challenge.scenario ? [...challenge.answers, ...challenge.explanation] : [];
    this.sitting = new LessonSitting(scenario, JSON.stringify(runs), JSON.stringify([...prose, ...tried]));
    this.runner.resume();
  }

  stop(): void {
    this.runner.stop();
    this.sitting?.free();
    this.scenario = this.sitting = undefined;
    this.over = false;
  }

  close(): void {
    this.stop();
    this.runner.close();
  }

  advance(events: number): boolean {
    this.over = this.sitting?.advance(events) ?? false;
    return this.over;
  }

  /** Null until the reading is done, or if the run has no such span. */
  point(pointer: string, [from, to]: Float64Array): Pointing | null {
    return this.over && this.sitting ? JSON.parse(this.sitting.point(pointer, from, to)) : null;
  }

  private deliver(): void {
    const { sitting, scenario } = this;
    if (!this.over || !sitting || !scenario) return;
    const chosen = this.lesson.choices.map(({ options }) =>
      options.findIndex(([, change]) => isAlready(scenario, change)),
    );
    this.done({ verdicts: JSON.parse(sitting.verdicts()), chosen });
  }
}
