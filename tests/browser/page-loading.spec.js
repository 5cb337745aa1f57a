/** What is fetched before the first chart, and what happens when the rest is slow or does not come. */
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { button } from "./editor-helpers.js";
import { chart, open, settled, test } from "./page-helpers.js";

const LATER = /\/(page-parts|panels|reader)-\w+\.js$/;
const EXTRAS = /\/extras-\w+\.wasm$/;
const UNFETCHED = "could not be fetched. Check the connection, and reload";

for (const [address, mostKilobytes] of [
  ["./", 43],
  ["embed.html", 36],
  ["./#lesson=convoy", 50],
]) {
  test(`${address} needs at most ${mostKilobytes} KB beside the first module`, async ({ page, request }) => {
    await page.addInitScript(() => {
      const note = ({ detail }) => {
        if (detail.story) window.early ??= performance.getEntriesByType("resource").map(({ name }) => name);
      };
      addEventListener("story", note, { capture: true });
    });
    await page.goto(address);
    const early = await (await page.waitForFunction(() => window.early)).jsonValue();
    const files = [...new Set([address, ...early])].filter((name) => !/gilscope-\w+\.wasm$/.test(name));
    const bodies = await Promise.all(files.map(async (name) => (await request.get(name)).body()));
    test.skip(bodies.join().includes("sourceMappingURL"), "A development build is not minified.");
    expect(bodies.join()).not.toMatch(/extras-\w+\.wasm/);
    expect(bodies.reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(mostKilobytes * 1000);
  });
}

test("the first module is at most 380 KB", async ({ page, request }) => {
  const asked = page.waitForRequest(/gilscope-\w+\.wasm$/);
  await page.goto("./");
  const body = await (await request.get((await asked).url())).body();
  test.skip(body.includes("drop_in_place"), "A development build keeps its functions' names.");
  expect(gzipSync(body).length).toBeLessThan(380_000);
});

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
