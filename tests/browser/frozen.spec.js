import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect } from "@playwright/test";
import { open, test } from "./page-helpers.js";

const frozen = (name) => fs.readFileSync(new URL(`../frozen/1/${name}`, import.meta.url));
const links = JSON.parse(frozen("views.json"));
const cells = (page, name) =>
  page.getByRole("group", { name: "Comparison", exact: true }).getByRole("row", { name }).getByRole("cell");

test("nothing that is frozen has been edited", () => {
  const sums = [...String(frozen("SHA256SUMS")).matchAll(/^(\w+) +(.+)$/gm)];
  expect(sums).toHaveLength(6);
  for (const [, sum, name] of sums)
    expect(createHash("sha256").update(frozen(name)).digest("hex"), name).toBe(sum);
});

test("a frozen link brings back its words and its view", async ({ page }) => {
  await open(page, links.view);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Frozen: Konvoi 线程");
  await expect(page.locator("#sentence")).toHaveText("Der Server wartet.");
  await expect(page.locator("#chart-description")).toContainText("Note at 50 ms: Hier.");
  await expect(page.locator(".status")).toHaveText("Showing 20 ms from 40 ms");
  await expect(page.locator(".clock")).toHaveText("52.000000 ms");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Step through");
  const [selection, settings] = await page
    .locator("gil-chart")
    .evaluate((chart) => [chart.selection, chart.settings]);
  expect(selection.thread === 0 && selection.start <= 50298321 && 50298321 < selection.end).toBe(true);
  expect(settings).toMatchObject({ lanes: "2,2:1", measure: "45000000-55000000" });
});

test("a frozen link brings back its comparison of versions", async ({ page }) => {
  await open(page, links.versions);
  await expect(cells(page, "Python")).toHaveText(["2.7", "3.14", "3.14t"], { timeout: 30_000 });
});

for (const name of ["explored", "embed"]) {
  test(`the frozen link "${name}" brings back its pinned runs and its sweep`, async ({ page }) => {
    await page.goto(links[name]);
    await expect(cells(page, "switch interval")).toHaveText(["5 ms", "1 ms", "1 ms"], { timeout: 30_000 });
    await expect(cells(page, /^cores/)).toHaveText(["2", "2", "4"]);
    await expect(page.locator("gil-compare .state span")).toHaveText(/^Showing 13.9 ms from 43/);
    await expect(page.getByText("median of 3 seeds")).toBeVisible({ timeout: 30_000 });
    await expect(page.getByRole("textbox", { name: "Values", exact: true })).toHaveValue(
      /^1 ?ms, 2 ?ms, 8 ?ms$/,
    );
    await expect(page.getByRole("alert")).toHaveCount(0);
    if (name !== "embed") return;
    await expect(page.getByRole("tab")).toHaveText(["Sweep", "Step through"]);
    await expect(page.getByRole("textbox", { name: "Switch interval" })).toHaveValue("1 ms");
    await expect(page.locator("gil-embed")).toHaveCSS("color-scheme", "dark");
  });
}
