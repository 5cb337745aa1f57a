/** Reads www/lessons/, and holds each lesson to its run. docs/lessons.md describes the files. */
import fs from "node:fs";
import path from "node:path";
import YAML from "yaml";
import { root } from "../toolchain.js";
import { sections, Writer } from "./markdown.js";

/** @import { Verdict } from "#types" */
/** @import { Block, Change, Lesson } from "../../www/src/lesson/lesson.ts" */
/** @import { Extras } from "../extras.js" */
/** @typedef {Map<string, any>} Fields In the order written, which an object would not keep for a key like "2". */
/** @typedef {ReturnType<typeof readSource>} Source */

const FOLDER = path.join(root, "www", "lessons");
const GLOSSARY = "glossary";
const HEADINGS = ["What happens", "Predict, then try", "In real code", "Sources"];

/** @param {string} name */
const textOf = (name) => fs.readFileSync(path.join(FOLDER, name), "utf8").replace(/^\uFEFF/, "");

/**
 * Names the lesson in whatever goes wrong. The wasm module throws its diagnostics as JSON text.
 * @template Result
 * @param {string} id
 * @param {() => Result} work
 */
export function about(id, work) {
  try {
    return work();
  } catch (fault) {
    throw new Error(`www/lessons/${id}.md: ${fault instanceof Error ? fault.message : fault}`);
  }
}

/** @param {string} id */
export function readSource(id, text = textOf(`${id}.md`)) {
  const [, head, body] = text.match(/^---\r?\n(.*?)\n---\r?\n(.*)/s) ?? [];
  if (!body) throw new Error("it must begin with its settings, between two lines of ---");
  /** @type {Fields} */
  const settings = YAML.parse(head, { mapAsMap: true, stringKeys: true });
  const parts = sections(body);
  const [[question, opening], ...rest] = parts;
  const stray = rest.find(([heading]) => !HEADINGS.includes(heading));
  const missing = HEADINGS.slice(0, -1).find((heading) => !parts.has(heading));
  if (stray || missing) throw new Error(`its sections must be "${HEADINGS.join('", "')}", the last optional`);
  if (!settings.get("runs")?.has("challenge")) throw new Error('it needs a run named "challenge"');
  const [prose, challenge, advice, sources] = HEADINGS.map((heading) => parts.get(heading) ?? []);
  const code = opening.flat().flatMap((token) => (token.type === "code" ? [token] : []));
  const snippets = code.map(({ lang, text }) => ({ version: lang?.split(" ")[1], text }));
  const scenario = textOf(`${id}.json`);
  return { id, settings, question, opening, snippets, prose, challenge, advice, sources, scenario };
}

/** Every lesson's file, in the course's order. */
export function readSources() {
  const ids = fs.readdirSync(FOLDER).flatMap((name) => (name.endsWith(".md") ? [name.slice(0, -3)] : []));
  const sources = ids.filter((id) => id !== GLOSSARY).map((id) => about(id, () => readSource(id)));
  const order = (/** @type {Source} */ source) => source.settings.get("order") ?? Infinity;
  return sources.sort((a, b) => order(a) - order(b));
}

