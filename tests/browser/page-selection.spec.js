import { expect } from "@playwright/test";
import { chart, field, open, pixels, settled, test, view } from "./page-helpers.js";

/** Heights within the convoy chart. */
const [AXIS, GIL_LANE, SERVER_LANE] = [42, 68, 140];

const element = (page) => page.locator("gil-chart");
const selection = (page) => element(page).evaluate((chart) => chart.selection);

/** Opens the convoy, and returns a function that lists the details of the events that reach the document. */
async function listen(page, type) {
  await open(page);
  const heard = await page.evaluateHandle((type) => {
    const heard = [];
    document.addEventListener(type, ({ detail }) => heard.push(detail));
    return heard;
  }, type);
  return () => heard.jsonValue();
}

async function at(page, across, y) {
  return { position: { x: (await chart(page).boundingBox()).width * across, y } };
}

test("a click selects a span, keys move the selection, and F fits it", async ({ page }) => {
  const heard = await listen(page, "span-select");
  await chart(page).click(await at(page, 0.45, SERVER_LANE));
  const [wait] = await heard();
  expect(wait.thread).toBe(0);
  expect((wait.end - wait.start) / 1e6).toBeCloseTo(5.1, 0);

  await chart(page).press(".");
  expect((await selection(page)).start).toBe(wait.end);
  await chart(page).press(",");
  expect(await selection(page)).toEqual(wait);
  await chart(page).press("f");
  expect((await view(page)).length).toBeCloseTo((1.25 * (wait.end - wait.start)) / 1e6, 1);
  await chart(page).press("ArrowDown");
  expect((await selection(page)).thread).toBe(1);
  await chart(page).press("Escape");
  expect((await heard()).at(-1)).toBeNull();
});

test("a span of the GIL selects its holder's", async ({ page }) => {
  await open(page);
  await chart(page).click(await at(page, 0.45, GIL_LANE));
  expect((await selection(page)).thread).toBe(1);
});

test("select brings a span into view, and highlight draws", async ({ page }) => {
  await open(page);
  await element(page).evaluate((chart) => chart.select(0, 450e6));
  const [span, { from, length }, plain] = [await selection(page), await view(page), await pixels(page)];
  expect(span.start / 1e6).toBeGreaterThan(from - 0.5);
  expect(span.end / 1e6).toBeLessThan(from + length + 0.5);
  await element(page).evaluate((chart) => chart.highlight([{ ...chart.selection, thread: 1 }]));
  expect(await pixels(page)).not.toBe(plain);
  await element(page).evaluate((chart) => chart.highlight([]));
  expect(await pixels(page)).toBe(plain);
});

test("the selection and the zoom stay put under a slider", async ({ page }) => {
  await open(page);
  await chart(page).click(await at(page, 0.45, SERVER_LANE));
  const [before, zoom] = [await selection(page), await view(page)];
  await page.getByRole("slider", { name: "Switch interval" }).press("ArrowLeft");
  await settled(page);
  await expect(field(page, "Switch interval")).not.toHaveValue("5 ms");
  const after = await selection(page);
  expect(await view(page)).toEqual(zoom);
  expect(after.thread).toBe(0);
  expect(after.end - after.start).toBeGreaterThan(1e6);
  expect(after.start < before.end && before.start < after.end).toBe(true);
});

test("the playhead is kept in view and can be dragged along the axis", async ({ page }) => {
  const heard = await listen(page, "playhead-move");
  await element(page).evaluate((chart) => Object.assign(chart, { playhead: 400e6 }) && null);
  const { from, length } = await view(page);
  expect(from < 400 && 400 < from + length).toBe(true);

  await chart(page).hover(await at(page, 0.3, AXIS));
  await page.mouse.down();
  await chart(page).hover(await at(page, 0.9, AXIS));
  await page.mouse.up();
  expect((await heard()).at(-1) / 1e6).toBeGreaterThan(from + 0.8 * length);
  expect(await view(page)).toEqual({ from, length });
});

test("Space asks to play, and does not scroll", async ({ page }) => {
  const heard = await listen(page, "play-toggle");
  await chart(page).press("Space");
  expect(await heard()).toHaveLength(1);
  expect(await page.evaluate(() => scrollY)).toBe(0);
});
