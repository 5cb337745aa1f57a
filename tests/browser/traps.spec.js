/** The browser caps each wasm memory at 20 MB here, so these traps are real: Rust runs out of memory. */
import { expect, test } from "@playwright/test";
import { executablePath } from "../../tools/browser.js";
import { button, panel, shownFigures } from "./editor-helpers.js";
import { CONVOY, expectChart } from "./host-helpers.js";
import { field, linkTo, open, scenarioIn, settled, watchMemory } from "./page-helpers.js";

const MOST_PAGES = 320;
test.use({ launchOptions: { executablePath, args: [`--js-flags=--wasm-max-mem-pages=${MOST_PAGES}`] } });

const threads = [{ name: "chatty", count: 3, repeat: "forever", steps: [{ io: "0ms" }] }];
const TOO_BIG = { title: "Too big", duration: "3600s", threads };
const LONG = { ...CONVOY, duration: "50s" };

/** Leaves a module's first instance no room to grow, beyond `spare` pages. */
const exhaust = (page, module, spare = 0) =>
  page.evaluate(
    ([module, most]) => memories[module].grow(most - memories[module].buffer.byteLength / 65536),
    [module, MOST_PAGES - spare],
  );

let traps;
test.beforeEach(async ({ page }) => {
  traps = [];
  page.on("pageerror", ({ message }) => traps.push(message));
  await page.addInitScript(watchMemory);
});

test("after a trap the page says so and goes on, with the edit, the view and undo", async ({ page }) => {
  await open(page, `${linkTo(CONVOY)}&tab=json`);
  await button(page, "Zoom in").click();
  const [before, view] = [await shownFigures(page), await page.locator(".status").innerText()];
  await exhaust(page, 0);
  await field(page, "Scenario JSON").fill(JSON.stringify(LONG));
  await expect(page.getByRole("alert")).toContainText(/ran out of memory.*started afresh/s);
  await expectChart(page);
  await expect(page.locator(".status")).toHaveText(view);
  await expect.poll(() => scenarioIn(page.url()).duration).toBe("50s");
  expect(traps).toEqual(["unreachable"]);

  await button(page, "Undo the last edit").click();
  await expect(page.getByRole("alert")).toBeHidden();
  expect(await shownFigures(page)).toEqual(before);
});

test("after a trap, waits are still explained", async ({ page }) => {
  await open(page, linkTo(CONVOY));
  const causes = page.getByRole("list", { name: "Causes" });
  await expect(causes).toBeVisible();
  await exhaust(page, 0);
  await page.evaluate(
    (link) => Object.assign(location, { hash: new URL(link, location).hash }),
    linkTo(LONG),
  );
  await expect(page.getByRole("alert")).toContainText("started afresh");
  await settled(page);
  await expect(causes).toBeVisible();
  expect(traps).toEqual(["unreachable"]);
});

test("a trap in the second module keeps the comparison, the draft and the typed JSON", async ({ page }) => {
  await open(page, `${linkTo(LONG)}&tab=json`);
  await button(page.locator(".outline"), "web").click();
  await button(panel(page, "web"), "Remove").click();
  await field(page, "Scenario JSON").fill("{ unfinished");
  // Enough to pin the run, and too little to run it.
  await exhaust(page, 1, 12);
  await button(page, "Pin this run").click();
  await expect(page.getByRole("alert").first()).toContainText("started afresh");
  await expect(page.getByText("Now change something")).toBeVisible();
  await expect(page.getByText("This cannot run yet")).toBeVisible();
  await expect(field(page, "Scenario JSON")).toHaveValue("{ unfinished");
});

test("a scenario that always traps is tried twice, kept, and can be mended", async ({ page }) => {
  await page.goto(`${linkTo(TOO_BIG)}&tab=json`);
  await expect(page.getByRole("alert")).toContainText("kept but not run", { timeout: 30_000 });
  await settled(page);
  expect(scenarioIn(page.url())).toMatchObject(TOO_BIG);
  await field(page, "Scenario JSON").fill(JSON.stringify({ ...TOO_BIG, duration: "1ms" }));
  await expect(page.locator("#sentence")).not.toBeEmpty();
  await expect(page.getByRole("alert")).toBeHidden();
  expect(traps).toEqual(["unreachable", "unreachable"]);
});

test("an embed that always traps says so, and its neighbour goes on", async ({ page }) => {
  await page.setViewportSize({ width: 1000, height: 2000 });
  await page.goto("blank.html");
  await page.evaluate(
    async (links) => {
      await import("./gil-scope.js");
      document.body.innerHTML = links.map((link) => `<gil-scope link="${link}"></gil-scope>`).join("");
    },
    [linkTo(CONVOY), linkTo({ ...TOO_BIG, threads: [{ ...threads[0], count: 500 }] })],
  );
  const [sound, faulty] = await page.locator("gil-scope").all();
  await expect(faulty.getByRole("alert")).toContainText("kept but not run", { timeout: 30_000 });
  await expectChart(sound);
  await expect(sound.getByRole("alert")).toBeHidden();
});

test("run_scenario throws an error that says so, and the next call works", async ({ page }) => {
  await page.goto("blank.html");
  const [before, fault, after] = await page.evaluate(
    async ([sound, tooBig]) => {
      const { init, run_scenario } = await import("./gilscope.js");
      await init();
      const attempt = (scenario) => {
        try {
          return run_scenario(scenario, { spans: true }).digest;
        } catch (error) {
          return `${error.message} ${error.cause}`;
        }
      };
      return [sound, tooBig, sound].map(attempt);
    },
    [CONVOY, TOO_BIG],
  );
  expect(fault).toMatch(/ran out of memory.*RuntimeError/);
  expect(before).toMatch(/^\w+$/);
  expect(after).toBe(before);
});

for (const [module, which] of ["first", "second"].entries()) {
  test(`after a trap in the ${which} module, a lesson goes on with the edit, and its words follow`, async ({
    page,
  }) => {
    await page.setViewportSize({ width: 1200, height: 500 });
    await open(page, "./#lesson=convoy");
    await expect(button(page, "Copy embed code")).toBeEnabled();
    // Enough to read the edit, and too little to run it.
    await exhaust(page, module, 12);
    await field(page, "Switch interval").fill("20 us");
    await expect(page.getByRole("alert")).toContainText(/ran out of memory.*started afresh/s);
    await settled(page);
    await expect(field(page, "Switch interval")).toHaveValue("20 µs");
    // A trap in the first slice of work is caught, so only a later one reaches the console.
    expect(traps.filter((message) => message !== "unreachable")).toEqual([]);

    await button(page, "Undo my changes").click();
    await settled(page);
    await expect(page.getByRole("alert")).toBeHidden();
    await expect(page.locator(".prose")).toContainText("it answers 198");
    // The screen is shorter than the bench, so its controls are in view only if it knows its own height.
    await page.locator(".challenge").scrollIntoViewIfNeeded();
    await expect(page.locator(".knobs")).toBeInViewport({ ratio: 1 });
  });
}

test("a lesson whose scenario always traps says so, and can go back to its own", async ({ page }) => {
  await page.goto(`${linkTo(TOO_BIG)}&lesson=convoy`);
  await expect(page.getByRole("alert")).toContainText("kept but not run", { timeout: 30_000 });
  await settled(page);
  await button(page, "Undo my changes").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await settled(page);
  await expect(page.locator(".figures")).toContainText("198");
  await expect(page).toHaveURL(/#lesson=convoy$/);
});