/** @returns {Lesson["terms"]} */
export function readGlossary() {
  const entries = [...sections(textOf(`${GLOSSARY}.md`))].flatMap(([heading, blocks]) => {
    const [, name, id] = heading.match(/(.+) \{#(.+)\}/) ?? [];
    return id ? [[id, { name, html: new Writer(false).html(blocks) }]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(value) {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, plain(item)]));
  return Array.isArray(value) ? value.map(plain) : value;
}

/**
 * Spells out `reset` and the lesson's own controls, so that only controls and pointers are left.
 * @param {Fields} fields
 * @param {Fields} choices
 * @param {string} scenario
 * @returns {Change}
 */
function changeOf(fields, choices, scenario) {
  return [...fields].flatMap(([key, value]) => {
    if (key === "reset") return [["", JSON.parse(scenario)]];
    if (!choices.has(key)) return [[key, plain(value)]];
    const option = choices.get(key).get("options").get(String(value));
    if (!option) throw new Error(`the choice "${key}" has no option "${value}"`);
    return changeOf(option, choices, scenario);
  });
}

/**
 * @param {Extras} extras
 * @param {string} scenario
 * @param {Lesson["runs"]} runs
 * @param {Block[]} blocks
 * @returns {Verdict[]}
 */
export function judge(extras, scenario, runs, blocks) {
  const sitting = new extras.LessonSitting(scenario, JSON.stringify(runs), JSON.stringify(blocks));
  while (!sitting.advance(2 ** 31));
  const verdicts = JSON.parse(sitting.verdicts());
  sitting.free();
  return verdicts;
}

/**
 * @param {Source["challenge"]} blocks
 * @param {Writer} writer
 */
function challengeOf(blocks, writer) {
  const at = blocks.findIndex(([token]) => token.type === "list");
  if (at < 1) throw new Error("its challenge needs a question, and then a list of answers");
  const { items } = /** @type {import("marked").Tokens.List} */ (blocks[at][0]);
  return {
    question: writer.html(blocks.slice(0, at)),
    answers: items.map((item) => writer.block(item.tokens)),
    explanation: blocks.slice(at + 1).map((block) => writer.block(block)),
  };
}

/**
 * @param {Extras} extras
 * @param {Source[]} course
 * @param {Source} source
 * @param {{ operable?: boolean, seed?: number }} options
 * @returns {Lesson}
 */
export function lessonOf(extras, course, source, { operable = true, seed } = {}) {
  const { id, question, settings, opening } = source;
  const change = (/** @type {string} */ json, /** @type {Change} */ edits) =>
    extras.lesson_change(json, JSON.stringify(edits));
  const scenario = change(
    source.scenario,
    Object.entries({ "/title": question, ...(seed && { "/seed": seed }) }),
  );
  /** @type {Fields} */
  const own = settings.get("choices") ?? new Map();
  /** @type {(named: Iterable<[string, Fields]>) => [string, Change][]} */
  const changes = (named) => [...named].map(([name, fields]) => [name, changeOf(fields, own, scenario)]);
  const runs = Object.fromEntries(changes([["before", new Map([["reset", true]])], ...settings.get("runs")]));
  /** @type {string[]} */
  const controls = settings.get("controls") ?? [];
  const choices = controls
    .flatMap((name) => own.get(name) ?? [])
    .map((choice) => ({
      label: choice.get("label"),
      help: choice.get("help") ?? "",
      options: changes(choice.get("options")),
    }));

  const writer = new Writer(operable);
  const words = {
    answer: writer.html(opening.slice(0, 1)),
    python: writer.html(opening.slice(1)),
    prose: source.prose.map((block) => writer.block(block)),
    challenge: { ...challengeOf(source.challenge, writer), scenario: change(scenario, runs.challenge) },
    advice: writer.html(source.advice),
    sources: writer.html(source.sources),
  };
  const glossary = readGlossary();
  const [unknown] = [
    ...[...writer.terms].filter((term) => !glossary[term]),
    ...[...writer.lessons].filter((linked) => !course.some((lesson) => lesson.id === linked)),
    ...[...words.prose, ...words.challenge.explanation].flatMap(({ tries }) =>
      tries.filter((run) => !runs[run]),
    ),
  ];
  if (unknown) throw new Error(`it links to "${unknown}", which is no term, lesson or run`);

  const place = course.indexOf(source);
  const [previous, next] = [course[place - 1], course[place + 1]].map(
    (other) => other && { id: other.id, question: other.question },
  );
  return {
    ...{ id, question, number: place + 1, total: course.length, previous, next },
    ...words,
    ...{ scenario, runs, choices, view: settings.get("view") },
    controls: controls.filter((name) => !own.has(name)),
    terms: Object.fromEntries([...writer.terms].map((term) => [term, glossary[term]])),
    reading: {
      verdicts: judge(extras, scenario, runs, words.prose),
      chosen: choices.map(({ options }) =>
        options.findIndex(([, edits]) => change(scenario, edits) === scenario),
      ),
    },
  };
}

/**
 * Runs the challenge, which must leave exactly one answer standing.
 * @param {Extras} extras
 * @param {Lesson} lesson
 */
export function solve(extras, { challenge: { scenario, answers, explanation }, runs }) {
  const verdicts = judge(extras, scenario, runs, [...answers, ...explanation]);
  const faults = verdicts.slice(0, answers.length).map(({ fault }) => fault);
  if (faults.filter((fault) => !fault).length !== 1) {
    throw new Error(`exactly one answer must hold: ${faults.map((fault) => fault ?? "holds").join("; ")}`);
  }
  return { right: faults.indexOf(null), explanation: filled(explanation, verdicts.slice(answers.length)) };
}

/**
 * The blocks' HTML with their figures. Every one must hold.
 * @param {Block[]} blocks
 * @param {Verdict[]} verdicts
 */
export function filled(blocks, verdicts) {
  const faults = verdicts.flatMap(({ fault }) => fault ?? []);
  if (faults.length) throw new Error(faults.join("\n"));
  const fill = (/** @type {Block} */ { html }, /** @type {number} */ index) =>
    html.replace(/\{\{(\d+)\}\}/g, (_, figure) => verdicts[index].figures[figure]);
  return blocks.map(fill).join("\n");
}
