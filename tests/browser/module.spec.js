import { expect, test } from "@playwright/test";

test("the module loads from a sub-path under a strict content security policy", async ({ page }) => {
  await page.goto("blank.html");
  const loaded = page.waitForResponse(/sub-path\/gilscope-\w+\.wasm$/);
  await page.evaluate(async () => (await import("./gilscope.js")).default());
  expect((await loaded).ok()).toBe(true);
});
