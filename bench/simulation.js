/** Times a whole run in Chromium and natively: beside a SimPy model of the GIL, and as the job grows. */
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pythonWith } from "../tools/python-packages.js";
import { root } from "../tools/toolchain.js";
import { median, rounded } from "./statistics.js";

const SIMPY_VERSION = "4.1.2";
const ROUNDS = 7;

/**
 * @param {string} python
 * @param {import("./cases.js").Case} benchmark
 */
function timeSimpy(python, { model, constants }) {
  const args = [path.join(root, "bench/baseline.py"), model, JSON.stringify(constants)];
  return 1000 * Number(execFileSync(python, args, { encoding: "utf8" }));
}

/**
 * @param {string} cli
 * @param {string} scenario
 */
function timeNative(cli, scenario) {
  const start = performance.now();
  execFileSync(cli, ["run", "-", "--json"], { input: scenario, maxBuffer: Infinity });
  return performance.now() - start;
}

/**
 * Records the whole timeline, as the page does, and reads one millisecond of it back.
 * @param {import("@playwright/test").Page} page
 * @param {string} scenario
 * @returns {Promise<{ ms: number, events: number }>}
 */
export function timeWasm(page, scenario) {
  return page.evaluate(async (scenario) => {
    const { init, run_scenario } = await import(new URL("gilscope.js", location.href).href);
    await init();
    const start = performance.now();
    const { outcome, timeline, events } = run_scenario(scenario, { spans: { to_ms: 1 } });
    const ms = performance.now() - start;
    const hasBudget = "max_events" in JSON.parse(scenario);
    if ((outcome === "budget") !== hasBudget || !timeline.complete)
      throw new Error(`The run ended on ${outcome}, or its timeline was cut short`);
    return { ms, events };
  }, scenario);
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 */
export async function blankPage(browser, url) {
  const page = await browser.newPage();
  await page.goto(`${url}blank.html`);
  // A new tab keeps the cores busy for a moment, which would count against the first call.
  await page.waitForTimeout(500);
  return page;
}

/**
 * The three take turns, so that a change in the machine's load falls on all alike.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string} cli
 * @param {import("./cases.js").Case} benchmark
 */
export async function measureAgainstSimpy(browser, url, cli, benchmark) {
  const [python, page] = [pythonWith("simpy", SIMPY_VERSION), await blankPage(browser, url)];
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const wasm = await timeWasm(page, benchmark.scenario);
    rounds.push({ wasm, simpy: timeSimpy(python, benchmark), native: timeNative(cli, benchmark.scenario) });
  }
  await page.close();
  const simpy = median(rounds.map((round) => round.simpy));
  const wasm = median(rounds.map((round) => round.wasm.ms));
  const native = median(rounds.map((round) => round.native));
  return {
    "SimPy ms": rounded(simpy),
    "wasm ms": rounded(wasm),
    "wasm ratio": rounded(simpy / wasm),
    "wasm first ms": rounded(rounds[0].wasm.ms),
    "CLI ms": rounded(native),
    "CLI ratio": rounded(simpy / native),
  };
}

/**
 * Each thread sleeps for longer the more there are, so the load and the number of events stay the same.
 * @param {number} count
 * @param {number} seconds
 */
function pool(count, seconds) {
  const steps = [{ python: "20us" }, { io: { exponential: `${count * 50}us` } }];
  const threads = [{ name: "worker", count, repeat: "forever", steps }];
  return JSON.stringify({ duration: `${seconds}s`, machine: { cores: 64 }, threads });
}

/**
 * Every thread wants the GIL and a core, so the queues for both are as long as they can be.
 * @param {number} count
 */
function crush(count) {
  const threads = [{ name: "worker", count, repeat: "forever", steps: [{ python: "1ms" }, { io: "10us" }] }];
  return JSON.stringify({ duration: "3600s", max_events: 2_000_000, threads });
}

export const growthCases = [
  { name: "growth, 10 times the simulated time", sizes: [pool(100, 0.5), pool(100, 5)] },
  { name: "growth, 100 to 1,000 threads", sizes: [pool(100, 2), pool(1000, 2)] },
  { name: "growth, 100 to 1,000 busy threads on 2 cores", sizes: [crush(100), crush(1000)] },
  { name: "growth, 400 to 4,000 busy threads on 2 cores", sizes: [crush(400), crush(4000)] },
];

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string} cli
 * @param {string[]} sizes a small scenario and a large one
 */
export async function measureGrowth(browser, url, cli, sizes) {
  const page = await blankPage(browser, url);
  const runs = sizes.map((scenario) => ({ scenario, events: 0, wasm: [0], native: [0] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const run of runs) {
      ({ ms: run.wasm[round], events: run.events } = await timeWasm(page, run.scenario));
      run.native[round] = timeNative(cli, run.scenario);
    }
  }
  await page.close();
  const [small, large] = runs;
  return {
    "events ratio": rounded(large.events / small.events),
    "wasm ms": rounded(median(large.wasm)),
    "wasm ratio": rounded(median(large.wasm) / median(small.wasm)),
    "CLI ms": rounded(median(large.native)),
    "CLI ratio": rounded(median(large.native) / median(small.native)),
  };
}
