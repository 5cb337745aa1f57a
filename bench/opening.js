/** Times the way to a first picture: of a page, with the bytes that it fetches, and of the heaviest links. */
import { gzipSync } from "node:zlib";
import { HEAVY, heavyLink } from "./heavy-links.js";
import { linkTo } from "./links.js";
import { crowd } from "./scenarios.js";
import { median, rounded } from "./statistics.js";
import { follow } from "./tasks.js";

const ROUNDS = 3;
/** Enough for every thread to start, and for a report with all of them in it. */
const HEAVY_EVENTS = 1_000_000;

export const openingCases = [
  { name: "opening, the page", address: "" },
  { name: "opening, an embed", address: "embed.html" },
  { name: "opening, a lesson", address: "#lesson=convoy" },
  { name: "opening, 1,000 threads on 64 cores", address: linkTo(crowd) },
];

/**
 * Each round has an empty cache. A file counts if it had arrived when the run's story was drawn.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} address
 */
export async function measureOpening(browser, address) {
  const visits = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.addInitScript(() => {
      const drawn = new Promise((done) => {
        const note = (/** @type {Event} */ event) => {
          if (!(/** @type {CustomEvent} */ (event).detail.story)) return;
          const files = performance.getEntriesByType("resource").map(({ name }) => name);
          done({ ms: performance.now(), files: [location.href, ...files] });
        };
        addEventListener("story", note, { capture: true });
      });
      Object.assign(window, { drawn });
    });
    await page.goto(address);
    visits.push(await page.evaluate(() => /** @type {any} */ (window).drawn));
    await page.close();
  }
  let bytes = 0;
  for (const file of new Set(visits[0].files))
    bytes += gzipSync(await (await fetch(file)).arrayBuffer()).length;
  return { ms: rounded(median(visits.map(({ ms }) => ms))), "gzipped KB": rounded(bytes / 1000) };
}

/** @type {(name: string, setting?: string) => { name: string, link: string }} */
const heavyCase = (name, setting = "") => ({
  name: `heavy link, ${name}${setting}`,
  link: heavyLink(name, { max_events: HEAVY_EVENTS }) + setting,
});

export const heavyCases = [
  ...Object.keys(HEAVY).map((name) => heavyCase(name)),
  ...["4,096 groups", "1 MB of steps"].flatMap((name) =>
    ["&compare=2.7,3.12,3.13t", "&tab=python", "&tab=json"].map((setting) => heavyCase(name, setting)),
  ),
];

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string} link
 */
export async function measureHeavyLink(browser, url, link) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.goto(url);
  await page.waitForSelector("main[aria-busy=false]");
  const { ms, longestTask } = await follow(page, link);
  await page.close();
  return { events: HEAVY_EVENTS, ms: rounded(ms), "longest task ms": rounded(longestTask) };
}
