import { deflateRawSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { choose, field, figures, open, scenarioIn, settled, test } from "./page-helpers.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const comparison = (page) => page.getByRole("group", { name: "Comparison", exact: true });
const cells = (page, row) => comparison(page).getByRole("row", { name: row }).getByRole("cell");
const plot = (page) => page.getByRole("application", { name: "The sweep" });
const tab = (page, name) => page.getByRole("tab", { name }).click();

async function swept(page) {
  await expect(page.locator("gil-sweep").getByRole("status")).toContainText("Choose a point", {
    timeout: 30_000,
  });
}

async function sweepTable(page) {
  await swept(page);
  const details = page.locator("gil-sweep details");
  if ((await details.getAttribute("open")) === null) await details.locator("summary").click();
  await expect(details.getByRole("table")).toBeVisible();
  return details.getByRole("row").allInnerTexts();
}

async function type(page, name, text) {
  const input = page.getByRole("textbox", { name, exact: true });
  await input.fill(text);
  await input.press("Enter");
}

test("a pinned run stays beside the edits, and a link restores both", async ({ page }) => {
  await open(page);
  await button(page, "Pin this run").click();
  await expect(comparison(page)).toContainText("Now change something");
  await type(page, "Switch interval", "1 ms");
  await expect(cells(page, "switch interval")).toHaveText(["5 ms", "1 ms"]);
  await expect(cells(page, "web: requests").last()).toContainText(/[45]\.?\d*× more/);
  const rate = (await figures(page).first().innerText()).split(/\s/)[0];
  await expect(cells(page, "web: requests").last()).toContainText(rate);

  await expect(page).toHaveURL(/compare=1\./);
  const table = await comparison(page).getByRole("table").innerText();
  await page.reload();
  await expect(comparison(page).getByRole("table")).toHaveText(table, { useInnerText: true });

  await button(page, "Open run A").click();
  await expect(field(page, "Switch interval")).toHaveValue("5 ms");
  await button(page, "Close the comparison").click();
  await expect(page).not.toHaveURL(/compare=/);
});

test("one click compares three versions on one axis, and an edit makes the fourth run", async ({ page }) => {
  await open(page);
  await button(page, "Compare 2.7, 3.14 and 3.14t").click();
  await expect(cells(page, "Python")).toHaveText(["2.7", "3.14", "3.14t"]);
  await expect(page).toHaveURL(/compare=2\.7,3\.14,3\.14t/);
  await type(page, "Cores", "1");
  await expect(cells(page, /^cores/)).toHaveText(["2", "2", "2", "1"]);
  await expect(button(page, "Pin this run")).toBeDisabled();

  await expect(comparison(page)).toHaveAttribute("aria-busy", "false");
  const runs = page.getByRole("application", { name: "The compared runs" });
  await runs.press("0");
  await expect(runs).toHaveAccessibleName(/showing 500 ms/);
  await runs.press("w");
  await expect(runs).toHaveAccessibleName(/showing 31\d ms/);
});

test("the classic sweep runs on workers, and a point opens a scenario that undo takes back", async ({
  page,
}) => {
  await open(page);
  await choose(page, "The switch interval, swept");
  const rows = await sweepTable(page);
  expect(page.workers().length).toBeGreaterThan(0);
  expect(rows).toHaveLength(21);
  expect(rows[0]).toMatch(/switch interval\s+web: requests a second\s+cruncher: passes a second/);

  for (const key of ["ArrowRight", "Enter"]) await plot(page).press(key);
  await expect(field(page, "Switch interval")).toHaveValue("10 µs");
  await page.keyboard.press("Control+z");
  await expect(field(page, "Switch interval")).toHaveValue("5 ms");
});

test("a link restores a sweep, and without workers it gives the same figures", async ({ page }) => {
  await open(page);
  await tab(page, "Sweep");
  await type(page, "Values", "1ms, 5ms");
  await page.getByLabel("A curve for each").selectOption("machine.cores");
  await expect(field(page, "Values of the curves")).toHaveValue("1, 2, 4");
  const rows = await sweepTable(page);
  expect(rows).toHaveLength(7);
  await page.waitForTimeout(400);

  // One kind of host throws at once, and another lets the script fail to load.
  await page.route(/worker-.*\.js$/, (route) => route.abort());
  await page.reload();
  expect(await sweepTable(page)).toEqual(rows);
  await page.addInitScript(() => delete window.Worker);
  await page.reload();
  expect(await sweepTable(page)).toEqual(rows);
  expect(page.workers()).toEqual([]);
});

test("a sweep plots its cheap points without waiting for its costly ones, at either end", async ({
  page,
}) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 }));
  const costly = ["3000s", "3100s", "3200s", "3300s"];
  for (const values of [
    ["1ms", ...costly],
    [...costly, "1ms"],
  ]) {
    const plan = { vary: [["duration", values.join()]], seeds: 100 };
    await open(page);
    await page.goto(
      `${page.url().split("&")[0]}&tab=sweep&sweep=1.${deflateRawSync(JSON.stringify(plan)).toString("base64url")}`,
    );
    await expect(page.getByText("1 of 5 points")).toBeVisible({ timeout: 20_000 });
  }
});

test("a sweep explains bad values, waits before a large one, and can be cancelled", async ({ page }) => {
  const plan = { vary: [["interpreter.switch_interval", "1us..2us/200"]], seeds: 100 };
  await open(page);
  await page.goto(
    `${page.url().split("&")[0]}&tab=sweep&sweep=1.${deflateRawSync(JSON.stringify(plan)).toString("base64url")}`,
  );
  await expect(page.locator("gil-sweep")).toContainText("0 of 200 points");
  await button(page, "Run").click();
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  await button(page, "Cancel").click();
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(button(page, "Run")).toBeFocused();

  await type(page, "Values", "1ms, 5");
  await expect(page.getByRole("alert")).toContainText("With switch interval 5:");
  await expect(field(page, "Values").first()).toHaveValue("1ms, 5");
});

test("advice follows the figure that is chosen, and applies with a click", async ({ page }) => {
  await open(page);
  await choose(page, "Heartbeats missed during long C calls");
  await expect(page.locator(".guide")).toContainText("likeness");
  await tab(page, "What would help");
  await page.getByLabel("Improve").selectOption("threads.heartbeat.deadline_misses");
  await expect(page.getByRole("list", { name: "Remedies" })).toContainText("down to 0");
  await button(page, "Apply: Release the GIL in worker's C calls").click();
  await expect(page.locator("gil-advice").getByRole("status")).toContainText(/Applied: Release.*None of the/);
  await expect.poll(() => scenarioIn(page.url()).threads[1].steps[1].native).toBe("150ms");
});

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 360],
]) {
  test(`axe finds nothing, and nothing overflows, at ${width} px in the ${colorScheme} theme`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await open(page);
    await choose(page, "A logging lock held across a write");
    await button(page, "Compare 2.7, 3.14 and 3.14t").click();
    const advised = () =>
      expect(page.locator("gil-advice").getByRole("status")).toContainText("simulated", { timeout: 30_000 });
    for (const [name, ready] of [
      ["Sweep", sweepTable],
      ["What would help", advised],
    ]) {
      await tab(page, name);
      await ready(page);
      await settled(page);
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))).toEqual(
        [],
      );
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    }
  });
}
