import fs from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { add, box, button, enter, form, openEditor, panel, shownFigures, toggle } from "./editor-helpers.js";
import { choose, field, linkTo, open, pixels, scenarioIn, test } from "./page-helpers.js";

const echo = linkTo({
  title: "Echo",
  duration: "200ms",
  clients: [{ name: "web" }],
  threads: [
    { name: "server", repeat: "forever", steps: [{ recv: "web" }, { python: "20us" }, { send: "web" }] },
    { name: "cruncher", repeat: "forever", steps: [{ python: "1ms" }] },
  ],
});
const inAddress = (page) => expect.poll(() => scenarioIn(page.url()));
const undo = (page) => button(page, "Undo the last edit").click();

test("the outline leads to a thread's form, which stays in step with the JSON and the address", async ({
  page,
}) => {
  await open(page, echo);
  await page.getByRole("tab", { name: "JSON" }).click();
  const [json, server] = [field(page, "Scenario JSON"), panel(page, "server")];
  await button(page.locator(".outline"), "server").click();
  await server.getByRole("slider", { name: "Python code" }).press("ArrowRight");
  await expect(box(server, "Python code")).toHaveValue("50 µs");
  await expect(json).toHaveValue(/"50us"/);
  await inAddress(page).toHaveProperty("threads.0.steps.1.python", "50us");

  await json.fill((await json.inputValue()).replace('"50us"', '{"uniform": ["1ms", "3ms"]}'));
  await expect(box(server, "Longest")).toHaveValue("3 ms");
  await enter(server, "Shortest", "4ms");
  await inAddress(page).toHaveProperty("threads.0.steps.1.python", { uniform: ["4ms", "4ms"] });

  await toggle(panel(page, "web"));
  await enter(panel(page, "web"), "Name", "<b>api</b>");
  await expect(box(server, "Reply to")).toHaveValue("<b>api</b>");
  await inAddress(page).toHaveProperty("threads.0.steps.0", { recv: "<b>api</b>" });
});

test("a bad value keeps its text and the chart, while other fields go on working", async ({ page }) => {
  await open(page, echo);
  await button(page.locator(".outline"), "server").click();
  await expect(form(page)).toBeVisible();
  const [server, before] = [panel(page, "server"), await pixels(page)];
  await enter(server, "Python code", "7");
  await expect(box(server, "Python code")).toHaveAccessibleDescription(/no unit/);
  expect(await pixels(page)).toBe(before);
  await enter(server, "Threads", "2");
  await inAddress(page).toHaveProperty("threads.0.count", 2);
  await expect(box(server, "Python code")).toHaveValue("7");
  await enter(server, "Python code", "7ms");
  await expect(form(page).getByRole("alert")).toBeHidden();
});

test("a half-built scenario is kept beside the last good chart, and can be mended or dropped", async ({
  page,
}) => {
  await open(page);
  await page.getByRole("tab", { name: "JSON" }).click();
  await button(page.locator(".outline"), "web").click();
  const before = await shownFigures(page);
  await button(panel(page, "web"), "Remove").click();
  await expect(panel(page, "server").getByRole("alert").first()).toContainText('no client named "web"');
  await expect(page.locator("#json-faults")).toContainText(/Line \d+ threads\[0]\.steps\[0]\.recv/);
  expect(await shownFigures(page)).toEqual(before);

  await button(page, "Go back to it").click();
  await expect(panel(page, "web")).toBeVisible();
  await undo(page);
  await add(form(page), "client", "Callers that wait");
  await enter(panel(page, "callers"), "Name", "web");
  await expect(page.getByText("This cannot run yet")).toBeHidden();
  await inAddress(page).toHaveProperty("clients.0.count", 4);
  expect(await shownFigures(page)).not.toEqual(before);
});

test("steps are duplicated, moved and removed from the keyboard, which keeps its place", async ({ page }) => {
  await open(page);
  await button(page.locator(".outline"), "cruncher").press("Enter");
  const cruncher = panel(page, "cruncher");
  await button(cruncher, "Add a step").press("Enter");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.keyboard.type("9ms");
  await toggle(panel(cruncher, "json.loads"));
  await button(panel(cruncher, "json.loads"), "Duplicate").press("Enter");
  await page.keyboard.type("3ms");
  await button(panel(cruncher, "json.loads").last(), "Move up").press("Enter");
  await page.keyboard.press("Enter");
  const lengths = () => scenarioIn(page.url()).threads[1].steps.map((step) => Object.values(step)[0]);
  await expect.poll(lengths).toEqual(["3ms", "1ms", "9ms"]);
  await button(panel(cruncher, "json.loads").first(), "Remove").press("Enter");
  await expect.poll(lengths).toEqual(["1ms", "9ms"]);
  await expect(panel(cruncher, "Python code").getByRole("button").first()).toBeFocused();
});

