/** Times the way from a control to new pixels for each preset, and a sweep from its form to its last point. */
import fs from "node:fs";
import path from "node:path";
import { root } from "../tools/toolchain.js";
import { linkTo, packed } from "./links.js";
import { median, rounded } from "./statistics.js";

const ROUNDS = 7;
const PRESETS = path.join(root, "crate/src/scenario/presets");

/** @param {string} name */
const preset = (name) => JSON.parse(fs.readFileSync(path.join(PRESETS, `${name}.json`), "utf8"));

export const controlCases = fs
  .readdirSync(PRESETS)
  .map((file) => path.basename(file, ".json"))
  .map((name) => ({ name: `control, ${name}`, scenario: preset(name) }));

/** The work grows as the interval shrinks, so the range decides the time. The wider is the Sweep tab's default. */
export const sweepCases = ["500us..50ms", "100us..50ms", "10us..50ms"].map((range) => ({
  name: `sweep, ${range}`,
  vary: [
    ["interpreter.switch_interval", `${range}/20`],
    ["threads.cruncher.count", "1..5"],
  ],
}));

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {object} scenario
 */
async function opened(browser, url, scenario, settings = "") {
  const page = await browser.newPage({ viewport: { width: 1400, height: 1200 } });
  await page.goto(url + linkTo(scenario) + settings);
  await page.waitForSelector("main[aria-busy=false]");
  // A new tab keeps the cores busy for a moment.
  await page.waitForTimeout(500);
  return page;
}

/**
 * Moves the version's own slider one stop, there and back. Reading a pixel makes the browser finish painting.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {{ interpreter?: { python?: string, refcounts?: string } }} scenario
 */
export async function measureControl(browser, url, scenario) {
  const page = await opened(browser, url, scenario);
  /** @type {{ first: number, whole: number, last: number }[]} */
  const moves = [];
  for (let round = 0; round < ROUNDS; round++) {
    const move = await page.evaluate(
      async (by) => {
        const chart = /** @type {HTMLElement} */ (document.querySelector("gil-chart"));
        const context = chart.querySelector("canvas")?.getContext("2d");
        const slider = /** @type {HTMLInputElement} */ (
          document.querySelector("gil-controls [type=range]:enabled")
        );
        await new Promise(requestAnimationFrame);
        const listening = new AbortController();
        const start = performance.now();
        const times = { first: 0, whole: 0, last: 0 };
        const drawn = () => {
          context?.getImageData(0, 0, 1, 1);
          times.last = performance.now() - start;
          times.first ||= times.last;
          if (/** @type {any} */ (chart).playground.report()) times.whole ||= times.last;
        };
        chart.addEventListener("drawn", drawn, listening);
        await new Promise((over) => {
          chart.addEventListener(
            "story",
            (event) => /** @type {CustomEvent} */ (event).detail.over && over(null),
            listening,
          );
          slider.stepUp(by);
          slider.dispatchEvent(new Event("input", { bubbles: true }));
        });
        listening.abort();
        return times;
      },
      round % 2 ? -1 : 1,
    );
    moves.push(move);
    await page.waitForTimeout(100);
  }
  await page.close();
  const { python = "3.14", refcounts } = scenario.interpreter ?? {};
  const hasNewGil = !refcounts && !/^(2\.\d|3\.[01]|.*t)$/.test(python);
  const [first, whole] = [median(moves.map((move) => move.first)), median(moves.map((move) => move.whole))];
  return {
    "new GIL": hasNewGil,
    "first pixels ms": rounded(first),
    "whole run ms": rounded(whole),
    "with its comparison ms": rounded(median(moves.map((move) => move.last))),
    "within a frame": (hasNewGil ? whole : first) <= 1000 / 60,
  };
}

/**
 * Each round has a page of its own, so that it starts its workers and remembers no run.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string[][]} vary
 */
export async function measureSweep(browser, url, vary) {
  const plan = { vary, seeds: 5 };
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await opened(browser, url, preset("convoy"), `&sweep=${packed(plan)}`);
    const time = await page.evaluate(async () => {
      const sweep = /** @type {any} */ (document.querySelector("gil-sweep"));
      const start = performance.now();
      /** @type {HTMLElement} */ (document.querySelector("#sweep-tab")).click();
      while (sweep.phase === "due" || sweep.phase === "running") await new Promise(requestAnimationFrame);
      if (sweep.done !== 100) throw new Error(`The sweep ended after ${sweep.done} points`);
      return performance.now() - start;
    });
    times.push(time);
    await page.close();
  }
  return {
    runs: 500,
    ms: rounded(median(times)),
    "slowest ms": rounded(Math.max(...times)),
    "target ms": 1000,
  };
}
