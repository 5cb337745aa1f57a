/** Holds a lesson to each scenario that the reader makes of it, in the second wasm module. */
import type { Pointing } from "#types";
import { embed_snippets, LessonSitting, lesson_change } from "../extras.ts";
import { Runner } from "../runner.ts";
import type { Change, Lesson, Reading } from "./lesson.ts";

export { loadExtras } from "../extras.ts";

/** For a host that cannot resize the frame. */
const EMBED_HEIGHT = 900;

/** The module must have been loaded. */
export class Reader {
  private scenario?: string;
  private sitting?: LessonSitting;
  private over = false;
  private readonly runner = new Runner(this, () => this.deliver());

  constructor(
    private readonly lesson: Lesson,
    private readonly done: (reading: Reading) => void,
  ) {}

  read(scenario: string): void {
    if (scenario === this.scenario) return;
    this.stop();
    this.scenario = scenario;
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

  /** Throws if the scenario has been edited into one that the change does not fit. */
  changed(scenario: string, change: Change): string {
    return lesson_change(scenario, JSON.stringify(change));
  }

  /** The HTML that embeds the lesson as `fragment` has it. */
  embedCode(site: string, fragment: string): string {
    return JSON.parse(embed_snippets(site, this.lesson.question, fragment, fragment, EMBED_HEIGHT))[0].code;
  }

  private isAlready(scenario: string, change: Change): boolean {
    try {
      return this.changed(scenario, change) === scenario;
    } catch {
      return false;
    }
  }

  private deliver(): void {
    const { sitting, scenario } = this;
    if (!this.over || !sitting || !scenario) return;
    const chosen = this.lesson.choices.map(({ options }) =>
      options.findIndex(([, change]) => this.isAlready(scenario, change)),
    );
    this.done({ verdicts: JSON.parse(sitting.verdicts()), chosen });
  }
}
