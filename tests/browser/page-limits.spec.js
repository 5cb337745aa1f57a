import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import { HEAVY, heavyLink } from "../../bench/heavy-links.js";
import { button, openEditor } from "./editor-helpers.js";
import { CONVOY } from "./host-helpers.js";
import { linkTo, open, scenarioIn, test, watchMemory } from "./page-helpers.js";

for (const name of Object.keys(HEAVY)) {
  test(`a link with ${name} opens in a page of bounded size`, async ({ page }) => {
    await open(page, heavyLink(name, { max_events: 20_000 }));
    await expect(page.locator("#sentence")).not.toBeEmpty();
    await expect(page.getByRole("alert")).toBeHidden();
    expect(await page.locator("*").count()).toBeLessThan(3000);
  });
}

test("each part of a link that inflates past its limit is refused by name", async ({ page }) => {
  const bomb = `1.${deflateRawSync(Buffer.alloc(50e6, " ")).toString("base64url")}`;
  for (const [link, words] of [
    [`./#s=${bomb}`, "scenario is over the limit of 1 MB"],
    [`${linkTo(CONVOY)}&compare=${bomb}`, "comparison is over the limit of 4 MB"],
    [`${linkTo(CONVOY)}&tab=sweep&sweep=${bomb}`, "sweep is over the limit of 1 MB"],
  ]) {
    await page.goto(link);
    await expect(page.getByText(words)).toBeVisible();
  }
});

test("a run that is cut short offers ten times the work, until it ends", async ({ page }) => {
  await open(page, linkTo({ ...CONVOY, max_events: 200 }));
  await expect(page.getByText("at its limit of 200 events")).toBeVisible();
  await button(page, "Run again with up to 2,000 events").click();
  await expect(page.getByText("at its limit of")).toBeHidden();
  await expect(page.getByText("Run again")).toBeHidden();
  await expect.poll(() => scenarioIn(page.url()).max_events).toBe(2000);
});

test("a thousand edits leave the wasm memories as they were", async ({ page }) => {
  test.slow();
  await page.addInitScript(watchMemory);
  await open(page, `${linkTo({ ...CONVOY, duration: "20ms" })}&tab=json&compare=3.9`);
  await openEditor(page);
  const edit = (times) =>
    page.evaluate(async (times) => {
      const area = document.querySelector("gil-json textarea");
      const scenario = JSON.parse(area.value);
      for (let turn = 0; turn < times; turn++) {
        scenario.threads[1].count = 1 + (turn % 5);
        area.value = JSON.stringify({ ...scenario, seed: turn });
        area.dispatchEvent(new Event("input"));
        do await scheduler.yield();
        while (
          document.querySelector("[aria-busy=true]:not([hidden] *)") &&
          (await new Promise((go) => setTimeout(go, 0, true)))
        );
      }
      return memories.map((memory) => memory.buffer.byteLength);
    }, times);
  const warm = await edit(50);
  expect(warm).toHaveLength(2);
  expect(await edit(1000)).toEqual(warm);
  await expect.poll(() => scenarioIn(page.url()).seed).toBe(999);
});
