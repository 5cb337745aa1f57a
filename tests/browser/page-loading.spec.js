/** What is fetched before the first chart, and what happens when the rest is slow or does not come. */
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { button } from "./editor-helpers.js";
import { chart, open, settled, test } from "./page-helpers.js";

const LATER = /\/(page-parts|panels|reader)-\w+\.js$/;
const LATER_HALF = /\/later-\w+\.wasm$/;
const EXTRAS = /\/extras-\w+\.wasm$/;
const UNFETCHED = "could not be fetched. Check the connection, and reload";

for (const [address, mostKilobytes] of [
  ["./", 350],
  ["embed.html", 345],
  ["./#lesson=convoy", 357],
]) {
  test(`${address} fetches at most ${mostKilobytes} KB before its first chart`, async ({ page, request }) => {
    await page.addInitScript(() => {
      const note = ({ detail }) => {
        if (detail.story) window.early ??= performance.getEntriesByType("resource").map(({ name }) => name);
      };
      addEventListener("story", note, { capture: true });
    });
    await page.goto(address);
    const early = await (await page.waitForFunction(() => window.early)).jsonValue();
    const files = [...new Set([address, ...early])];
    const bodies = await Promise.all(files.map(async (name) => (await request.get(name)).body()));
    test.skip(bodies.join().includes("sourceMappingURL"), "A development build is not minified.");
    expect(files.filter((name) => name.endsWith(".wasm"))).toEqual([
      expect.stringMatching(/chart-\w+\.wasm$/),
    ]);
    expect(bodies.join()).not.toMatch(/extras-\w+\.wasm/);
    expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(mostKilobytes * 1000);
  });
}

test("the first wait is explained without the second module, which sets out as the pointer nears Play", async ({
  page,
}) => {
  const asked = [];
  await page.route(EXTRAS, (route) => {
    asked.push(route.request().url());
    return route.continue();
  });
  await open(page);
  await expect(page.getByRole("list", { name: "Causes" })).toBeVisible();
  expect(asked).toEqual([]);
  await button(page, "Play").hover();
  await expect.poll(() => asked.length).toBe(1);
  await button(page, "Play").click();
  await expect(page.locator(".narration")).toBeVisible();
  expect(asked).toHaveLength(1);
});

test("a stepper whose module cannot be fetched says so, and tries again when it is next opened", async ({
  page,
}) => {
  await page.route(EXTRAS, (route) => route.abort());
  await open(page);
  await page.getByRole("tab", { name: "Step through" }).click();
  await expect(page.getByRole("tabpanel").getByRole("alert")).toContainText("could not be fetched");
  await page.getByRole("tab", { name: "Why it waited" }).click();
  await page.unroute(EXTRAS);
  await expect(page.getByRole("list", { name: "Causes" })).toBeVisible();
  await page.getByRole("tab", { name: "Step through" }).click();
  await expect(page.locator(".narration")).toBeVisible();
});

test("a press that comes before its code is answered after it, and nothing moves", async ({ page }) => {
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(LATER, (route) => held.then(() => route.continue()));
  await open(page);
  const boxes = () =>
    Promise.all(["header", ".settings", "gil-chart"].map((part) => page.locator(part).boundingBox()));
  const before = await boxes();
  await button(page, "Play").dispatchEvent("click");
  await expect(page.getByRole("tabpanel")).toHaveText("Loading…");
  release();
  await expect(button(page.getByRole("tabpanel"), "Pause")).toBeVisible();
  expect(await boxes()).toEqual(before);
});

test("without the wasm's later half the tabs say so, and the chart has its tooltips, table, keys and controls", async ({
  page,
}) => {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.route(LATER_HALF, (route) => route.fulfill({ status: 404 }));
  await open(page);
  await expect(page.getByRole("tabpanel")).toContainText(UNFETCHED);
  await chart(page).click();
  await expect(page.getByRole("tooltip")).toBeVisible();
  for (const key of ["w", "d", ".", "m", "f", "Escape", "0"]) await page.keyboard.press(key);
  await button(page, "Table").click();
  await expect(page.locator("gil-chart table")).toBeVisible();
  await page.getByRole("radio", { name: "3.14t" }).check();
  await settled(page);
  await expect(page.locator("#sentence")).not.toContainText("waiting for the GIL");
  expect(errors).toEqual([]);
});

test("if the rest cannot be fetched, each part says so, and the chart still follows its controls", async ({
  page,
}) => {
  await page.route(LATER, (route) => route.abort());
  await open(page);
  await expect(page.getByRole("tabpanel")).toContainText(UNFETCHED);
  await expect(page.locator(".result > .notice")).toContainText(UNFETCHED);
  for (const [name, place] of [
    ["Pin this run", "gil-compare"],
    ["Edit scenario", "gil-editor"],
    ["Export", "#export"],
  ]) {
    await button(page, name).click();
    await expect(page.locator(place).getByRole("alert")).toContainText(UNFETCHED);
  }
  await page.keyboard.press("Escape");
  await page.getByRole("radio", { name: "3.14t" }).check();
  await settled(page);
  await expect(page.locator("#sentence")).not.toContainText("waiting for the GIL");
});

test("a lesson whose later code cannot be fetched keeps its chart, and says so", async ({ page }) => {
  await page.route(LATER, (route) => route.abort());
  await open(page, "./#lesson=convoy");
  await expect(page.getByRole("alert")).toContainText(UNFETCHED);
  await expect(chart(page)).toBeVisible();
});
