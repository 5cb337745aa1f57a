import { expect } from "@playwright/test";
import { button, panel } from "./editor-helpers.js";
import { CONVOY } from "./host-helpers.js";
import { field, linkTo, open, settled, test } from "./page-helpers.js";

const json = (page) => field(page, "Scenario JSON");

test("a draft that cannot run is there after a reload, until it is dropped", async ({ page }) => {
  await open(page);
  await button(page.locator(".outline"), "web").click();
  await button(panel(page, "web"), "Remove").click();
  await page.reload();
  await expect(page.getByText("This cannot run yet")).toBeVisible();
  await expect(panel(page, "server")).toBeVisible();
  await expect(panel(page, "web")).toBeHidden();

  await button(page, "Go back to it").click();
  await expect(panel(page, "web")).toBeVisible();
  await page.reload();
  await settled(page);
  await expect(button(page, "Controls")).toHaveAttribute("aria-disabled", "false");
});

test("JSON with faults is there after a reload, and not in another link", async ({ page }) => {
  await open(page);
  await page.getByRole("tab", { name: "JSON" }).click();
  const typed = '{\n"title": "Half done",\n"threads": [{"name": "a", "steps": [{"io": "5"}]}]}';
  await json(page).fill(typed);
  await page.reload();
  await expect(json(page)).toHaveValue(typed);
  await expect(page.locator("#json-faults")).toContainText(/Line 3 .*no unit/);

  await page.goto("blank.html");
  await open(page, `${linkTo(CONVOY)}&tab=json`);
  await expect(json(page)).toHaveValue(/"Convoy"/);

  await json(page).fill(typed);
  await json(page).fill(typed.replace('"5"', '"5ms"'));
  await expect(page.locator("#json-faults")).toBeEmpty();
  await page.reload();
  await settled(page);
  await expect(page.locator("#json-faults")).toBeEmpty();
});
