import { expect } from "@playwright/test";
import { chart, linkTo, open, settled, test, view } from "./page-helpers.js";

const SERVER_LANE = 140;
const spinners = (count) => [{ name: "worker", count, repeat: "forever", steps: [{ python: "1ms" }] }];
const selection = (page) => page.locator("gil-chart").evaluate((chart) => chart.selection);
const table = (page) => page.getByRole("group", { name: "The chart as a table" });
const names = (page) => table(page).getByRole("rowheader");

async function pointAt(page, across, y) {
  const box = await chart(page).boundingBox();
  return [box.x + box.width * across, box.y + y];
}

test("Shift+drag measures from edge to edge, and gives that stretch's figures", async ({ page }) => {
  await open(page);
  await page.mouse.dblclick(...(await pointAt(page, 0.45, SERVER_LANE)));
  const [{ start, end }, fitted] = [await selection(page), await view(page)];
  // A fitted span covers the middle eight tenths of the lanes, which begin at 108 px.
  const { x, y, width } = await chart(page).boundingBox();
  const near = (share) => x + 108 + (width - 110) * share;
  await page.keyboard.down("Shift");
  await page.mouse.move(near(0.1) + 5, y + SERVER_LANE);
  await page.mouse.down();
  await page.mouse.move(near(0.9) - 5, y + SERVER_LANE, { steps: 3 });
  await page.mouse.up();
  await page.keyboard.up("Shift");
  const length = `${Number(((end - start) / 1e6).toPrecision(3))} ms`;
  await expect(table(page)).toContainText(`Measured: ${length} from`);
  await expect(table(page).getByRole("row", { name: "server" })).toContainText(`${length} (100%)`);
  expect(await view(page)).toEqual(fitted);
  await chart(page).press("Escape");
  await expect(table(page)).toBeHidden();
});

test("M measures from one selected span to another", async ({ page }) => {
  await open(page);
  for (const key of [".", "m"]) await chart(page).press(key);
  const first = await selection(page);
  for (const key of [".", ".", "m", "f"]) await chart(page).press(key);
  const measured = ((await selection(page)).end - first.start) / 1e6;
  await expect(table(page)).toContainText(`Measured: ${Number(measured.toPrecision(3))} ms`);
  expect((await view(page)).length).toBeCloseTo(1.25 * measured, 1);
});

test("zoom goes down to nanoseconds", async ({ page }) => {
  await open(page);
  await chart(page).focus();
  await page.keyboard.type("w".repeat(32));
  await expect(page.locator(".status")).toContainText("Showing 20 ns");
});

test("a pool is one lane that opens, and a selection inside it opens it too", async ({ page }) => {
  await open(page, linkTo({ duration: "50ms", machine: { cores: 256 }, threads: spinners(1000) }));
  await page.getByRole("button", { name: "Table" }).click();
  await expect(names(page)).toHaveText(["worker × 1,000"]);
  await page.mouse.click(...(await pointAt(page, 0.03, SERVER_LANE)));
  await expect(names(page).nth(1)).toHaveText("worker 1");
  await chart(page).press("[");
  await expect(names(page).last()).toHaveText("worker 1000");
  await chart(page).press("Enter");
  await expect(names(page)).toHaveCount(1);
  await page.locator("gil-chart").evaluate((chart) => chart.select(499, 20e6));
  await expect(names(page).getByText("worker 500")).toBeVisible();
});

test("a long run shows progress, can be stopped, and goes on from there", async ({ page }) => {
  await page.goto(linkTo({ duration: "3600s", interpreter: { python: "2.7" }, threads: spinners(2) }));
  const done = () => page.getByRole("progressbar", { name: "Simulation" }).evaluate((bar) => bar.value);
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await settled(page);
  await expect(page.locator(".status")).toHaveText("Stopped before the end");
  const stoppedAt = await done();
  expect(stoppedAt).toBeGreaterThan(0);
  await chart(page).press("w");
  await settled(page);
  expect(await done()).toBe(stoppedAt);
  await page.getByRole("button", { name: "Resume" }).click();
  await expect.poll(done).toBeGreaterThan(stoppedAt);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a double-tap fits a span, and another shows all", async ({ page }) => {
    await open(page);
    const at = await pointAt(page, 0.55, SERVER_LANE);
    const doubleTap = () => Promise.all([page.touchscreen.tap(...at), page.touchscreen.tap(...at)]);
    await doubleTap();
    const { start, end } = await selection(page);
    expect((await view(page)).length).toBeCloseTo((1.25 * (end - start)) / 1e6, 1);
    await doubleTap();
    expect(await view(page)).toEqual({ from: 0, length: 500 });
  });
});
