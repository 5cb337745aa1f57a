import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { CONVOY, expectChart, expectFitted, test } from "./host-helpers.js";
import { field, linkTo, scenarioIn } from "./page-helpers.js";

const embed = (site, options = "", scenario = CONVOY) =>
  `${site}embed.html${linkTo(scenario).slice(2)}${options}`;
const iframe = (source, attributes = "") =>
  `<iframe title="Chart" src="${source}" width="700" height="200" ${attributes}></iframe>`;

for (const [kind, attributes] of [
  ["plain", ""],
  ["sandboxed", 'sandbox="allow-scripts"'],
]) {
  test(`a ${kind} frame draws, fits itself, and carries an edit to the page`, async ({
    page,
    origin,
    baseURL,
  }) => {
    const frame = iframe(embed(baseURL, "&controls=switch_interval&theme=light"), attributes);
    const script = `<script src="${baseURL}gil-frame.js"></script>`;
    const policy = `default-src 'none'; frame-src ${baseURL}; script-src ${baseURL}`;
    await page.goto(
      await origin({ page: frame + script, headers: () => ({ "Content-Security-Policy": policy }) }),
    );
    const inside = page.frameLocator("iframe");
    await expectChart(inside);
    await expectFitted(page);
    const entries = await page.evaluate(() => history.length);

    await field(inside, "Switch interval").fill("1ms");
    await inside.getByRole("button", { name: "Zoom in" }).click();
    const link = inside.getByRole("link", { name: "Open in gilscope" });
    await expect(link).toHaveAttribute("href", /&view=/);
    const address = await link.getAttribute("href");
    expect(address.startsWith(`${baseURL}#s=`) && !/controls|theme/.test(address)).toBe(true);
    expect(scenarioIn(address).interpreter).toEqual({ switch_interval: "1ms" });
    expect(await page.evaluate(() => history.length)).toBe(entries);

    await inside.getByRole("button", { name: "Table" }).click();
    await expect(inside.getByRole("table")).toBeVisible();
    await expectFitted(page);
    await inside.getByRole("button", { name: "Undo my changes" }).click();
    await expect(field(inside, "Switch interval")).toHaveValue("5 ms");
  });
}

test("a link's comparison and sweep run in a sandboxed frame", async ({ page, origin, baseURL }) => {
  const sweep = encodeURIComponent('{"vary": [["machine.cores", "1,2"]], "seeds": 1}');
  const frame = iframe(embed(baseURL, `&compare=2.7,3.14t&sweep=${sweep}`), 'sandbox="allow-scripts"');
  await page.goto(await origin({ page: `${frame}<script src="${baseURL}gil-frame.js"></script>` }));
  const inside = page.frameLocator("iframe");
  await expect(inside.getByRole("row", { name: "Python" }).getByRole("cell")).toHaveText(
    ["2.7", "3.14t", "3.14"],
    { timeout: 30_000 },
  );
  await expect(inside.getByText("Choose a point")).toBeVisible({ timeout: 30_000 });
  await inside.getByRole("button", { name: "Open run A" }).click();
  const link = inside.getByRole("link", { name: "Open in gilscope" });
  await expect
    .poll(async () => scenarioIn(await link.getAttribute("href")).interpreter)
    .toEqual({ python: "2.7" });
  await expect(link).toHaveAttribute("href", /&compare=.*&sweep=/);
});

test("the height arrives in the message that Canvas LMS listens for", async ({ page, origin, baseURL }) => {
  const listener = "<script>onmessage = ({ data }) => { window.heard = data; }</script>";
  await page.goto(await origin({ page: listener + iframe(embed(baseURL)) }));
  await expectChart(page.frameLocator("iframe"));
  const height = await page
    .frameLocator("iframe")
    .locator("gil-embed")
    .evaluate((card) => card.offsetHeight);
  await expect
    .poll(() => page.evaluate(() => window.heard))
    .toEqual({ subject: "lti.frameResize", height: expect.closeTo(height, -0.5) });
});

