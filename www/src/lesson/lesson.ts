/** A lesson, as the build writes it to lessons/ID.json. Its HTML is our own, and `{{0}}` stands for a figure. */
import type { Passage, Verdict } from "#types";

/** Controls' names or JSON pointers, each with its value. */
export type Change = [string, unknown][];

export interface Block extends Passage {
  html: string;
  /** The runs that its phrases put on the chart. */
  tries: string[];
}

/** A control of the lesson's own. */
export interface Choice {
  label: string;
  help: string;
  options: [string, Change][];
}

export interface Challenge {
  question: string;
  /** The right one is the one that holds when `scenario` is run. */
  answers: Block[];
  explanation: Block[];
  scenario: string;
}

export interface Neighbour {
  id: string;
  question: string;
}

/** What a run of some scenario makes of a lesson. */
export interface Reading {
  /** For the prose, and on the challenge's scenario for its answers and explanation too. */
  verdicts: Verdict[];
  /** For each choice, the option that the scenario matches, or -1. */
  chosen: number[];
}

export interface Lesson extends Neighbour {
  number: number;
  total: number;
  previous?: Neighbour;
  next?: Neighbour;
  answer: string;
  python: string;
  prose: Block[];
  challenge: Challenge;
  advice: string;
  sources: string;
  terms: Record<string, { name: string; html: string }>;
  scenario: string;
  /** A link's `view`, for its own scenario, if the chart should not pick one. */
  view?: string;
  controls: string[];
  choices: Choice[];
  runs: Record<string, Change>;
  /** Of its own scenario, so that the text need not wait for a run. */
  reading: Reading;
}
