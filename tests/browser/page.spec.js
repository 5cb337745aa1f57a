import { expect } from "@playwright/test";
import {
  chart,
  choose,
  field,
  figures,
  linkTo,
  open,
  pixels,
  scenarioIn,
  test,
  view,
} from "./page-helpers.js";

const spinner = (name, more) => ({ name, repeat: "forever", steps: [{ python: "1ms" }], ...more });
const requestRate = async (page) =>
  Number.parseFloat((await figures(page).first().innerText()).replace(",", ""));

test("a visit opens on the convoy effect, already run and zoomed in", async ({ page }) => {
  await open(page);
  await expect(page.locator("h1")).toHaveText("The convoy effect");
  await expect(page.locator("#sentence")).toContainText(/server spends .* waiting for the GIL/);
  await expect(figures(page)).toHaveText([
    /requests a second/,
    /mean/,
    /p99/,
    /slower than without cruncher/,
  ]);
  expect((await view(page)).length).toBeLessThan(50);
  expect(scenarioIn(page.url()).title).toBe("The convoy effect");
});

test("a slider changes the figures and pixels but not the view, and the link reopens it", async ({
  page,
  context,
}) => {
  await open(page);
  const before = { rate: await requestRate(page), pixels: await pixels(page), view: await view(page) };
  const box = await chart(page).boundingBox();
  const slider = page.getByRole("slider", { name: "Switch interval" });
  await slider.press("ArrowLeft");
  await slider.press("ArrowLeft");
  await expect(field(page, "Switch interval")).toHaveValue("1 ms");

  const after = await pixels(page);
  expect(after).not.toBe(before.pixels);
  expect(await requestRate(page)).toBeGreaterThan(3 * before.rate);
  expect(await view(page)).toEqual(before.view);
  expect(await chart(page).boundingBox()).toEqual(box);
  await expect.poll(() => scenarioIn(page.url()).interpreter?.switch_interval).toBe("1ms");

  const reopened = await context.newPage();
  await open(reopened, page.url());
  expect(await pixels(reopened)).toBe(after);
  await expect(figures(reopened)).toHaveText(await figures(page).allTextContents());
});

test("every example opens on its effect, and back and forward walk through them", async ({ page }) => {
  await open(page);
  const examples = {
    "GIL ownership": /take turns/,
    "The GIL battle": /in vain/,
    "Priority inversion": /no core/,
  };
  for (const [title, words] of Object.entries(examples)) {
    await choose(page, title);
    await expect(page.locator("#sentence")).toContainText(words);
    await expect.poll(() => scenarioIn(page.url()).title).toBe(title);
  }
  await page.goBack();
  await expect(page.locator("h1")).toHaveText("The GIL battle");
  await page.goForward();
  await expect(page.locator("h1")).toHaveText("Priority inversion");
});

test("the version decides which interval there is to set", async ({ page }) => {
  await open(page);
  await page.getByRole("radio", { name: "2.7" }).check();
  await expect(field(page, "Check interval")).toHaveValue("100");
  await page.getByLabel("Python version").selectOption("3.13t");
  await expect(field(page, "Switch interval")).toBeHidden();
  await expect(field(page, "Single-thread slowdown")).toHaveValue("0%");
  await expect(page.locator("#sentence")).toContainText("Python 3.13t has no GIL");
});

test("a bad value is explained at its field, and loses nothing", async ({ page }) => {
  await open(page);
  const before = await pixels(page);
  await field(page, "Switch interval").fill("7");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("no unit");
  await expect(field(page, "Switch interval")).toHaveValue("7");
  expect(await pixels(page)).toBe(before);

  await page.keyboard.type("00us");
  await expect(page.getByRole("alert")).toBeHidden();
  await page.getByRole("tab", { name: "JSON" }).click();
  await expect(field(page, "Scenario JSON")).toHaveValue(/"700us"/);
});

