import { expect } from "@playwright/test";
import { linkTo, open, test, view } from "./page-helpers.js";

const others = (page) => page.getByRole("list", { name: "Also found" });

test("the findings after the first are listed, and each leads to its place", async ({ page }) => {
  const threads = [
    { name: "pulse", repeat: "forever", steps: [{ io: "1ms" }] },
    { name: "batch", repeat: "forever", steps: [{ python: "1ms" }] },
    { name: "parser", start: "900ms", steps: [{ native_held: "60ms" }] },
  ];
  await open(page, linkTo({ threads }));
  await expect(page.locator("#sentence")).toContainText("whole switch interval");
  await expect(others(page)).toContainText("parser cannot give it back");
  expect((await view(page)).from).toBeLessThan(500);
  await others(page).getByRole("button", { name: "Long hold" }).press("Enter");
  await expect.poll(async () => (await view(page)).from).toBeGreaterThan(500);
});

test("a run with one finding has no list", async ({ page }) => {
  await open(page, linkTo({ threads: [{ name: "alone", steps: [{ python: "1ms" }] }] }));
  await expect(page.locator("#sentence")).toContainText("has the GIL to itself");
  await expect(others(page)).toHaveCount(0);
});
