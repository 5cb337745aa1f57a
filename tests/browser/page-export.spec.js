import { execFileSync } from "node:child_process";
import fs from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { buildCli } from "../../tools/cli.js";
import { chart, linkTo, open, test } from "./page-helpers.js";

const menu = (page) => page.locator("#export");
const openMenu = (page) => page.getByRole("button", { name: "Export" }).click();

async function exported(page, name, options = []) {
  await openMenu(page);
  for (const option of options) await page.getByRole("checkbox", { name: option }).check();
  const button = menu(page).getByRole("button", { name });
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  await expect(menu(page)).toBeHidden();
  return { name: download.suggestedFilename(), bytes: fs.readFileSync(await download.path()) };
}

/** A picture's size, and the colour of its corner. */
const inspect = (page, { bytes }) =>
  page.evaluate(async (base64) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, image.width, image.height);
    const inked = new Uint32Array(data.buffer).filter((pixel) => pixel >>> 24).length / (data.length / 4);
    return { width: image.width, height: image.height, corner: [...data.slice(0, 4)], inked };
  }, bytes.toString("base64"));

test("the page's files are those that the CLI makes from the page's link", async ({ page }) => {
  test.slow();
  const cli = buildCli([]);
  await open(page);
  await page.getByRole("button", { name: "Zoom in" }).click();
  await chart(page).press(".");
  await expect(page).toHaveURL(/select=.*view=/);
  const fromCli = (...options) => String(execFileSync(cli, ["export", page.url(), "-o", "-", ...options]));

  const svg = await exported(page, "SVG");
  const width = String(svg.bytes).match(/width="(\d+)"/)[1];
  expect(svg.name).toBe("the-convoy-effect.svg");
  expect(String(svg.bytes)).toBe(fromCli("--format", "svg", "--width", width));
  for (const [name, options, flags] of [
    ["Figures as CSV", [], ["--format", "figures"]],
    ["Spans as CSV", [], ["--format", "csv", "--view", "all"]],
    ["Chrome trace", ["Only the spans in view"], ["--format", "json"]],
  ]) {
    expect(String((await exported(page, name, options)).bytes), name).toBe(fromCli(...flags));
  }
});

test("a PNG is the SVG at twice its size, on paper or on nothing", async ({ page }) => {
  await open(page);
  const [, width, height] = String((await exported(page, "SVG")).bytes).match(/width="(\d+)" height="(\d+)"/);
  const light = await inspect(page, await exported(page, "PNG"));
  expect(light).toEqual({ width: 2 * width, height: 2 * height, corner: [255, 255, 255, 255], inked: 1 });
  expect((await inspect(page, await exported(page, "PNG", ["Dark"]))).corner).toEqual([24, 29, 38, 255]);
  const clear = await inspect(page, await exported(page, "PNG", ["Transparent"]));
  expect(clear.corner[3]).toBe(0);
  expect(clear.inked).toBeGreaterThan(0.1);
});

test("too many spans are refused in the menu, which fits a phone and passes axe", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const threads = [{ name: "counter", count: 2, repeat: "forever", steps: [{ python: "1ms" }] }];
  await open(page, linkTo({ title: "对战", duration: "4s", interpreter: { python: "2.7" }, threads }));
  await page.getByRole("button", { name: "Export" }).press("Enter");
  await page.getByRole("button", { name: "Chrome trace" }).press("Enter");
  await expect(menu(page).getByRole("alert")).toContainText("at most 1,000,000 spans", { timeout: 30_000 });
  await expect(menu(page)).toBeInViewport({ ratio: 1 });
  expect((await new AxeBuilder({ page }).include("gil-export").analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");
  expect((await exported(page, "Chrome trace", ["Only the spans in view"])).name).toBe("对战-trace.json");
});
