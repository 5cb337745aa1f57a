import { expect } from "@playwright/test";
import { CONVOY } from "./host-helpers.js";
import { chart, field, linkTo, open, pixels, settled, test } from "./page-helpers.js";

async function reopen(page, link) {
  await page.goto("about:blank");
  await open(page, link);
}

test("a link brings back the zoom, selection, measure, open pool, playhead and tab", async ({ page }) => {
  const pool = { name: "worker", count: 40, repeat: "forever", steps: [{ io: "20ms" }] };
  await open(page, linkTo({ ...CONVOY, threads: [...CONVOY.threads, pool] }));
  await chart(page).focus();
  for (const key of ["w", ".", ".", "m", "Enter", "]"]) await page.keyboard.press(key);
  await page.getByRole("tab", { name: "Step through" }).click();
  const clock = page.locator(".clock");
  await expect(page.locator("gil-stepper [aria-busy=false]")).toBeVisible();
  const start = await clock.innerText();
  await page.getByRole("button", { name: "Next event" }).first().click();
  await expect(clock).not.toHaveText(start);
  await page.getByRole("button", { name: "Whole run" }).click();
  await chart(page).focus();
  // The playhead is then out of view, which a link must not put right.
  for (const key of "wwwwwddd") await page.keyboard.press(key);
  const [picture, time] = [await pixels(page), await clock.innerText()];
  const { view } = await page.locator("gil-chart").evaluate((chart) => chart.settings);
  await expect(page).toHaveURL(new RegExp(`lanes=.*measure=.*playhead=.*select=.*tab=step&view=${view}`));

  const link = page.url();
  const [site, fragment] = link.split("#");
  for (const delivered of [link, `${site}#${encodeURIComponent(fragment)}).`]) {
    await reopen(page, delivered);
    await expect(clock).toHaveText(time);
    expect(await pixels(page)).toBe(picture);
    await expect(page).toHaveURL(link);
  }
});

test("a fresh link has only the scenario and the version", async ({ page }) => {
  await open(page);
  await expect(page).toHaveURL(/#s=1\.[\w-]+&v=\d+\.\d+\.\d+$/);
});

test("a drag makes one history entry, however long it pauses", async ({ page }) => {
  await open(page);
  const before = await page.evaluate(() => history.length);
  const { x, y, width, height } = await page.getByRole("slider", { name: "Switch interval" }).boundingBox();
  await page.mouse.move(x + width * 0.3, y + height / 2);
  await page.mouse.down();
  await page.waitForTimeout(1700);
  await page.mouse.move(x + width * 0.9, y + height / 2, { steps: 5 });
  await page.mouse.up();
  await page.waitForTimeout(800);
  expect(await page.evaluate(() => history.length)).toBe(before + 1);
  await page.goBack();
  await expect(field(page, "Switch interval")).toHaveValue("5 ms");
});

test("the page mentions another version's link until the first edit, and a cut among the settings", async ({
  page,
}) => {
  await open(page, `${linkTo(CONVOY)}&v=0.0.1`);
  await expect(page.locator(".notice")).toContainText("figures may have changed");
  await field(page, "Cores").fill("3");
  await settled(page);
  await expect(page.locator(".notice")).toHaveCount(0);
  await reopen(page, `${linkTo(CONVOY)}&more&view=1000-20`);
  await expect(page.locator(".notice")).toContainText("cut off");
});

test("the site has a title, a description, an icon and a social preview", async ({
  page,
  request,
  baseURL,
}) => {
  for (const name of ["embed.html", "accuracy.html", "./"]) {
    await page.goto(name);
    await expect(page).toHaveTitle(/gilscope/);
    await expect(page.locator("meta[name=description]")).toHaveAttribute("content", /\w/);
    expect((await request.get(await page.locator("link[rel=icon]").getAttribute("href"))).ok()).toBe(true);
  }
  const picture = await page.locator('meta[property="og:image"]').getAttribute("content");
  expect((await request.get(new URL(picture, baseURL).href)).headers()["content-type"]).toBe("image/png");
});
