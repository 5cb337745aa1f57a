import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { chart, field, linkTo, open, pixels, scenarioIn, settled, test, view } from "./page-helpers.js";

const title = (page) => page.getByRole("heading", { level: 1 });
const phrase = (page, name) => page.getByRole("button", { name, exact: true });
const prose = (page) => page.locator(".prose");
const SHOWN = { useInnerText: true };

/** The second module has read the lesson, so its phrases can point. */
async function openLesson(page, fragment) {
  await open(page, `./#lesson=${fragment}`);
  await expect(page.locator("gil-copy[disabled]")).toHaveCount(0);
}

async function expectNoViolations(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  expect.soft(found, page.url()).toEqual([]);
}

test("the header leads to the index, and Next through every lesson, each with its controls and challenge", async ({
  page,
}) => {
  test.slow();
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await open(page);
  expect(fetched.filter((url) => url.includes("lessons/"))).toEqual([]);
  await page.getByRole("link", { name: "Lessons" }).click();
  await expect(title(page)).toHaveText("A short course on the GIL");
  const questions = await page.getByRole("heading", { level: 2 }).allInnerTexts();
  expect(questions).toHaveLength(14);
  const thumbnails = page.locator("picture img");
  await expect
    .poll(() => thumbnails.evaluateAll((all) => all.filter((img) => img.naturalWidth).length))
    .toBe(14);

  await page.getByRole("link", { name: "Start the first lesson" }).click();
  for (const question of questions) {
    await expect(title(page)).toHaveText(question.replace(/^\d+ /, ""));
    await settled(page);
    expect([3, 4]).toContain(await page.locator(".knobs .control").count());
    await expect(page.locator(".instead, [data-figure]:empty")).toHaveCount(0);
    await page.locator(".challenge input").first().check();
    await phrase(page, "Try it").click();
    await expect(page.locator(".challenge .right")).toHaveCount(1);
    await page.locator("a[rel=next]").click();
  }
  await expect(title(page)).toHaveText("The convoy effect");
});

