import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { environment, recentPython } from "../../tools/python-packages.js";
import { output } from "../../tools/toolchain.js";
import { CONVOY, expectChart, expectFitted, test } from "./host-helpers.js";
import { field, linkTo, open, scenarioIn } from "./page-helpers.js";

/** It has what ends a string, a tag, a link or a template in one host or another. */
const TITLE = `"></iframe><script>throw 1</script> {{< x >}} \`a\`_ [b](c) *d* \\ &amp; 线程`;

async function openDialog(page) {
  await open(page, linkTo({ ...CONVOY, title: TITLE }));
  await page.getByRole("button", { name: "Embed" }).click();
}

async function snippet(page, host) {
  await page.getByRole("tab", { name: host }).click();
  return field(page, `${host} code`).inputValue();
}

async function expectEmbedded(page, address) {
  await page.goto(address);
  await page.locator("iframe").scrollIntoViewIfNeeded();
  await expectChart(page.frameLocator("iframe"));
  await expect(page.locator("iframe")).toHaveAttribute("title", TITLE);
  await expectFitted(page);
}

/** Writes a project, and returns a function that runs a command in it. */
function project(files) {
  const folder = test.info().outputPath();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  const env = { ...process.env, PYTHONUTF8: "1" };
  return (program, ...args) =>
    execFileSync(program, args, { cwd: folder, encoding: "utf8", env, stdio: "pipe" });
}

test("the preview and the code follow the author's choices, and history does not", async ({
  page,
  context,
  origin,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await openDialog(page);
  const [preview, dialog] = [page.frameLocator("iframe"), page.getByRole("dialog")];
  await expectChart(preview);
  const before = await page.evaluate(() => [history.length, location.href]);
  await dialog.getByRole("checkbox", { name: "Cores" }).check();
  await dialog.getByRole("checkbox", { name: "Step through" }).check();
  await dialog.getByRole("radio", { name: "Dark" }).check();
  await field(page, "Your own caption").fill("Mon serveur attend.");
  await expectChart(preview, "Mon serveur attend.");
  await expectFitted(page);
  expect(await page.evaluate(() => [history.length, location.href])).toEqual(before);
  expect((await new AxeBuilder({ page }).exclude("iframe").analyze()).violations).toEqual([]);

  await dialog.getByRole("button", { name: "Copy" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const element = await snippet(page, "Element");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Embed" })).toBeFocused();
  for (const [code, scope] of [
    [copied, preview],
    [element, page.locator("gil-scope")],
  ]) {
    await page.goto(await origin({ page: code }));
    await expectChart(scope, "Mon serveur attend.");
    await expect(field(scope, "Cores")).toBeVisible();
    await expect(page.getByRole("link", { name: TITLE })).toBeHidden();
    await expect(scope.getByRole("tab")).toHaveText(["Step through"]);
    await expect(scope.locator("gil-embed")).toHaveCSS("color-scheme", "dark");
  }
});

test("Hugo builds a page from its snippet", async ({ page, origin }) => {
  test.skip(!output("hugo", ["version"]), "There is no hugo on PATH.");
  await openDialog(page);
  const run = project({
    "content/_index.md": `Before\n\n${await snippet(page, "Hugo")}\n`,
    "layouts/shortcodes/gilscope.html": await field(page, "Hugo shortcode").inputValue(),
    "layouts/index.html": '<!doctype html><meta charset="utf-8">{{ .Content }}',
    "hugo.toml": "",
  });
  run("hugo");
  await expectEmbedded(page, await origin({ folder: test.info().outputPath("public") }));
});

test.describe("with Python", () => {
  const base = recentPython();
  test.skip(
    !base && !process.env.GILSCOPE_NEEDS_PYTHON,
    "MkDocs, Sphinx and IPython need Python 3.11 with venv.",
  );
  let python;
  test.beforeAll(() => {
    test.setTimeout(600_000);
    const packages = fs
      .readFileSync(path.join(import.meta.dirname, "requirements.txt"), "utf8")
      .match(/^\w\S+/gm);
    python = environment("hosts", packages, base);
  });

  test("MkDocs builds pages from its snippet and from Markdown's", async ({ page, origin, baseURL }) => {
    await openDialog(page);
    const run = project({
      // Its highlighter would come from another origin.
      "mkdocs.yml": "site_name: Host\ntheme:\n  name: mkdocs\n  highlightjs: false\n",
      "docs/index.md": `# Post\n\n${await snippet(page, "MkDocs")}\n\nAfter\n`,
      "docs/picture.md": await snippet(page, "Markdown"),
    });
    const saved = page.waitForEvent("download");
    await page.getByRole("button", { name: "Save gilscope.png" }).click();
    await (await saved).saveAs(test.info().outputPath("docs", (await saved).suggestedFilename()));
    run(python, "-m", "mkdocs", "build", "--strict");
    const host = await origin({ folder: test.info().outputPath("site") });
    await expectEmbedded(page, host);

    await page.goto(`${host}picture/`);
    await expect(page.locator("a > img")).toHaveJSProperty("naturalWidth", 1600);
    await expect(page.locator("a > img")).toHaveAttribute("alt", TITLE);
    await page.locator("a > img").click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(TITLE);
    expect(page.url().startsWith(`${baseURL}#`)).toBe(true);
  });

  test("Sphinx builds a page from its snippet, and a link for print", async ({ page, origin }) => {
    await openDialog(page);
    const run = project({
      "conf.py": "",
      "index.rst": `Post\n====\n\n${await snippet(page, "Sphinx")}\n\nAfter\n`,
    });
    run(python, "-m", "sphinx", "-W", "-b", "html", ".", "site");
    await expectEmbedded(page, await origin({ folder: test.info().outputPath("site") }));
    run(python, "-m", "sphinx", "-W", "-b", "latex", ".", "print");
    const printed = fs.readFileSync(test.info().outputPath("print/projectnamenotset.tex"), "utf8");
    expect(scenarioIn(printed.replace(/\\|{}/g, "")).title).toBe(TITLE);
  });

  test("IPython shows Jupyter's snippet as a frame", async ({ page, origin }) => {
    await openDialog(page);
    const cell = (await snippet(page, "Jupyter")).replace(/^IFrame.*/m, "print($&._repr_html_())");
    await page.goto(await origin({ page: project({ "cell.py": cell })(python, "cell.py") }));
    await expectChart(page.frameLocator("iframe"));
  });
});

test("the element's snippet is a link to the chart where its script cannot run", async ({ page, origin }) => {
  const withoutCors = await origin({ folder: "dist" });
  await open(page, new URL(linkTo({ ...CONVOY, title: TITLE }), withoutCors).href);
  await page.getByRole("button", { name: "Embed" }).click();
  await page.goto(await origin({ page: await snippet(page, "Element") }));
  await page.getByRole("link", { name: TITLE }).click();
  await expectChart(page);
});
