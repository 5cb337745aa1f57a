/** Times gilscope in Chromium and natively, beside a SimPy model of the GIL. `npm run bench` runs this. */
import { execFileSync } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { chromium } from "@playwright/test";
import { executablePath } from "../tools/browser.js";
import { buildCli } from "../tools/cli.js";
import { pythonWith } from "../tools/python-packages.js";
import { serve } from "../tools/serve.js";
import { output, root } from "../tools/toolchain.js";
import { cases } from "./cases.js";
import { chartCases, measureChart } from "./chart.js";
import { controlCases, measureControl, measureSweep, sweepCases } from "./explore.js";
import { exportCases, measureExport } from "./export.js";
import { median, rounded } from "./statistics.js";

const SIMPY_VERSION = "4.1.2";
const ROUNDS = 7;

/** @param {import("./cases.js").Case} benchmark */
function timeSimpy({ model, constants }) {
  const args = [path.join(root, "bench/baseline.py"), model, JSON.stringify(constants)];
  return 1000 * Number(execFileSync(python, args, { encoding: "utf8" }));
}

/** @param {string} scenario */
function timeNative(scenario) {
  const start = performance.now();
  execFileSync(cli, ["run", "-", "--json"], { input: scenario });
  return performance.now() - start;
}

/**
 * Records the whole timeline, as the page does, and reads one millisecond of it back.
 * @param {import("@playwright/test").Page} page
 * @param {string} scenario
 * @returns {Promise<{ ms: number, spans: number }>}
 */
function timeWasm(page, scenario) {
  return page.evaluate(
    async ([moduleUrl, scenario]) => {
      const { init, run_scenario } = await import(moduleUrl);
      await init();
      const start = performance.now();
      const { outcome, timeline } = run_scenario(scenario, { spans: { to_ms: 1 } });
      const ms = performance.now() - start;
      if (outcome === "budget" || !timeline.complete) throw new Error("The run was cut short");
      return { ms, spans: timeline.total_spans };
    },
    [`${site.url}gilscope.js`, scenario],
  );
}

/**
 * The three take turns, so that a change in the machine's load falls on all alike.
 * @param {import("./cases.js").Case} benchmark
 */
async function measure(benchmark) {
  const page = await browser.newPage();
  await page.goto(`${site.url}blank.html`);
  // A new tab keeps the cores busy for a moment, which would count against the first call.
  await page.waitForTimeout(500);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const wasm = await timeWasm(page, benchmark.scenario);
    rounds.push({ wasm, simpy: timeSimpy(benchmark), native: timeNative(benchmark.scenario) });
  }
  await page.close();
  const simpy = median(rounds.map((round) => round.simpy));
  const wasm = median(rounds.map((round) => round.wasm.ms));
  const native = median(rounds.map((round) => round.native));
  return {
    spans: rounds[0].wasm.spans,
    "SimPy ms": rounded(simpy),
    "wasm ms": rounded(wasm),
    "wasm ratio": rounded(simpy / wasm),
    ...(benchmark.target && { target: benchmark.target }),
    "wasm first ms": rounded(rounds[0].wasm.ms),
    "CLI ms": rounded(native),
    "CLI ratio": rounded(simpy / native),
  };
}

/** @param {{ name: string }} benchmark */
const wanted = ({ name }) => name.includes(process.argv[2] ?? "");
const [chosen, chosenCharts] = [cases.filter(wanted), chartCases.filter(wanted)];
const chosenExports = exportCases.filter(wanted);
const [chosenControls, chosenSweeps] = [controlCases.filter(wanted), sweepCases.filter(wanted)];
const all = [...cases, ...chartCases, ...exportCases, ...controlCases, ...sweepCases];
if (!all.some(wanted)) {
  console.error(`No such benchmark. There are: ${all.map(({ name }) => name).join("; ")}`);
  process.exit(2);
}
const python = chosen.length ? pythonWith("simpy", SIMPY_VERSION) : "";
const cli = chosen.length + chosenExports.length ? buildCli(["--release"]) : "";
const site = await serve();
const browser = await chromium.launch({ executablePath });
try {
  console.log(`Chromium ${browser.version()}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  if (chosen.length) {
    const rows = [];
    for (const benchmark of chosen) rows.push([benchmark.name, await measure(benchmark)]);
    console.log(`SimPy ${SIMPY_VERSION} on ${output(python, ["-V"])}`);
    console.log(`Medians of ${ROUNDS}. A ratio is SimPy's time over gilscope's.`);
    console.table(Object.fromEntries(rows));
  }
  if (chosenCharts.length) {
    const rows = [];
    for (const { name, scenario } of chosenCharts)
      rows.push([name, await measureChart(browser, site.url, scenario)]);
    console.log("Targets: 16 bytes a span, 16.7 ms a frame, a ratio of 2, and 50 ms a task.");
    console.table(Object.fromEntries(rows));
  }
  if (chosenExports.length) {
    const rows = [];
    for (const each of chosenExports)
      rows.push([each.name, await measureExport(browser, site.url, cli, each)]);
    console.table(Object.fromEntries(rows));
  }
  if (chosenControls.length) {
    const rows = [];
    for (const { name, scenario } of chosenControls)
      rows.push([name, await measureControl(browser, site.url, scenario)]);
    console.log("Target: 16.7 ms to the whole chart on the new GIL, and to the first pixels otherwise.");
    console.table(Object.fromEntries(rows));
  }
  if (chosenSweeps.length) {
    const rows = [];
    for (const { name, vary } of chosenSweeps) rows.push([name, await measureSweep(browser, site.url, vary)]);
    console.table(Object.fromEntries(rows));
  }
} finally {
  await browser.close();
  site.close();
}
