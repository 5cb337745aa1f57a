import fs from "node:fs";
import { expect } from "@playwright/test";
import { chart, figures, open, settled, test } from "./page-helpers.js";

const folder = new URL("../reference/", import.meta.url);
const caseFiles = fs.readdirSync(folder).filter((file) => file.endsWith("cases.json"));
const allCases = caseFiles.flatMap((file) => JSON.parse(fs.readFileSync(new URL(file, folder))));
const countFigures = (cases) => cases.flatMap(({ measured }) => Object.keys(measured)).length;

/** A case that the model finishes in exactly 100 ms. */
const exact = (name, runs) => ({
  name,
  scenario: { machine: { profile: "textbook" }, threads: [{ name: "a", steps: [{ python: "100ms" }] }] },
  measured: { elapsed_ms: runs },
});

async function openWithKnownCases(page) {
  const [good, bad] = [
    exact("good", [98, 99, 100, 101, 102]),
    exact("<b>bad</b>", [200, 220, 250, 260, 270]),
  ];
  await page.route("**/cases.json", (route) => route.fulfill({ json: [good] }));
  await page.route("**/own-cases.json", (route) => route.fulfill({ json: [bad] }));
  await page.route("**/other-machine-cases.json", (route) => route.fulfill({ json: [] }));
  await open(page, "accuracy.html");
}

/** Where a point was drawn in the last panel, found by its colour. */
const lastBluePoint = (page) =>
  chart(page).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const pixel = new Uint32Array(data.buffer).lastIndexOf(0xffb36f0b);
    return { x: (pixel % canvas.width) / devicePixelRatio, y: pixel / canvas.width / devicePixelRatio };
  });

test("the header leads to every figure, fetched only then and drawn as it comes in", async ({ page }) => {
  test.slow();
  const fetched = [];
  page.on("request", (request) => request.url().endsWith("cases.json") && fetched.push(request.url()));
  await open(page);
  expect(fetched).toEqual([]);
  await page.getByRole("link", { name: "How close to real Python?" }).click();
  await page.waitForFunction(() => {
    const bar = document.querySelector("progress");
    return bar?.value > 0 && bar.value < bar.max && document.querySelector("tbody tr");
  });
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false", { timeout: 120_000 });
  await expect(page.locator("tbody tr")).toHaveCount(countFigures(allCases));
});

test("each set has its own score, and the worst miss is named", async ({ page }) => {
  await openWithKnownCases(page);
  const score = (name) => page.getByRole("region", { name }).getByRole("listitem");
  await expect(score("Reference cases")).toHaveText(["100% in band", "0.0% median error", "None worst miss"]);
  await expect(score("Further cases")).toHaveText(["0.0% in band", "60.0% median error", "2× worst miss"]);
  await expect(score("Worst misses")).toHaveText([/<b>bad<\/b>: time to finish.*2× below its band/s]);
});

test("a click or the keyboard opens a point's scenario, which gives the predicted figure", async ({
  page,
}) => {
  await openWithKnownCases(page);
  await chart(page).click({ position: await lastBluePoint(page) });
  await expect(page.locator("h1")).toHaveText("good");
  await page.goBack();
  await settled(page);
  await chart(page).press("End");
  await expect(page.locator("#point")).toContainText("Predicted 100 ms");
  await chart(page).press("Enter");
  await expect(page.locator("h1")).toHaveText("<b>bad</b>");
  await expect(figures(page).first()).toContainText("100 ms");
});

test("a file that cannot be read is named, and the other is still scored", async ({ page }) => {
  await page.route("**/cases.json", (route) => route.fulfill({ json: [exact("good", [99, 99, 101, 101])] }));
  await page.route("**/own-cases.json", (route) => route.fulfill({ status: 404 }));
  await page.route("**/other-machine-cases.json", (route) => route.fulfill({ json: [] }));
  await open(page, "accuracy.html");
  await expect(page.getByRole("alert")).toContainText("own-cases.json could not be read");
  await expect(page.locator("tbody tr")).toHaveCount(1);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });

  test("nothing overflows, and a tap shows a point before a link opens it", async ({ page }) => {
    await openWithKnownCases(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await chart(page).tap({ position: await lastBluePoint(page) });
    await page.locator("#point").getByRole("link", { name: "good" }).tap();
    await expect(page.locator("h1")).toHaveText("good");
  });
});
