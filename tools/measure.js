/** Runs scenarios on real CPython, and prints the figures beside the model's. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { buildCli } from "./cli.js";
import { findPython } from "./pythons.js";

const USAGE = `Usage: npm run measure -- [--runs 7] [--cases OUT.json] [--only TEXT] [--cli PATH] FILE...
Each FILE is a scenario, a preset's name, or a list of cases such as tests/reference/cases.json.`;
/** A run is repeated if the script finds that the machine was not quiet. */
const MOST_ATTEMPTS = 3;

/** @typedef {{ name: string, scenario: any, measured?: Record<string, number[]> }} Case */

const { values: options, positionals: files } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "7" },
    cases: { type: "string" },
    only: { type: "string", default: "" },
    cli: { type: "string" },
  },
});
const runs = Number(options.runs);
if (files.length === 0 || !Number.isInteger(runs) || runs < 1) {
  console.error(USAGE);
  process.exit(2);
}
const cli = options.cli ?? buildCli(["--release"]);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gilscope-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

/**
 * @param {string} file
 * @returns {Case[]}
 */
function casesIn(file) {
  const preset = path.join(import.meta.dirname, "../crate/src/scenario/presets", `${file}.json`);
  const content = JSON.parse(
    fs.readFileSync(fs.existsSync(file) || !fs.existsSync(preset) ? file : preset, "utf8"),
  );
  return Array.isArray(content) ? content : [{ name: path.basename(file, ".json"), scenario: content }];
}

/**
 * @param {any} scenario
 * @param {string[]} args
 */
function gilscope(scenario, ...args) {
  return execFileSync(cli, [...args, "-"], {
    input: JSON.stringify(scenario),
    encoding: "utf8",
    stdio: "pipe",
  });
}

/**
 * One real run. The script pins itself to the scenario's number of cores.
 * @param {string} python
 * @param {string} script
 */
function realRun(python, script) {
  for (let attempt = 1; ; attempt++) {
    const text = execFileSync(python, [script, "--json", "--no-record"], { encoding: "utf8", stdio: "pipe" });
    const result = JSON.parse(text);
    if (!result.disturbed || attempt === MOST_ATTEMPTS) return result;
  }
}

/**
 * The figures of a result that say something, by path.
 * @param {any} result
 * @returns {Record<string, number>}
 */
function figuresOf(result) {
  /** @type {Record<string, number>} */
  const figures = result.outcome === "duration" ? {} : { elapsed_ms: result.elapsed_ms };
  for (const { name, loops, deadline_misses } of result.groups) {
    if (result.outcome === "duration") figures[`groups.${name}.loops`] = loops;
    if (deadline_misses !== null) figures[`groups.${name}.deadline_misses`] = deadline_misses;
  }
  for (const { name, per_second, latency_ms } of result.clients) {
    figures[`clients.${name}.per_second`] = per_second;
    if (latency_ms) figures[`clients.${name}.latency_ms.p50`] = latency_ms.p50;
  }
  for (const { process, actual } of result.counters) figures[`counters.${process}.actual`] = actual;
  return figures;
}

/**
 * Each figure's values in order, where every run has one.
 * @param {any[]} results
 */
function gather(results) {
  const all = results.map(figuresOf);
  const paths = Object.keys(all[0] ?? {}).filter((key) => all.every((figures) => key in figures));
  const values = (/** @type {string} */ key) => all.map((figures) => Number(figures[key]?.toPrecision(4)));
  return Object.fromEntries(paths.map((key) => [key, values(key).sort((a, b) => a - b)]));
}

/** @param {number[] | undefined} sorted */
const median = (sorted) => sorted?.[sorted.length >> 1] ?? Number.NaN;

/**
 * @param {Case} known
 * @returns {Case | undefined}
 */
function measure({ name, scenario, measured: before }) {
  const version = scenario.interpreter?.python ?? "3.14";
  const python = findPython(version);
  if (!python) throw new Error(`Python ${version} is neither in $GILSCOPE_PYTHONS nor on PATH.`);
  const script = path.join(folder, "scenario.py");
  fs.writeFileSync(script, gilscope(scenario, "python"));
  const real = Array.from({ length: runs }, () => realRun(python, script));
  const seeds = Array.from({ length: 7 }, (_, index) => `--seed=${index + 1}`);
  const model = gather(seeds.map((seed) => JSON.parse(gilscope(scenario, "run", "--json", seed))));
  const measured = gather(real);
  console.log(name);
  for (const warning of new Set(real.flatMap((result) => result.warnings))) console.log(`  ${warning}`);
  for (const [key, values] of Object.entries(measured)) {
    const error = Math.round((median(model[key]) / median(values) - 1) * 100);
    const columns = [
      key.padEnd(32),
      `real ${median(values)} (${values[0]} to ${values.at(-1)})`.padEnd(36),
      `model ${median(model[key])}`.padEnd(16),
      Number.isFinite(error) ? `${error > 0 ? "+" : ""}${error}%` : "",
      before?.[key] ? `  on file ${median(before[key])}` : "",
    ];
    console.log(`  ${columns.join(" ")}`.trimEnd());
  }
  return { name, scenario, measured };
}

/** @type {string[]} */
const done = [];
for (const known of files.flatMap(casesIn).filter(({ name }) => name.includes(options.only))) {
  try {
    done.push(JSON.stringify(measure(known)));
    if (options.cases) fs.writeFileSync(options.cases, `[\n${done.join(",\n")}\n]\n`);
  } catch (error) {
    const { stderr, message } = /** @type {Error & { stderr?: string }} */ (error);
    console.error(`${known.name} was not measured. ${(stderr || message).trim()}`);
    process.exitCode = 1;
  }
}
