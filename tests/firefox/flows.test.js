/** The main flows in an ordinary Firefox, which Playwright cannot drive. `$FIREFOX` names one that is not on PATH. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import puppeteer from "puppeteer-core";
import which from "which";
import { buildCli } from "../../tools/cli.js";
import { serve } from "../../tools/serve.js";

const NAMES = ["firefox", "firefox-esr"];
const executablePath =
  process.env.FIREFOX || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);

describe("Firefox", { skip: !executablePath && "no firefox or firefox-esr is on PATH" }, () => {
  let [site, browser, page, faults] = [];

  before(async () => {
    site = await serve();
    browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 120_000 });
  });
  after(async () => {
    site?.close();
    await browser?.close();
  });
  beforeEach(async () => {
    [page, faults] = [await browser.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.setViewport({ width: 1400, height: 1000 });
    await page.goto(site.url);
    await shows("#sentence", "waiting for the GIL");
  });
  afterEach(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });

  const shows = (selector, words) =>
    page.waitForFunction(
      (at, words) => document.querySelector(at)?.textContent.includes(words),
      {},
      selector,
      words,
    );
  const press = (words) => page.locator(`::-p-xpath(//button[normalize-space()="${words}"])`).click();
  const textOf = (selector) => page.$eval(selector, (part) => part.textContent);
  const charted = () =>
    page.waitForFunction(() => {
      const root = document.querySelector("gil-scope")?.shadowRoot ?? document;
      const canvas = root.querySelector("canvas[data-chart]");
      const { data } = canvas?.getContext("2d").getImageData(0, 0, canvas.width, canvas.height) ?? {};
      return data?.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 100).length > 1000;
    });

  test("the first chart is drawn, zooms, and explains a wait", async () => {
    await charted();
    await shows("gil-why .causes", "cruncher");
    await page.focus("canvas[data-chart]");
    await page.keyboard.press("w");
    await page.keyboard.press(".");
    await page.waitForFunction(() => /select=.*view=/.test(location.hash));
    await page.screenshot({ path: "target/firefox.png" });
  });

  test("an edit runs again, and its link brings it back", async () => {
    const [link, before] = [page.url(), await textOf(".figures")];
    await press("JSON");
    const json = await page.$eval("gil-json textarea", (area) => area.value);
    await page.$eval(
      "gil-json textarea",
      (area, value) => Object.assign(area, { value }).dispatchEvent(new Event("input")),
      json.replace(/"title": "[^"]*"/, '"title": "Mine", "seed": 5'),
    );
    await shows("h1", "Mine");
    await page.waitForFunction((link) => location.href.split("&")[0] !== link.split("&")[0], {}, link);
    await page.type("gil-json textarea", "?");
    await page.reload();
    await shows("h1", "Mine");
    await shows("#json-faults", "Not valid JSON");
    await page.waitForSelector("main[aria-busy=false]");
    assert.notEqual(await textOf(".figures"), before);
  });

  test("an example opens in the forms", async () => {
    await press("Examples");
    await press("The GIL battle");
    await shows("h1", "The GIL battle");
    await press("Edit scenario");
    await shows("gil-form", "Add a thread");
  });

  test("a comparison, and a sweep on workers", async () => {
    await press("Compare 2.7, 3.14 and 3.14t");
    await shows(".compare-table", "3.14t");
    await press("Sweep");
    await shows("gil-sweep [role=status]", "Choose a point");
  });

  test("both kinds of embed draw", async () => {
    const link = await page.evaluate(() => location.hash);
    await page.goto(`${site.url}embed.html${link}`);
    await charted();
    await page.goto(`${site.url}blank.html`);
    await page.evaluate(
      `import("./gil-scope.js").then(() => { document.body.innerHTML = '<gil-scope link="${link}">' })`,
    );
    await charted();
  });

  test("run_scenario gives the CLI's result", async () => {
    const file = "crate/src/scenario/presets/battle.json";
    const text = JSON.stringify(fs.readFileSync(file, "utf8"));
    const result = await page.evaluate(
      `import("./gilscope.js").then(async ({ init, run_scenario }) => (await init(), JSON.stringify(run_scenario(${text}))))`,
    );
    assert.deepEqual(JSON.parse(result), JSON.parse(execFileSync(buildCli([]), ["run", file, "--json"])));
  });
});
