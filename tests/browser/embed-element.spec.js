import { expect } from "@playwright/test";
import { CONVOY, expectChart, test } from "./host-helpers.js";
import { field, linkTo, watchMemory } from "./page-helpers.js";

const script = (site) => `<script type="module" src="${site}gil-scope.js"></script>`;
const inline = (attributes = "", scenario = CONVOY) =>
  `<gil-scope ${attributes}><script type="application/json">${JSON.stringify(scenario)}</script></gil-scope>`;

test("inline JSON, a file and a link each draw, under a strict policy", async ({ page, origin, baseURL }) => {
  const policy = `default-src 'none'; script-src ${baseURL} 'wasm-unsafe-eval'; connect-src 'self' ${baseURL}`;
  const others = `<gil-scope src="convoy.json"></gil-scope><gil-scope link="${linkTo(CONVOY)}&panels=why"></gil-scope>`;
  const files = { "/convoy.json": `\ufeff${JSON.stringify(CONVOY)}` };
  const headers = () => ({ "Content-Security-Policy": policy });
  await page.goto(await origin({ page: script(baseURL) + inline() + others, files, headers }));
  for (const element of await page.locator("gil-scope").all()) {
    await element.scrollIntoViewIfNeeded();
    await expectChart(element);
    await expect(element.getByRole("link")).toHaveAttribute("href", new RegExp(`^${baseURL}#s=`));
  }
  await expect(page.getByRole("tab")).toHaveText(["Why it waited"]);
});

test("styles cross neither way, and the layout follows the element's width", async ({
  page,
  origin,
  baseURL,
}) => {
  const loud =
    "<style>* { color: red; font: italic 40px serif; text-transform: uppercase } p { display: none }</style>";
  const body = `${loud}<h1>Post</h1>${inline('style="width: 280px" theme="dark" controls="python cores"')}`;
  await page.goto(await origin({ page: script(baseURL) + body }));
  await expectChart(page.locator("gil-scope"));
  const sentence = page.locator("#sentence");
  for (const [name, value] of [
    ["font-size", "14px"],
    ["font-style", "normal"],
    ["text-transform", "none"],
  ]) {
    await expect(sentence).toHaveCSS(name, value);
  }
  await expect(page.getByRole("heading", { name: "Post" })).toHaveCSS("margin-top", "26.8px");
  expect(await page.locator("gil-scope").evaluate((element) => element.scrollWidth)).toBe(280);

  const picture = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  const dark = await picture();
  await expect(page.locator("gil-embed")).toHaveCSS("background-color", "rgb(24, 29, 38)");
  await page.locator("gil-scope").evaluate((element) => element.setAttribute("theme", "light"));
  await expect(page.locator("gil-embed")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await expect.poll(picture).not.toBe(dark);
});

test("the property sets and reads the scenario, and each run fires one result", async ({
  page,
  origin,
  baseURL,
}) => {
  const early = `<script>
    window.results = [];
    document.addEventListener("result", ({ detail }) => results.push(detail));
    document.querySelector("gil-scope").scenario = ${JSON.stringify(CONVOY)};
  </script>`;
  await page.goto(
    await origin({ page: `<gil-scope controls="cores"></gil-scope>${early}${script(baseURL)}` }),
  );
  const element = page.locator("gil-scope");
  await expectChart(element);
  await field(page, "Cores").fill("1");
  await expect.poll(() => page.evaluate(() => results.length)).toBe(2);
  const [scenario, result, expected] = await element.evaluate(async ({ scenario, result }, site) => {
    const { init, run_scenario } = await import(`${site}gilscope.js`);
    await init();
    return [scenario, result, run_scenario(scenario)];
  }, baseURL);
  expect(scenario.machine).toEqual({ cores: 1 });
  expect([result, await page.evaluate(() => results[1])]).toEqual([expected, expected]);

  await element.evaluate(async (element) => {
    element.remove();
    await new Promise((later) => setTimeout(later));
    document.body.append(element);
  });
  await expect(field(page, "Cores")).toHaveValue("1");
  await element.evaluate((element, scenario) => Object.assign(element, { scenario }), {
    ...CONVOY,
    title: "Next",
  });
  await expect(page.getByRole("heading", { name: "Next", level: 3 })).toBeVisible();
});

test("ten share one module, and each starts when it is scrolled to", async ({ page, origin, baseURL }) => {
  const fetched = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && fetched.push(request.url()));
  await page.goto(
    await origin({ page: `${script(baseURL)}<div style="height: 2000px"></div>${inline().repeat(10)}` }),
  );
  await expect(page.getByText("Loading gilscope")).toHaveCount(10);
  expect(fetched).toEqual([]);
  const elements = await page.locator("gil-scope").all();
  await elements[0].scrollIntoViewIfNeeded();
  await expectChart(elements[0]);
  expect(await page.locator("canvas").count()).toBeLessThan(4);
  for (const element of elements) {
    await element.scrollIntoViewIfNeeded();
    await expectChart(element);
  }
  expect(fetched).toHaveLength(1);
});

