import { expect } from "@playwright/test";
import { chart, choose, field, figures, linkTo, open, scenarioIn, settled, test } from "./page-helpers.js";

const menu = (page, name) => page.getByRole("combobox", { name, exact: true });
const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const scenarioOnPage = async (page) => JSON.parse(await page.locator("textarea").first().inputValue());

test("every example in the grouped menu opens with a sentence and figures", async ({ page }) => {
  await open(page);
  await page.getByRole("button", { name: "Examples" }).click();
  await expect(page.getByRole("group", { name: "Ways out" })).toContainText("Worker processes");
  const titles = await page.locator("#examples button").allInnerTexts();
  await page.keyboard.press("Escape");
  const sentences = new Set();
  for (const title of titles) {
    await choose(page, title);
    await expect(page.locator("h1")).toHaveText(title);
    expect(await figures(page).count(), title).toBeGreaterThan(1);
    sentences.add(await page.locator("#sentence").innerText());
  }
  expect(sentences.size).toBe(titles.length);
});

test("the Bytecodes tab and the counter agree on whether a statement can lose updates", async ({ page }) => {
  await open(page);
  await expect(tab(page, "Bytecodes")).toBeHidden();
  await choose(page, "The GIL does not make code thread-safe");
  const risky = page.getByRole("row").filter({ hasText: "lose updates" });
  await expect(risky).toHaveText([/RESUME/]);
  await expect(figures(page).nth(2)).toHaveText(/^[1-9][\d,]* lost/);
  await menu(page, "Statement").selectOption("counter += 1");
  await expect(risky).toHaveCount(0);
  await expect(figures(page).nth(2)).toHaveText("0 lost");
  await page.getByRole("radio", { name: "2.7" }).check();
  await expect(risky).toHaveText([/LOAD_GLOBAL.*tick/s, /INPLACE_ADD.*tick/s]);
});

test("tabs answer to arrow keys, and the link keeps the open one", async ({ page }) => {
  await open(page);
  await choose(page, "Ticks and bytecodes");
  await tab(page, "Bytecodes").press("ArrowRight");
  await expect(tab(page, "What would help")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(tab(page, "JSON")).toBeFocused();
  await expect.poll(() => page.url()).toContain("&tab=json");
  await page.reload();
  await expect(page.getByRole("tabpanel")).toHaveAccessibleName("JSON");
});

test("a marker explains itself", async ({ page }) => {
  const threads = [{ name: "main", steps: [{ native_held: "100ms" }, { python: "1ms" }] }];
  await open(page, `${linkTo({ signals: [{ at: "50ms" }], threads })}&view=all`);
  await expect(page.locator("#sentence")).toContainText("must first come back from a call");
  const { width } = await chart(page).boundingBox();
  await chart(page).hover({ position: { x: (108 + width - 2) / 2, y: 140 } });
  await expect(page.getByRole("tooltip")).toContainText("Ctrl-C: only this thread can handle it");
});

test("a version that cannot have the chosen GIL says so, and going back restores it", async ({ page }) => {
  await open(page);
  await menu(page, "GIL design").selectOption("priority");
  await expect(page.getByText("Never shipped in CPython")).toBeVisible();
  await expect(page.locator("#sentence")).toContainText(/server is .* faster.*cruncher is .* slower/);
  await page.getByRole("radio", { name: "2.7" }).check();
  await expect(page.getByRole("status")).toContainText('"priority" GIL');
  await expect(page.getByText("Never shipped in CPython")).toBeHidden();
  await page.getByRole("radio", { name: "3.9" }).check();
  await expect.poll(() => scenarioIn(page.url()).interpreter).toEqual({ python: "3.9", gil: "priority" });
});

test("fewer cores than a thread is pinned to moves it, and Undo puts it back", async ({ page }) => {
  const threads = [{ name: "pinned", affinity: [3], steps: [{ python: "1ms" }] }];
  await open(page, linkTo({ machine: { cores: 4 }, threads }));
  await field(page, "Cores").fill("2");
  await expect(page.locator(".outline")).toContainText("only on core 1");
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await settled(page);
  expect(await scenarioOnPage(page)).toMatchObject({ machine: { cores: 4 }, threads });
  await expect(field(page, "Cores")).toHaveValue("4");
});

test("the page says where its machine's costs come from", async ({ page }) => {
  await open(page);
  for (const badge of ["linux-vm · measured", "mac-pro-2010 · fitted", "textbook · idealised"]) {
    await menu(page, "Machine").selectOption(badge.split(" ")[0]);
    await expect(page.locator(".badge")).toHaveText(badge);
  }
  await expect(menu(page, "Scheduler")).toHaveValue("round-robin");
});
