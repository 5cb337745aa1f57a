import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { chart, choose, open, settled, test } from "./page-helpers.js";

async function expectNoViolations(page, where) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  expect.soft(found, where).toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  test.describe(`in the ${colorScheme} theme`, () => {
    // Without fades, no colour is judged on its way to another.
    test.use({ colorScheme, reducedMotion: "reduce" });

    for (const title of [
      "The convoy effect",
      "Priority inversion",
      "Worker processes",
      "The GIL does not make code thread-safe",
    ]) {
      test(`axe finds nothing in any tab of "${title}"`, async ({ page }) => {
        await open(page);
        await choose(page, title);
        for (const key of [".", "m", "?"]) await chart(page).press(key);
        for (const tab of await page.getByRole("tab").all()) {
          await tab.click();
          await settled(page);
          await expectNoViolations(page, await tab.innerText());
        }
      });
    }

    test("axe finds nothing on a phone, or in the menu", async ({ page }) => {
      await page.setViewportSize({ width: 360, height: 740 });
      await open(page);
      for (const key of [".", "m", "?"]) await chart(page).press(key);
      await expectNoViolations(page, "the page");
      await page.getByRole("button", { name: "Examples" }).click();
      await expectNoViolations(page, "the menu");
    });
  });
}

test("the chart is described, has a table, and announces the selection", async ({ page }) => {
  await open(page);
  await expect(chart(page)).toHaveAccessibleDescription(/server is mostly waiting for the GIL: 9\d/);
  await page.getByRole("button", { name: "Table" }).click();
  const table = page.getByRole("table", { name: /In view/ });
  await expect(table.getByRole("rowheader")).toHaveText(["server", "cruncher", "web"]);

  const spoken = page.locator("gil-chart [aria-live]");
  for (const key of ["Escape", "."]) await chart(page).press(key);
  await expect(spoken).toContainText(/server: waiting for the GIL, for 5.* GIL held by cruncher/);
  await chart(page).press("ArrowDown");
  await expect(spoken).toContainText("cruncher: running with the GIL");
});

test("nothing fades for a reader who asks for less motion", async ({ page }) => {
  await open(page);
  const fade = () =>
    page.locator("#sentence").evaluate((sentence) => {
      sentence.parentElement.classList.add("stale");
      return getComputedStyle(sentence).transitionDuration;
    });
  expect(await fade()).not.toBe("0s");
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await fade()).toBe("0s");
});