test("a step moves into a repeat and out again, and keeps the keyboard", async ({ page }) => {
  await open(page);
  await button(page.locator(".outline"), "cruncher").press("Enter");
  const cruncher = panel(page, "cruncher");
  await button(cruncher, "Add a step").click();
  await cruncher.getByRole("button", { name: "A database query" }).click();
  await toggle(panel(cruncher, "Python code"));
  const outline = () =>
    scenarioIn(page.url()).threads[1].steps.map((step) => step.steps?.length ?? step.python);
  await button(panel(cruncher, "Python code"), "Move down").press("Enter");
  await expect.poll(outline).toEqual([3]);
  for (const _ of ["database", "read the rows", "the edge"]) await page.keyboard.press("Enter");
  await expect.poll(outline).toEqual([2, "1ms"]);
});

test("undo and redo walk through controls, examples, files, forms and a new scenario", async ({ page }) => {
  await open(page);
  const file = { title: "From a file", threads: [{ name: "solo", steps: [{ python: "5ms" }] }] };
  const buffer = Buffer.from(JSON.stringify(file));
  const state = async () => [await field(page, "Scenario JSON").inputValue(), await shownFigures(page)];
  await page.getByRole("tab", { name: "JSON" }).click();
  const states = [await state()];
  for (const edit of [
    () => field(page, "Busy threads").fill("3"),
    () => choose(page, "The GIL battle"),
    async () => {
      await openEditor(page);
      await page
        .locator("gil-editor [type=file]")
        .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer });
      await expect(page.locator("h1")).toHaveText("From a file");
    },
    () => box(form(page), "Title").fill("Renamed"),
    () => button(page.locator("gil-editor"), "New scenario").click(),
  ]) {
    await edit();
    await expect.poll(state).not.toEqual(states.at(-1));
    states.push(await state());
  }
  for (const [at, earlier] of states.slice(0, -1).reverse().entries()) {
    await (at % 2 ? undo(page) : page.keyboard.press("ControlOrMeta+z"));
    await expect.poll(state).toEqual(earlier);
  }
  await expect(button(page, "Undo the last edit")).toBeDisabled();
  for (const [at, later] of states.slice(1).entries()) {
    await (at % 2 ? button(page, "Redo").click() : page.keyboard.press("ControlOrMeta+Shift+z"));
    await expect.poll(state).toEqual(later);
  }
});

test("a saved file names the site's schema and opens again, and a broken one loses nothing", async ({
  page,
}) => {
  await open(page);
  await openEditor(page);
  const saved = await shownFigures(page);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save file").click()]);
  expect(download.suggestedFilename()).toBe("the-convoy-effect.json");
  const text = fs.readFileSync(await download.path(), "utf8");
  const schema = await (await page.request.get(JSON.parse(text).$schema)).json();
  expect(schema.properties.machine.properties.cores).toMatchObject({
    default: 2,
    maximum: 256,
    description: expect.stringContaining("CPU quota is not a core count"),
  });

  const pick = async (text) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      button(page, "Open file").click(),
    ]);
    await chooser.setFiles({ name: "mine.json", mimeType: "application/json", buffer: Buffer.from(text) });
  };
  await choose(page, "The GIL battle");
  await pick(text.replace("1ms", "1"));
  await expect(page.getByRole("alert")).toContainText(/mine.json could not be opened.*no unit/s);
  await expect(page.locator("h1")).toHaveText("The GIL battle");
  await pick(text);
  await expect(page.locator("h1")).toHaveText("The convoy effect");
  expect(await shownFigures(page)).toEqual(saved);
});

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 360],
]) {
  test(`axe finds nothing in the forms, ${colorScheme} at ${width} px, and nothing overflows`, async ({
    page,
  }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    await open(page);
    await choose(page, "One pool, mixed requests");
    await openEditor(page);
    await add(form(page), "thread", "An empty thread");
    await form(page).evaluate(async (form) => {
      const closed = () => form.querySelector(".opener[aria-expanded=false]");
      for (; closed(); await form.updateComplete) closed().click();
    });
    await button(form(page), "Add a step").first().click();
    await enter(form(page), "Threads", "many");
    const { violations } = await new AxeBuilder({ page }).include("gil-editor").analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`))).toEqual([]);
    for (const part of [page.locator("html"), form(page)])
      expect(await part.evaluate((part) => part.scrollWidth - part.clientWidth)).toBe(0);
  });
}
