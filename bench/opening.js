/** Times the way to a first picture: of a page, with the bytes that it fetches, and of a large recording. */
import fs from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { root } from "../tools/toolchain.js";
import { openViewer, perfettoFolder } from "../tools/viewers.js";
import { linkTo } from "./links.js";
import { median, rounded } from "./statistics.js";

const ROUNDS = 3;
const THREADS = 8;
const SPANS = 1_000_000;

const steps = [{ python: "20us" }, { io: { exponential: "50ms" } }];
const crowd = {
  machine: { cores: 64 },
  threads: [{ name: "worker", count: 1000, repeat: "forever", steps }],
};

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

/** A recording in the generated scripts' form, in which each thread runs and waits by turns. */
function writeRecording() {
  const traceEvents = [];
  let end = 0;
  for (let tid = 1; tid <= THREADS; tid++) {
    traceEvents.push({ pid: 1, tid, ph: "M", name: "thread_name", args: { name: `worker ${tid}` } });
    for (let index = 0, ts = 0; index < SPANS / THREADS; index++) {
      const [cat, dur] = [index % 2 ? "inferred" : "python", 20 + ((index * 37 + tid * 11) % 160)];
      traceEvents.push({ pid: 1, tid, ph: "X", name: cat, cat, ts, dur });
      ts += dur;
      end = Math.max(end, ts);
    }
  }
  const threads = [{ name: "worker", count: THREADS, repeat: "forever", steps: [{ python: "1ms" }] }];
  const result = { elapsed_ms: end / 1000, python: "3.14", cores: 2, groups: [], clients: [], warnings: [] };
  const gilscope = { version: 1, scenario: linkTo({ duration: `${end}us`, threads }), result };
  const file = path.join(root, "target/bench-recording.json");
  fs.writeFileSync(file, JSON.stringify({ traceEvents, otherData: { gilscope } }));
  return file;
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} input selects where the file goes
 * @param {string} file
 * @param {string} shown selects what appears once it is drawn
 */
async function timeFile(page, input, file, shown) {
  await page.locator(input).waitFor({ state: "attached" });
  await page.waitForTimeout(2000);
  const start = performance.now();
  await page.locator(input).setInputFiles(file);
  await page.waitForFunction((shown) => document.querySelector(shown), shown, { timeout: 120_000 });
  const ms = performance.now() - start;
  await page.close();
  return ms;
}

/**
 * From choosing the file, in a page that has loaded, to its lanes on screen.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 */
export async function measureRecording(browser, url) {
  const [file, folder] = [writeRecording(), perfettoFolder()];
  const [ours, perfetto] = [[0], [0]];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.goto(url);
    ours[round] = await timeFile(page, "gil-real-python [type=file]", file, "gil-recording table");
    const viewer = await openViewer(browser, folder, "#!/viewer");
    perfetto[round] = await timeFile(viewer, "input.trace_file", file, ".pf-track");
  }
  return {
    MB: rounded(fs.statSync(file).size / 1e6),
    "gilscope ms": rounded(median(ours)),
    "Perfetto ms": rounded(median(perfetto)),
    ratio: rounded(median(perfetto) / median(ours)),
  };
}
