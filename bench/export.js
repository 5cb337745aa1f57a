/** Times each export format, in the CLI and from the page's menu, on a short run and on one near the limit. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "../tools/toolchain.js";
import { linkTo } from "./links.js";
import { median, rounded } from "./statistics.js";

const ROUNDS = 5;
const counter = { name: "counter", count: 2, repeat: "forever", steps: [{ python: "1ms" }] };
/** About 10,000 spans, and about 900,000. */
const DURATIONS = { small: "30ms", large: "2.6s" };
/** Each format's item in the menu. */
const ITEMS = {
  svg: "SVG",
  png: "PNG",
  figures: "Figures as CSV",
  csv: "Spans as CSV",
  json: "Chrome trace",
};

export const exportCases = Object.entries(ITEMS).flatMap(([format, item]) =>
  Object.entries(DURATIONS).map(([size, duration]) => {
    const scenario = { duration, interpreter: { python: "2.7" }, threads: [counter] };
    const link = `${linkTo(scenario)}&view=all`;
    return { name: `export ${format}, ${size}`, format, item, link };
  }),
);

/** @param {() => unknown} work */
async function medianMs(work) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return rounded(median(times));
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {string} cli
 * @param {(typeof exportCases)[number]} benchmark
 */
export async function measureExport(browser, url, cli, { format, item, link }) {
  const page = await browser.newPage();
  await page.goto(url + link);
  await page.locator('main[aria-busy="false"]').waitFor();
  const button = page.locator("#export").getByRole("button", { name: item, includeHidden: true });
  const save = async () =>
    (await Promise.all([page.waitForEvent("download"), button.dispatchEvent("click")]))[0];
  // The first export also fetches the second module.
  const { size } = fs.statSync(await (await save()).path());
  const inPage = await medianMs(save);
  await page.close();
  const args = ["export", link, "--format", format, "-o", path.join(root, "target/bench-export")];
  const native = format !== "png" && { "CLI ms": await medianMs(() => execFileSync(cli, args)) };
  return { KB: rounded(size / 1000), "page ms": inPage, ...native };
}