test("bad JSON keeps the chart and the text, and good JSON moves the controls", async ({ page }) => {
  await open(page);
  await page.getByRole("tab", { name: "JSON" }).click();
  const [json, before] = [field(page, "Scenario JSON"), await pixels(page)];
  const mistyped = (await json.inputValue()).replace('"duration"', '"durration"');
  await json.fill(mistyped);
  await expect(page.locator("#json-faults")).toContainText(/Line \d.*Did you mean "duration"/);
  expect(await pixels(page)).toBe(before);
  await field(page, "Cores").fill("3");
  await expect(json).toHaveValue(mistyped);

  const typed = JSON.stringify({
    title: "<i>mine</i>",
    machine: { cores: 5 },
    threads: [spinner("<b>x</b>")],
  });
  await json.fill(typed);
  await expect(field(page, "Cores")).toHaveValue("5");
  await expect(page.locator("h1")).toHaveText("<i>mine</i>");
  await expect(page.locator("#sentence")).toContainText("<b>x</b> has the GIL to itself");
  await expect(json).toHaveValue(typed);
});

test("Copy link copies the scenario on screen", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page);
  await field(page, "Busy threads").fill("3");
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(scenarioIn(await page.evaluate(() => navigator.clipboard.readText())).threads[1].count).toBe(3);
});

test("a burst of edits makes few history calls and one entry, and the last edit is kept", async ({
  page,
}) => {
  await open(page);
  const entries = await page.evaluate(() => history.length);
  await field(page, "Cores").evaluate((input) => {
    window.calls = 0;
    const replace = history.replaceState.bind(history);
    history.replaceState = (...args) => replace(...args, window.calls++);
    for (let cores = 3; cores <= 120; cores++) {
      input.value = String(cores);
      input.dispatchEvent(new Event("input"));
    }
  });
  await expect.poll(() => scenarioIn(page.url()).machine?.cores).toBe(120);
  expect(await page.evaluate(() => window.calls)).toBeLessThanOrEqual(1);
  expect(await page.evaluate(() => history.length)).toBe(entries + 1);
});

test("a cut-off link says so and stays in the address bar", async ({ page }) => {
  const link = linkTo({ threads: [spinner("a")] }).slice(0, -12);
  await open(page, link);
  await expect(page.getByRole("alert")).toContainText("cut off");
  expect(page.url()).toContain(link.slice(2));
  await open(page, linkTo({ title: "Mended", threads: [spinner("a")] }));
  await expect(page.locator("h1")).toHaveText("Mended");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a link that raises the limit on work is held to the default until the reader agrees", async ({
  page,
}) => {
  const endless = {
    duration: "3600s",
    interpreter: { python: "2.7" },
    threads: [spinner("a", { count: 2 })],
  };
  await open(page, linkTo({ ...endless, max_events: 4e9 }));
  await expect(page.getByText("at its limit of 100,000,000 events")).toBeVisible();
  await expect(page.getByText("The chart had room for the first")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("4,000,000,000 events");
  await field(page, "Cores").fill("3");
  await page.getByRole("button", { name: "Allow the longer run" }).click();
  await expect(page.getByRole("status")).toBeHidden();
  await expect(page.locator(".status")).toContainText("Simulating");
});

test("a long run draws as it goes, and gives way to an edit", async ({ page }) => {
  await page.goto(
    linkTo({ duration: "3600s", interpreter: { python: "2.7" }, threads: [spinner("a", { count: 2 })] }),
  );
  await expect(page.locator(".status")).toContainText("Simulating");
  const picture = () => chart(page).evaluate((canvas) => canvas.toDataURL());
  const early = await picture();
  await expect.poll(async () => (await picture()) === early).toBe(false);
  await choose(page, "GIL ownership");
  await expect(page.locator("#sentence")).toContainText("take turns");
});

test("the page says so when its wasm file cannot be loaded", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("could not load its WebAssembly file");
});