test("a fault is named in the element, and fires an error", async ({ page, origin, baseURL }) => {
  const listener =
    '<script>errors = []; addEventListener("error", ({ detail }) => errors.push(detail), true)</script>';
  const body = `${listener}${inline("", { ...CONVOY, durration: "1s" })}<gil-scope src="gone.json"></gil-scope><gil-scope link="convoy"></gil-scope>`;
  const host = await origin({ page: script(baseURL) + body });
  await page.goto(host);
  await expect(page.getByRole("alert")).toContainText([
    /durration/,
    /gone.json could not be fetched.*404/,
    /no "#s="/,
  ]);
  expect(await page.evaluate(() => errors.length)).toBe(3);

  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto(host);
  await expect(page.getByRole("alert").first()).toContainText("could not load its WebAssembly");
});

test("a hundred embeds added and removed leave nothing behind", async ({ page, origin, baseURL }) => {
  test.slow();
  await page.addInitScript(watchMemory);
  await page.goto(await origin({ page: script(baseURL) }));
  const sweep = encodeURIComponent('{"vary": [["machine.cores", "1,2"]], "seeds": 1}');
  const churn = (times) =>
    page.evaluate(
      async ([times, link]) => {
        for (let turn = 0; turn < times; turn += 1) {
          const element = document.createElement("gil-scope");
          element.setAttribute("link", link);
          element.setAttribute("panels", ["why", "step", "figures", "compare", "sweep"][turn % 5]);
          document.body.append(element);
          await new Promise((ran) => element.addEventListener("result", ran));
          while (element.shadowRoot.querySelector("[aria-busy=true]"))
            await new Promise(requestAnimationFrame);
          window.removed = [
            ...(window.removed ?? []),
            new WeakRef(element.shadowRoot.querySelector("gil-chart")),
          ];
          element.remove();
        }
        return wasmBytes();
      },
      [times, `${linkTo(CONVOY)}&compare=3.9&sweep=${sweep}`],
    );
  const warm = await churn(15);
  expect(await page.evaluate(() => memories.length)).toBe(2);
  expect(await churn(100)).toBe(warm);
  await page.requestGC();
  // The browser itself may hold on to the last.
  expect(await page.evaluate(() => removed.filter((chart) => chart.deref()).length)).toBeLessThan(3);
});

test("a full chart and a full comparison take under 60 MB each", async ({ page, origin, baseURL }) => {
  test.slow();
  await page.addInitScript(watchMemory);
  const threads = [{ name: "a", count: 3, repeat: "forever", steps: [{ io: "0ms" }] }];
  const link = `${linkTo({ duration: "3600s", max_events: 6e6, threads })}&compare=3.9`;
  await page.goto(await origin({ page: `${script(baseURL)}<gil-scope link="${link}"></gil-scope>` }));
  await expect(page.locator(".note", { hasText: "The chart had room" })).toBeVisible({ timeout: 100_000 });
  await expect(page.locator("[aria-busy=true]")).toHaveCount(0, { timeout: 100_000 });
  const sizes = await page.evaluate(() => memories.map(({ buffer }) => buffer.byteLength));
  expect(sizes.map((bytes) => bytes < 60e6)).toEqual([true, true]);
});
