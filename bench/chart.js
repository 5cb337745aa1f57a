/** Times the page's chart: panning and zooming, the memory of a span, and how long input is kept waiting. */
import { linkTo } from "./links.js";
import { worker } from "./scenarios.js";
import { mean, median, rounded } from "./statistics.js";
import { follow } from "./tasks.js";

const ROUNDS = 5;
const SMALL = 10_000;
const LARGE = 10_000_000;

const sleeper = { name: "sleeper", repeat: "forever", steps: [{ python: "5us" }, { io: "1ms" }] };
const cruncher = { name: "cruncher", repeat: "forever", steps: [{ python: "1s" }] };

/** Each is run for as long as it takes to store a given number of spans. */
export const chartCases = [
  {
    name: "chart, convoy",
    scenario: { interpreter: { switch_interval: "1ms" }, threads: [sleeper, cruncher] },
  },
  {
    name: "chart, battle",
    scenario: { interpreter: { python: "2.7" }, threads: [{ ...cruncher, count: 2 }] },
  },
  { name: "chart, 1,000 threads", scenario: { threads: [{ ...worker, count: 1000 }] } },
];

/**
 * Runs a scenario in the page, as following a link does.
 * @param {import("@playwright/test").Page} page
 * @param {object} scenario
 * @param {number} seconds
 * @returns {Promise<{ spans: number, bytes: number, longestTask: number }>}
 */
async function load(page, scenario, seconds) {
  const { longestTask } = await follow(
    page,
    linkTo({ ...scenario, duration: `${Math.ceil(seconds * 1e6)}us` }),
  );
  const [spans, bytes] = await page
    .locator("gil-chart")
    .evaluate((/** @type {any} */ chart) => [...chart.playground.storage()]);
  return { spans, bytes, longestTask };
}

/**
 * Zooms from the whole run to one microsecond, panning at each step. Reading a pixel
 * back makes the browser finish painting.
 * @param {import("@playwright/test").Page} page
 * @returns {Promise<number[]>} the time of each frame
 */
function tour(page) {
  return page.evaluate(async () => {
    const chart = /** @type {any} */ (document.querySelector("gil-chart"));
    const context = chart.querySelector("canvas").getContext("2d");
    const steps = 30;
    chart.playground.show_all();
    const factor = (chart.playground.extent() / 1000) ** (1 / steps);
    const frames = [];
    for (let step = 0; step < 2 * steps; step++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      if (step % 2) chart.playground.zoom(factor);
      else chart.playground.pan(40);
      chart.draw();
      context.getImageData(0, 0, 1, 1);
      frames.push(performance.now() - start);
    }
    return frames;
  });
}

/**
 * The two sizes take turns in two tabs. Each frame's time is its median over the rounds.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {object} scenario
 */
export async function measureChart(browser, url, scenario) {
  const sizes = [];
  for (const spans of [SMALL, LARGE]) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    await page.goto(url);
    await page.waitForSelector("main[aria-busy=false]");
    let seconds = 0.05;
    let stored = await load(page, scenario, seconds);
    // Aiming a little high, and at most a hundred times further, gets there in a few runs.
    while (stored.spans < spans || stored.spans > 1.2 * spans) {
      seconds *= Math.min(100, (1.05 * spans) / stored.spans);
      stored = await load(page, scenario, seconds);
    }
    sizes.push({ page, stored, tours: /** @type {number[][]} */ ([]) });
  }
  for (let round = 0; round < ROUNDS; round++)
    for (const size of sizes) size.tours.push(await tour(size.page));
  await Promise.all(sizes.map(({ page }) => page.close()));
  const [small, large] = sizes.map(({ tours }) =>
    tours[0].map((_, frame) => median(tours.map((times) => times[frame]))),
  );
  const { spans, bytes, longestTask } = sizes[1].stored;
  return {
    spans,
    "bytes a span": rounded(bytes / spans),
    "frame ms": rounded(mean(large)),
    "slowest ms": rounded(Math.max(...large)),
    "10,000 spans ms": rounded(mean(small)),
    ratio: rounded(mean(large) / mean(small)),
    "slowest ratio": rounded(Math.max(...large) / Math.max(...small)),
    "longest task ms": rounded(longestTask),
  };
}
