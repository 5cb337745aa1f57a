import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { chart, choose, field, figures, linkTo, open, pixels, settled, test, view } from "./page-helpers.js";

const panel = (page) => page.getByRole("tabpanel");
const causes = (page) => page.getByRole("list", { name: "Causes" }).getByRole("listitem");
const verdict = (page) => page.locator(".verdict");
const narration = (page) => page.locator(".narration");
const button = (page, name) => panel(page).getByRole("button", { name });
const playhead = (page) => page.locator("gil-chart").evaluate((chart) => chart.playhead);
const replayed = (page) => expect(panel(page).locator("[aria-busy]")).toHaveAttribute("aria-busy", "false");
const busy = (name, more) => ({ name, repeat: "forever", steps: [{ python: "1ms" }], ...more });

async function openTab(page, name) {
  await page.getByRole("tab", { name }).click();
  await replayed(page);
}

async function setField(page, name, text) {
  await field(page, name).fill(text);
  await field(page, name).press("Enter");
  await settled(page);
}

test("the page opens on the annotated wait's causes, which add up and follow an edit", async ({ page }) => {
  await open(page);
  await expect(verdict(page)).toHaveText(/^server waited 5\.\d+\sms for the GIL/);
  await expect(causes(page).first()).toHaveText(/5\.0+ ms\s+its own timeout/);
  const digits = (text) => (text.startsWith("<") ? 0 : Number(text.match(/[\d.]+/)[0].replace(".", "")));
  const parts = await causes(page).locator("strong").allInnerTexts();
  expect(parts.map(digits).reduce((sum, part) => sum + part)).toBe(digits(await verdict(page).innerText()));

  await setField(page, "Switch interval", "2 ms");
  await expect(causes(page).first()).toHaveText(/2\.0+ ms\s+its own timeout/);
});

test("a cause is highlighted while it is pointed at or has the focus", async ({ page }) => {
  await open(page);
  const plain = await pixels(page);
  await causes(page).first().hover();
  const lit = await pixels(page);
  expect(lit).not.toBe(plain);
  await page.mouse.move(0, 0);
  expect(await pixels(page)).toBe(plain);
  await causes(page).first().focus();
  expect(await pixels(page)).toBe(lit);
});

test("a chain of waits can be followed, and back, by keyboard", async ({ page }) => {
  const steps = [{ acquire: "a" }, { io: "1ms" }, { release: "a" }];
  const threads = [busy("<i>user", { count: 2, steps }), busy("cruncher", { start: "500us" })];
  await open(page, linkTo({ threads }));
  await page.locator("gil-chart").evaluate((chart) => chart.select(1, 3e6));
  await expect(verdict(page)).toHaveText(/^<i>user 2 waited .* for a lock/);
  await button(page, "Why did <i>user 1 wait?").first().press("Enter");
  await expect(verdict(page)).toHaveText(/^<i>user 1 waited .* for the GIL/);
  await expect(verdict(page)).toBeFocused();
  await button(page, "Back to why <i>user 2 waited").press("Enter");
  await expect(verdict(page)).toHaveText(/^<i>user 2 waited .* for a lock/);
  await expect(button(page, "Back to")).toBeHidden();
});

test("a run with no wait says so", async ({ page }) => {
  await open(page, linkTo({ machine: { profile: "textbook" }, threads: [busy("alone")] }));
  await expect(verdict(page)).toHaveText("No thread ever waits in this run.");
});

test("the buttons under the chart step through a request, and the machine follows", async ({ page }) => {
  await open(page);
  const next = page.locator("gil-chart").getByRole("button", { name: "Next event" });
  await next.click();
  await expect(narration(page)).toHaveText("The timeout of server runs out.");
  await next.click();
  await expect(narration(page)).toHaveText("server asks cruncher to drop the GIL.");
  await expect(panel(page).getByRole("listitem").filter({ hasText: "drop_request = true" })).toContainText(
    "server",
  );
  await expect(panel(page)).toContainText(/Lock\s*held by\s*cruncher\s*Drop request\s*set/);
  await button(page, "Previous event").press("Enter");
  await expect(panel(page)).toContainText(/Drop request\s*not set/);

  const [at, shown] = [await playhead(page), await view(page)];
  await setField(page, "Switch interval", "4 ms");
  await replayed(page);
  expect([await playhead(page), await view(page)]).toEqual([at, shown]);
  await openTab(page, "Why it waited");
  await expect.poll(() => playhead(page)).toBeNull();
});