test("figures follow an edit, and untrue text steps aside for the findings", async ({ page }) => {
  await openLesson(page, "ownership");
  await expect(prose(page)).toContainText(/So 2 threads take 64\.\d+\sms/, SHOWN);
  await field(page, "Busy threads").fill("4");
  await expect(prose(page)).toContainText("So 4 threads take", SHOWN);

  await page.getByRole("radio", { name: "3.14t" }).check();
  await expect(prose(page)).not.toContainText("threads take", SHOWN);
  await expect(prose(page)).toContainText("CPython has a rule", SHOWN);
  await expect(page.locator(".instead #sentence")).toContainText("worker");

  await expect(page).toHaveURL(/#s=1\..*&lesson=ownership/);
  await expect.poll(() => scenarioIn(page.url()).interpreter?.python).toBe("3.14t");
  await page.reload();
  await phrase(page, "Go back to the lesson's run").click();
  await expect(prose(page)).toContainText("So 2 threads take", SHOWN);
  await expect(page).toHaveURL(/#lesson=ownership$/);
});

test("a phrase outlines its spans, moves to them, or changes the run, from the keyboard too", async ({
  page,
}) => {
  await openLesson(page, "priority-inversion");
  const plain = await pixels(page);
  await phrase(page, "holding the GIL with nowhere to run").hover();
  expect(await pixels(page)).not.toBe(plain);
  await title(page).hover();
  expect(await pixels(page)).toBe(plain);

  const old = phrase(page, "Try 2.7 with a core for each thread");
  await old.press("Enter");
  await expect(page.getByRole("radio", { name: "2.7" })).toBeChecked();
  await expect(page.locator(".instead")).toBeVisible();
  await expect(old).toBeFocused();

  await page.goto("./#lesson=unfair&view=0-2000000");
  await expect(title(page)).toContainText("the thread that asked");
  await phrase(page, "longest wait").click();
  await expect.poll(async () => (await view(page)).length).toBeGreaterThan(100);
});

test("a term explains itself, and leads to the glossary", async ({ page }) => {
  await openLesson(page, "ownership");
  await phrase(page, "core").press("Enter");
  const meaning = page.getByRole("dialog", { name: "Core" });
  await expect(meaning).toContainText("runs one thread at a time");
  const glossary = await meaning.getByRole("link").getAttribute("href");
  await page.keyboard.press("Escape");
  await expect(meaning).toHaveCount(0);
  await expect(phrase(page, "core")).toBeFocused();
  await page.goto(glossary);
  await expect(page.locator(":target dt")).toHaveText("Core");
});

test("the simulator marks a prediction, also when the reader sets the controls", async ({ page }) => {
  await openLesson(page, "io");
  await expect(phrase(page, "Try it")).toBeDisabled();
  await page.getByRole("radio", { name: "About twice as long" }).check();
  await expect(page.locator(".outcome")).toBeEmpty();
  await field(page, "Cores").fill("1");
  await expect(page.locator(".outcome")).toContainText(/Not this time.*They take 45/s);
  await expect(page.locator(".challenge .right")).toContainText("About as long as on two cores");

  await page.getByLabel("Threads", { exact: true }).selectOption("1");
  await expect(prose(page)).not.toContainText("the eight pages take", SHOWN);
  await expect(page.locator(".outcome")).toContainText("They take 45");
});

test("a clicker drives a presentation from one lesson into the next", async ({ page }) => {
  await openLesson(page, "ownership");
  await phrase(page, "Present").click();
  const slide = page.locator("[data-slide]:visible");
  const forward = async (times) => {
    for (let press = 0; press < times; press++) await page.keyboard.press("PageDown");
  };
  await expect(slide).toContainText("def count");
  await forward(3);
  await expect(slide.locator(".lit")).toHaveText("holds the GIL and runs");
  expect(await slide.evaluate((text) => Number.parseFloat(getComputedStyle(text).fontSize))).toBeGreaterThan(
    20,
  );
  await page.keyboard.press("b");
  await expect(page.locator(".blank")).toBeVisible();
  await forward(7);
  await expect(slide.locator(".right")).toContainText("About as long as before");
  await forward(1);
  await expect(field(page, "Cores")).toHaveValue("2");
  await forward(1);
  await expect(title(page)).toContainText("help with I/O");
  await settled(page);
  await page.keyboard.press("PageUp");
  await expect(slide).toContainText("ProcessPoolExecutor");
  await settled(page);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/#lesson=ownership$/);
});

test("a lesson opens in a frame and in the element", async ({ page }) => {
  await page.goto("embed.html#lesson=convoy&theme=dark");
  await expect(prose(page)).toContainText(/Alone, this server answers [\d,]+/, SHOWN);
  await expect(page.getByRole("link", { name: "Open in gilscope" })).toHaveAttribute(
    "href",
    /\/#lesson=convoy$/,
  );

  await page.goto("blank.html");
  await page.evaluate(async () => {
    document.body.innerHTML = '<gil-scope lesson="native"></gil-scope>';
    await import("./gil-scope.js");
  });
  await phrase(page, "Switch to hashlib.sha256").click();
  await expect(page.getByLabel("The call")).toHaveValue("hashlib.sha256");
  const top = () => page.locator("gil-scope").evaluate((scope) => scope.result.findings[0].kind);
  await expect.poll(top).toBe("healthy");
});

test("a link that a chat has mangled still opens, and an unknown lesson says so", async ({ page }) => {
  for (const fragment of ["lesson=new-gil).", "lesson%3Dnew-gil"]) {
    await page.goto("blank.html");
    await page.goto(`./#${fragment}`);
    await expect(title(page)).toHaveText("What changed in 3.2?");
  }
  await page.goto("./#lesson=nonesuch");
  await expect(page.getByRole("alert")).toContainText('There is no lesson named "nonesuch"');
});

test("Playground takes the lesson's scenario, and Back returns", async ({ page }) => {
  await openLesson(page, "battle");
  await page.getByRole("link", { name: "Playground" }).click();
  await expect(page.getByRole("tab", { name: "JSON" })).toBeVisible();
  await expect(title(page)).toContainText("a second core");
  await page.goBack();
  await expect(prose(page)).toContainText("Beazley");
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("a lesson's static page has its text, its figures and its chart", async ({ page }) => {
    await page.goto("lessons/battle.html");
    await expect(page.getByRole("row").nth(2)).toHaveText(/15\.4\ss\s+15\.\d\ss/);
    await expect(page.getByRole("img", { name: /waiting for the GIL/ })).toBeVisible();
    await expect(page.locator("main")).not.toContainText("{{");
  });
});

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 360],
]) {
  test.describe(`${colorScheme}, ${width} px wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 740 }, reducedMotion: "reduce" });

    test("axe finds nothing in the course, and nothing is too wide", async ({ page }) => {
      test.slow();
      const check = async () => {
        await expectNoViolations(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      };
      await openLesson(page, "races");
      await page.locator(".challenge input").last().check();
      await phrase(page, "Try it").click();
      await expect(page.locator(".wrong")).toBeVisible();
      await page.locator("summary").click();
      await phrase(page, "lock").click();
      await check();
      await page.goto("blank.html");
      await open(page, "./#lesson=convoy&present=3");
      await check();
      for (const name of ["index", "glossary", "native"]) {
        await page.goto(`lessons/${name}.html`);
        await check();
      }
    });
  });
}

test("on a phone, a phrase brings the chart into view, and a button leads back", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await openLesson(page, "ownership");
  const asks = phrase(page, "asks for the GIL");
  await asks.evaluate((element) => element.scrollIntoView());
  await asks.click();
  await expect(chart(page)).toBeInViewport({ ratio: 0.95 });
  await phrase(page, "Back to the text").click();
  await expect(asks).toBeInViewport();
});

test("Stop ends all of a lesson's work on a long run", async ({ page }) => {
  const threads = [{ name: "busy", count: 2, repeat: "forever", steps: [{ python: "1ms" }] }];
  await page.goto(`${linkTo({ duration: "3600s", interpreter: { python: "2.7" }, threads })}&lesson=convoy`);
  await phrase(page, "Stop").click();
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false");
  await page.waitForLoadState("networkidle");
  // Each slice of work asks for the next with a message.
  const slices = await page.evaluate(async () => {
    let count = 0;
    MessagePort.prototype.postMessage = () => count++;
    await new Promise((done) => setTimeout(done, 500));
    return count;
  });
  expect(slices).toBe(0);
});
