/** Times opening a recording, beside Perfetto. */
import fs from "node:fs";
import path from "node:path";
import { root } from "../tools/toolchain.js";
import { openViewer, perfettoFolder } from "../tools/viewers.js";
import { linkTo } from "./links.js";
import { median, rounded } from "./statistics.js";

const ROUNDS = 3;

export const recordingCases = [
  { name: "recording, 10,000 spans", spans: 10_000, count: 8 },
  { name: "recording, 1,000,000 spans", spans: 1_000_000, count: 8 },
  { name: "recording, 100,000 spans of 1,000 threads", spans: 100_000, count: 1000 },
];

/** @typedef {(typeof recordingCases)[number]} Case */

/**
 * A recording in the generated scripts' form, in which each thread runs and waits by turns.
 * @param {Case} size
 */
function writeRecording({ spans, count }) {
  const traceEvents = [];
  let end = 0;
  for (let tid = 1; tid <= count; tid++) {
    traceEvents.push({ pid: 1, tid, ph: "M", name: "thread_name", args: { name: `worker ${tid}` } });
    for (let index = 0, ts = 0; index < spans / count; index++) {
      const [cat, dur] = [index % 2 ? "inferred" : "python", 20 + ((index * 37 + tid * 11) % 160)];
      traceEvents.push({ pid: 1, tid, ph: "X", name: cat, cat, ts, dur });
      ts += dur;
      end = Math.max(end, ts);
    }
  }
  const threads = [{ name: "worker", count, repeat: "forever", steps: [{ python: "1ms" }] }];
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
 * @param {string[]} stages each selects something that then appears, in order
 */
async function timeFile(page, input, file, ...stages) {
  await page.locator(input).waitFor({ state: "attached" });
  await page.waitForTimeout(2000);
  const start = performance.now();
  await page.locator(input).setInputFiles(file);
  const times = [];
  for (const shown of stages) {
    await page.waitForFunction((shown) => document.querySelector(shown), shown, { timeout: 120_000 });
    times.push(performance.now() - start);
  }
  await page.close();
  return times;
}

/**
 * From choosing the file, in a page that has loaded, to its lanes on screen; and then to the end of its scenario's simulation.
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {Case} size
 */
export async function measureRecording(browser, url, size) {
  const [file, folder] = [writeRecording(size), perfettoFolder()];
  const [ours, compared, perfetto] = [[0], [0], [0]];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage();
    await page.goto(`${url}#tab=python`);
    const stages = ["gil-recording section:not([hidden])", "gil-recording table"];
    [ours[round], compared[round]] = await timeFile(page, "gil-real-python [type=file]", file, ...stages);
    const viewer = await openViewer(browser, folder, "#!/viewer");
    [perfetto[round]] = await timeFile(viewer, "input.trace_file", file, ".pf-track");
  }
  return {
    MB: rounded(fs.statSync(file).size / 1e6),
    "gilscope ms": rounded(median(ours)),
    "with its comparison ms": rounded(median(compared)),
    "Perfetto ms": rounded(median(perfetto)),
    ratio: rounded(median(perfetto) / median(ours)),
  };
}