test("playing moves the playhead until it is paused, or the run ends", async ({ page }) => {
  await open(page);
  await openTab(page, "Step through");
  const start = await playhead(page);
  await panel(page).getByLabel("Speed").selectOption("1 ms a second");
  await chart(page).press("Space");
  await expect.poll(() => playhead(page)).toBeGreaterThan(start);
  await expect(narration(page)).toHaveAttribute("aria-live", "off");
  await button(page, "Pause").click();
  await expect(narration(page)).toHaveAttribute("aria-live", "polite");

  await panel(page).getByLabel("Speed").selectOption("1 s a second");
  await button(page, "Play").click();
  await expect(narration(page)).toContainText("The run ends here.");
  await expect(button(page, "Play")).toBeVisible();
  await panel(page).getByRole("slider").fill("500");
  await expect.poll(() => playhead(page)).toBe(250e6);
});

test("with reduced motion the playhead jumps, and does not glide", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page);
  await openTab(page, "Step through");
  const start = await playhead(page);
  await panel(page).getByLabel("Speed").selectOption("1 ms a second");
  await button(page, "Play").click();
  const moved = (start) => document.querySelector("gil-chart").playhead - start;
  expect(await (await page.waitForFunction(moved, start)).jsonValue()).toBeGreaterThan(0.4e6);
});

test("a race shows the stale value beside the counter", async ({ page }) => {
  await open(page);
  await choose(page, "The GIL does not make code thread-safe");
  await openTab(page, "Step through");
  await expect(async () => {
    await button(page, "Next event").click();
    await expect(panel(page)).toContainText(
      /counter is [\d,]+.*RESUME\s+adder \d\s+loaded [\d,]+, now stale/s,
      {
        timeout: 100,
      },
    );
  }).toPass({ intervals: [0], timeout: 20_000 });
});

test("a thousand threads fit a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await open(page, linkTo({ duration: "50ms", threads: [busy("worker", { count: 1000 })] }));
  for (const name of ["Why it waited", "Figures", "Step through"]) {
    await openTab(page, name);
    expect((await panel(page).boundingBox()).height).toBeLessThan(1500);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await panel(page).getByRole("slider").fill("900");
  await button(page, "Show the lists in full").click();
  await expect.poll(() => panel(page).locator(".chip").count()).toBeGreaterThan(1000);
});

test("the plots agree with the headline, and follow an edit", async ({ page }) => {
  await open(page);
  await openTab(page, "Figures");
  const pictures = () =>
    panel(page)
      .getByRole("img")
      .evaluateAll((all) => all.map((each) => each.toDataURL()));
  const agree = async () =>
    expect(panel(page)).toContainText(
      `web completes ${await figures(page).first().locator("strong").innerText()} `,
    );
  await agree();
  const before = await pictures();
  expect(before).toHaveLength(4);
  await setField(page, "Switch interval", "1 ms");
  await agree();
  expect((await pictures()).filter((picture) => before.includes(picture))).toEqual([]);
  await panel(page).getByText("As a table").first().press("Enter");
  await expect(panel(page).getByRole("rowheader")).toHaveText(["server", "cruncher", "web"]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing wrong with the three tabs in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await open(page);
    for (const example of ["Priority inversion", "The GIL does not make code thread-safe"]) {
      await choose(page, example);
      for (const name of ["Why it waited", "Step through", "Figures"]) {
        await openTab(page, name);
        for (const summary of await panel(page).locator("details:not([open]) summary").elementHandles())
          await summary.click();
        const { violations } = await new AxeBuilder({ page }).include("gil-tabs").analyze();
        expect(violations.map(({ id, nodes }) => [id, nodes[0].html])).toEqual([]);
      }
    }
  });
}