test("a frame takes neither the focus nor the wheel", async ({ page, origin, baseURL }) => {
  const frame = iframe(embed(baseURL, "&panels=step,why&controls=python"));
  const script = `<script src="${baseURL}gil-frame.js"></script>`;
  await page.goto(
    await origin({ page: `<input autofocus>${frame}${script}<div style="height: 3000px"></div>` }),
  );
  await expectChart(page.frameLocator("iframe"));
  await expectFitted(page);
  await expect(page.locator("input")).toBeFocused();
  expect(await page.evaluate(() => scrollY)).toBe(0);
  await page.frameLocator("iframe").locator("canvas[data-chart]").hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(150);
});

test("wasm that is served under the wrong type still loads", async ({ page, origin }) => {
  const headers = (path) => (path.endsWith(".wasm") ? { "Content-Type": "application/octet-stream" } : {});
  const site = await origin({ folder: "dist", headers });
  const wasm = page.waitForResponse(/\.wasm$/);
  await page.goto(await origin({ page: iframe(embed(site)) }));
  expect((await wasm).headers()["content-type"]).toBe("application/octet-stream");
  await expectChart(page.frameLocator("iframe"));
});

test("a frame says so when its wasm, its script or its link is no good", async ({
  page,
  origin,
  baseURL,
}) => {
  const inside = page.frameLocator("iframe");
  await page.goto(await origin({ page: iframe(embed(baseURL).slice(0, -9)) }));
  await expect(inside.getByRole("alert")).toContainText("cut off");
  await expect(inside.locator("canvas")).toHaveCount(0);

  const withoutCors = await origin({ folder: "dist" });
  await page.goto(await origin({ page: iframe(embed(withoutCors), 'sandbox="allow-scripts"') }));
  await expect(inside.getByText("Access-Control-Allow-Origin")).toBeVisible();

  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(await origin({ page: iframe(embed(baseURL)) }));
  await expect(inside.getByRole("alert")).toContainText("could not load its WebAssembly");
});

test("only what the author picked is shown, in the author's words", async ({ page, baseURL }) => {
  const notes = [{ thread: "server", at: "50ms", text: "<i>等待</i>" }];
  await page.goto(embed(baseURL, "", { ...CONVOY, caption: "<b>الخادم</b> ينتظر", notes }));
  await expectChart(page, "<b>الخادم</b> ينتظر");
  await expect(page.locator("#chart-description")).toContainText("Note at 50 ms: <i>等待</i>");
  await expect(
    page.getByRole("tab").or(page.getByRole("textbox")).or(page.locator(".transport")),
  ).toHaveCount(0);

  await page.goto(embed(baseURL, "&controls=python,switch_interval&panels=step,figures"));
  await expect(page.getByRole("tab")).toHaveText(["Step through", "Figures"]);
  await expect(page.getByRole("list", { name: "Figures" })).toBeHidden();
  await page.getByRole("radio", { name: "2.7" }).check();
  await expect(page.getByRole("textbox")).toHaveAccessibleName("Check interval");
});

for (const [theme, system] of [
  ["dark", "light"],
  ["light", "dark"],
]) {
  test(`the ${theme} theme can be forced, fits 280 px and passes axe`, async ({ page, baseURL }) => {
    const options = "&controls=python,switch_interval,profile&panels=headline,step,figures";
    const look = async (colorScheme, forced) => {
      await page.emulateMedia({ colorScheme });
      await page.goto("about:blank");
      await page.goto(embed(baseURL, options + forced));
      await expectChart(page);
      await expect(page.locator(".narration")).toBeVisible();
      await page.evaluate(
        () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
      );
      return page
        .locator("canvas[data-chart]")
        .evaluate((canvas) => [canvas.toDataURL(), getComputedStyle(canvas).color]);
    };
    await page.setViewportSize({ width: 280, height: 700 });
    expect(await look(theme, "")).toEqual(await look(system, `&theme=${theme}`));
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(280);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  });
}
