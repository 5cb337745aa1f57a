import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect } from "@playwright/test";
import { buildCli } from "../../tools/cli.js";
import { findPython } from "../../tools/pythons.js";
import { drop, linkTo, open, scenarioIn, settled, test } from "./page-helpers.js";

const python = ["3.14", "3.13", "3.12", "3.11", "3.10", "3.9"].reduce(
  (found, version) => found ?? findPython(version),
  undefined,
);
const name = "<b>sleeper</b> 计数";
const scenario = {
  title: "Recorded",
  duration: "20s",
  threads: [
    { name, repeat: 5, steps: [{ io: "1ms" }] },
    { name: "cruncher", repeat: 40, steps: [{ python: "1ms" }] },
  ],
};

const openTab = (page) => page.getByRole("tab", { name: "Run on real Python" }).click();
const recording = (page) => page.getByRole("region", { name: "Recording" });
const picture = (page) =>
  recording(page)
    .locator("canvas")
    .evaluate((canvas) => canvas.toDataURL());

const print = (args, input) => execFileSync(buildCli([]), args, { input, encoding: "utf8" });

async function downloaded(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return fs.readFileSync(await download.path(), "utf8");
}

test("the page gives the same scripts as the CLI, and fetches nothing for them until asked", async ({
  page,
  context,
}) => {
  test.slow();
  const fetched = [];
  page.on("request", (request) => request.url().includes("/extras-") && fetched.push(request.url()));
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, linkTo(scenario));
  expect(fetched).toEqual([]);
  await openTab(page);
  expect(await downloaded(page, page.getByRole("button", { name: "Download script" }))).toBe(
    print(["python", "-"], JSON.stringify(scenario)),
  );
  await page.getByRole("button", { name: "Copy script" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    print(["python", "-"], JSON.stringify(scenario)),
  );
  expect(await downloaded(page, page.getByRole("button", { name: "calibration script" }))).toBe(
    print(["calibration"]),
  );
});

test("the script follows the scenario, and says when there can be none", async ({ page }) => {
  await open(page, `${linkTo(scenario)}&tab=python`);
  await drop(page, JSON.stringify({ ...scenario, interpreter: { switch_interval: "2ms" } }));
  await expect(page.getByRole("region", { name: "Python script" })).toContainText("CHECK_INTERVAL = 2 * ms");
  await drop(page, JSON.stringify({ ...scenario, interpreter: { gil: "fifo" } }));
  await expect(page.getByRole("tabpanel")).toContainText('CPython never shipped the "fifo" GIL');
});

test("a long script is shown in part, and saved whole", async ({ page }) => {
  test.slow();
  const long = { threads: [{ name: "worker", steps: Array(8000).fill({ io: "1us" }) }] };
  await open(page, `${linkTo(long)}&tab=python`);
  await expect(page.getByRole("region", { name: "Python script" })).toContainText("for the rest.");
  expect(await downloaded(page, page.getByRole("button", { name: "Download script" }))).toBe(
    print(["python", "-"], JSON.stringify(long)),
  );
});

test("a real run's recording brings its scenario, and follows the chart's view", async ({
  page,
}, testInfo) => {
  test.skip(!python, "No Python from 3.9 to 3.14 was found");
  await open(page, `${linkTo(scenario)}&tab=python`);
  const [script, trace] = ["script.py", "trace.json"].map((file) => testInfo.outputPath(file));
  fs.writeFileSync(script, await downloaded(page, page.getByRole("button", { name: "Download script" })));
  execFileSync(python, [script, "--record", trace], { stdio: "pipe" });

  await open(page, "./#tab=python");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("button", { name: "Open a file" }).click(),
  ]);
  await chooser.setFiles(trace);
  await expect(page.locator("h1")).toHaveText("Recorded");
  await expect(
    recording(page)
      .getByRole("row", { name: `${name}: passes` })
      .getByRole("cell"),
  ).toHaveText(["5", "5", "0%"]);
  await settled(page);
  const [above, below] = await Promise.all(
    [page.locator("canvas[data-chart]"), recording(page).locator("canvas")].map((canvas) =>
      canvas.boundingBox(),
    ),
  );
  expect([below.x, below.width, below.y > above.y]).toEqual([above.x, above.width, true]);
  const before = await picture(page);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(() => picture(page)).not.toBe(before);

  await drop(page, fs.readFileSync(trace, "utf8").slice(0, -40));
  await expect(page.getByRole("alert")).toContainText("truncated");
  await expect(recording(page)).toBeVisible();

  await drop(page, JSON.stringify({ machine: { cores: 1 } }));
  await page.getByRole("button", { name: "Go back to the recorded one" }).click();
  await expect.poll(() => scenarioIn(page.url()).machine).toBeUndefined();
  await page.getByRole("button", { name: "Remove" }).click();
  await expect(recording(page)).toBeHidden();
});

test("a recording is drawn without waiting for its simulation", async ({ page }) => {
  const trace = JSON.parse(fs.readFileSync("tests/frozen/1/recording.json", "utf8"));
  const threads = [{ name: "cruncher", count: 2, repeat: "forever", steps: [{ python: "1ms" }] }];
  threads.push({ ...threads[0], name: "server", count: 1 });
  const endless = { duration: "3600s", interpreter: { python: "2.7" }, threads };
  trace.otherData.gilscope.scenario = linkTo(endless).slice("./#".length);
  await open(page);
  await drop(page, JSON.stringify(trace));
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(recording(page)).toContainText("Measured on real Python");
  await expect(recording(page)).toContainText("figures follow");
  const coloured = (canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.some((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 100);
  };
  expect(await recording(page).locator("canvas").evaluate(coloured)).toBe(true);
});

test("a machine that is dropped becomes the scenario's", async ({ page }) => {
  const machine = { cores: 6, costs: { syscall: "90ns" } };
  await open(page, linkTo(scenario));
  await drop(page, JSON.stringify({ machine }));
  await expect.poll(() => scenarioIn(page.url())).toMatchObject({ title: "Recorded", machine });
});

test("a foreign or oversized file gets a message that says which, and changes nothing", async ({ page }) => {
  await open(page, linkTo(scenario));
  for (const [content, words] of [
    ['{"traceEvents": []}', "a trace from another program"],
    [200_000_001, "too large"],
    ["GIF89a", "not JSON"],
  ]) {
    await drop(page, content);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await expect(page.locator("h1")).toHaveText("Recorded");
});
