import { expect } from "@playwright/test";
import { chart, open, pixels, test, view } from "./page-helpers.js";

/** Heights within the convoy chart. */
const OVERVIEW = 14;
const SERVER_LANE = 140;

async function pointAt(page, across, y) {
  const box = await chart(page).boundingBox();
  return { x: box.x + box.width * across, y: box.y + y };
}

test("Ctrl+wheel zooms, and a plain wheel scrolls the page", async ({ page }) => {
  await open(page);
  const opening = await view(page);
  await chart(page).hover();
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await view(page)).length).toBeLessThan(opening.length * 0.7);

  const zoomed = await view(page);
  await page.mouse.wheel(0, 100);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(await view(page)).toEqual(zoomed);
});

test("a drag pans, the overview jumps, and a double-click shows all", async ({ page }) => {
  await open(page);
  const opening = await view(page);
  const { x, y } = await pointAt(page, 0.8, SERVER_LANE);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 300, y, { steps: 3 });
  await page.mouse.up();
  const panned = await view(page);
  expect(panned.length).toBe(opening.length);
  expect(panned.from).toBeGreaterThan(opening.from + opening.length / 4);

  const strip = await pointAt(page, 0.9, OVERVIEW);
  await page.mouse.click(strip.x, strip.y);
  expect((await view(page)).from).toBeGreaterThan(400);
  await page.mouse.dblclick(x, y - 35);
  expect(await view(page)).toEqual({ from: 0, length: 500 });
});

test("keys zoom, pan and return, and the address keeps the view", async ({ page }) => {
  await open(page);
  const [opening, picture] = [await view(page), await pixels(page)];
  await chart(page).press("0");
  expect((await view(page)).length).toBe(500);
  await chart(page).press("f");
  expect(await pixels(page)).toBe(picture);
  await chart(page).press("?");
  await expect(page.getByText("Shift+drag")).toBeVisible();

  for (const key of ["w", "d", "d", "d", "d", "d", "d"]) await chart(page).press(key);
  const moved = await view(page);
  expect(moved.length).toBeLessThan(opening.length);
  expect(moved.from).toBeGreaterThan(opening.from);
  await expect.poll(() => page.url().match(/&view=(\d+)/)?.[1] / 1e6).toBeCloseTo(moved.from, 0);
  await page.reload();
  expect(await view(page)).toEqual(moved);
});

test("a tooltip says what a wait was for", async ({ page }) => {
  await open(page);
  const { x, y } = await pointAt(page, 0.45, SERVER_LANE);
  await page.mouse.move(x, y);
  await expect(page.getByRole("tooltip")).toContainText(/server: waiting for the GIL.*GIL held by cruncher/s);
  await page.mouse.move(0, 0);
  await expect(page.getByRole("tooltip")).toBeHidden();
});

test("the chart follows the colour scheme", async ({ page }) => {
  await open(page);
  const light = await pixels(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => pixels(page)).not.toBe(light);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true });

  test("the chart comes first, is sharp, and nothing overflows", async ({ page }) => {
    await open(page);
    const box = await chart(page).boundingBox();
    expect(box.y + box.height).toBeLessThan((await page.locator("#sentence").boundingBox()).y);
    expect(await chart(page).evaluate((canvas) => canvas.width)).toBe(box.width * 3);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("a tap explains, a pinch zooms, and a vertical swipe scrolls", async ({ page, context }) => {
    await open(page);
    const opening = await view(page);
    const { x, y } = await pointAt(page, 0.52, SERVER_LANE);
    await page.touchscreen.tap(x, y);
    await expect(page.getByRole("tooltip")).toContainText("server");

    const device = await context.newCDPSession(page);
    const swipe = async (fingers) => {
      for (let step = 0; step <= 6; step++) {
        await device.send("Input.dispatchTouchEvent", {
          type: step ? "touchMove" : "touchStart",
          touchPoints: fingers(step),
        });
      }
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await swipe((step) => [-1, 1].map((side, id) => ({ id, x: x + side * (20 + 10 * step), y })));
    const pinched = await view(page);
    expect(pinched.length).toBeLessThan(opening.length / 2);

    await swipe((step) => [{ x, y: y - 25 * step }]);
    await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(0);
    expect(await view(page)).toEqual(pinched);
  });
});
