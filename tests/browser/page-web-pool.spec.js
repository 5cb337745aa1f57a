import fs from "node:fs";
import { expect } from "@playwright/test";
import { add, box, button, enter, form, panel, shownFigures, toggle } from "./editor-helpers.js";
import { linkTo, open, scenarioIn, test } from "./page-helpers.js";

const example = JSON.parse(fs.readFileSync("crate/src/scenario/presets/web-pool.json", "utf8"));

async function buildWebPool(page) {
  const editor = form(page);
  await button(page, "New scenario").click();
  await editor.getByRole("button", { name: "A pool of workers" }).click();
  await enter(editor, "Title", example.title);
  await enter(panel(editor, "worker"), "Threads", "2");
  await enter(panel(editor, "worker"), "Processes", "2");

  await enter(panel(editor, "requests"), "Name", "quick");
  const quick = panel(editor, "quick");
  await enter(quick, "Requests a second", "200");
  await enter(quick, "Python code", "300us");
  await add(quick, "step", "An HTTP call");
  await enter(quick, "Wait for I/O", "1ms");

  await add(editor, "client", "Callers that wait");
  await enter(panel(editor, "callers"), "Name", "heavy");
  const heavy = panel(editor, "heavy");
  await enter(heavy, "Callers", "6");
  await enter(heavy, "Pause", "40ms");
  await enter(heavy, "Python code", "20ms");
  await add(heavy, "step", "A database query");
  await enter(heavy, "database round trips", "4");
  await enter(heavy, "database", "10ms");
  await toggle(panel(heavy, "read the rows"));
  await button(panel(heavy, "read the rows"), "Remove").click();
  await toggle(panel(heavy, "database round trips"));
  await button(panel(heavy, "database round trips"), "Move up").click();

  await toggle(panel(editor, "Machine"));
  await expect(box(editor, "Cores")).toHaveAccessibleDescription(/CPU quota is not a core count/);
  await enter(editor, "Cores", "4");
  await toggle(panel(editor, "Run"));
  await enter(editor, "Duration", "3s");
}

/** Labels are only words, and the example has its own. */
const workIn = (scenario) =>
  JSON.parse(
    JSON.stringify(scenario, (key, value) =>
      ["label", "caption", "notes", "version"].includes(key) ? undefined : value,
    ),
  );

const milliseconds = (text) => [...text.matchAll(/([\d.]+)\sms/g)].map(([, number]) => Number(number));
const p99 = (figures) => milliseconds(figures.find((figure) => figure.includes("p99")))[0];

test("the web pool, built from nothing with forms alone, gives the example's figures, and advice can be undone", async ({
  page,
}) => {
  await open(page, linkTo(example));
  const expected = await shownFigures(page);
  await open(page);
  expect(await shownFigures(page)).not.toEqual(expected);

  await buildWebPool(page);
  await expect.poll(() => workIn(scenarioIn(page.url()))).toEqual(workIn(example));
  expect(await shownFigures(page)).toEqual(expected);

  const built = scenarioIn(page.url());

  await page.getByRole("tab", { name: "What would help" }).click();
  const top = page.getByRole("list", { name: "Remedies" }).getByRole("listitem").first();
  await expect(top).toBeVisible({ timeout: 40_000 });
  const [, least, most] = milliseconds(await top.locator(".gain span").innerText());
  await top.getByRole("button", { name: /^Apply/ }).click();
  await page.getByRole("tab", { name: "JSON" }).click();
  await expect.poll(() => scenarioIn(page.url())).not.toEqual(built);
  const advised = await shownFigures(page);
  // The page's seed is one of those that the advice ran.
  expect(p99(advised)).toBeGreaterThanOrEqual(least);
  expect(p99(advised)).toBeLessThanOrEqual(most);
  expect(p99(advised)).toBeLessThan(p99(expected) / 5);

  await button(page, "Undo the last edit").click();
  await expect.poll(() => scenarioIn(page.url())).toEqual(built);
  expect(await shownFigures(page)).toEqual(expected);
  await button(page, "Redo").click();
  expect(await shownFigures(page)).toEqual(advised);
});
