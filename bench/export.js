/** Times each export format, in the CLI and from the page's menu, on a short run, one near the limit and a crowded one. */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { root } from "../tools/toolchain.js";
import { linkTo } from "./links.js";
import { crowd } from "./scenarios.js";
import { medianMs, rounded } from "./statistics.js";

const ROUNDS = 3;
const counter = { name: "counter", count: 2, repeat: "forever", steps: [{ python: "1ms" }] };
const battle = { interpreter: { python: "2.7" }, threads: [counter] };
/** The first two have about 10,000 spans, and about 900,000. */
const SIZES = {
  small: { ...battle, duration: "30ms" },
  large: { ...battle, duration: "2.6s" },
  "1,000 threads on 64 cores": crowd,
};
/** Each format's item in the menu. */
const ITEMS = {
  svg: "SVG",
  png: "PNG",
  figures: "Figures as CSV",
  csv: "Spans as CSV",
  json: "Chrome trace",
};

export const exportCases = Object.entries(ITEMS).flatMap(([format, item]) =>
  Object.entries(SIZES).map(([size, scenario]) => {
    const link = `${linkTo(scenario)}&view=all`;
    return { name: `export ${format}, ${size}`, format, item, link };
  }),
);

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
  const inPage = await medianMs(ROUNDS, save);
  await page.close();
  const args = ["export", link, "--format", format, "-o", path.join(root, "target/bench-export")];
  const native = format !== "png" && { "CLI ms": await medianMs(ROUNDS, () => execFileSync(cli, args)) };
  return { KB: rounded(size / 1000), "page ms": inPage, ...native };
}
