/** Installs the package's tarball in a new project, and uses it from Node.js, TypeScript and Vite. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { executablePath } from "../../tools/browser.js";
import { buildCli } from "../../tools/cli.js";
import { pack } from "../../tools/package.js";
import { npm, root } from "../../tools/toolchain.js";
import { examplesIn, printedBy } from "../docs/manual.js";
import { elsewhere, runIn } from "./support.js";

const VITE = process.env.VITE_VERSION ?? "8.4.6";

const convoy = fs.readFileSync(path.join(root, "crate/src/scenario/presets/convoy.json"), "utf8");
const { digest } = JSON.parse(runIn(root, buildCli([]), ["run", "convoy", "--json"]));
const [[readme], [manual]] = ["www/module/README.md", "docs/installing.md"].map((page) =>
  examplesIn(page, "js"),
);
const project = elsewhere();
const files = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json": JSON.stringify({
    compilerOptions: { strict: true, noEmit: true, module: "nodenext", types: [] },
    files: ["main.ts"],
  }),
  "node.js": `import init, { run_scenario } from "gilscope";
    await init();
    console.log(run_scenario(${convoy}).digest);`,
  "readme.js": readme,
  "manual.js": manual,
  "index.html": `<!doctype html><gil-scope panels="sweep"></gil-scope>
    <script type="module" src="/main.ts"></script><script type="module" src="/manual.js"></script>`,
  "main.ts": `import init, { run_scenario, type Scenario } from "gilscope";
    import "gilscope/element";
    const scenario: Scenario = ${convoy};
    const element = document.querySelector("gil-scope")!;
    element.scenario = scenario;
    element.addEventListener("result", async () => {
      await init();
      document.title = run_scenario(scenario).digest + " " + element.result?.digest;
    });
    // @ts-expect-error: this would pass if the element's types were lost.
    element.result?.digets;`,
};
for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(project, name), text);
npm(["install", "--silent", "--no-audit", "--prefix", project, await pack(), `vite@${VITE}`]);
const vite = await import(pathToFileURL(path.join(project, "node_modules/vite/dist/node/index.js")));
const config = {
  root: project,
  logLevel: "warn",
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
};

async function showsTheChart(context, server) {
  const browser = await chromium.launch({ executablePath });
  context.after(() => browser.close().then(() => server.close()));
  const page = await browser.newPage();
  const printed = page.waitForEvent("console", (message) => message.type() === "log");
  await page.goto(server.resolvedUrls.local[0]);
  assert.match((await printed).text(), printedBy(manual));
  await page.waitForFunction(() => document.title);
  assert.equal(await page.title(), `${digest} ${digest}`);
  assert.ok(await page.locator("canvas[data-chart]").isVisible());
  // The sweep's plot needs the second wasm file.
  await page.locator("gil-sweep canvas").first().waitFor();
  assert.equal(await page.getByRole("link").count(), 0, "there is no full page to link to");
}

test("it runs in Node.js, as does its README", () => {
  assert.equal(runIn(project, process.execPath, ["node.js"]).trim(), digest);
  assert.match(runIn(project, process.execPath, ["readme.js"]), /sleeper.*GIL/);
});

test("its types pass strict tsc", () => {
  runIn(project, process.execPath, [path.join(root, "node_modules/typescript/bin/tsc")]);
});

test("it runs on Vite's development server", async (context) => {
  await showsTheChart(context, await (await vite.createServer(config)).listen());
});

test("it runs in a page that Vite built, with the wasm in files", async (context) => {
  // The development server leaves its own mode behind.
  process.env.NODE_ENV = "production";
  await vite.build(config);
  assert.equal(
    fs.readdirSync(path.join(project, "dist/assets")).filter((name) => name.endsWith(".wasm")).length,
    2,
  );
  await showsTheChart(context, await vite.preview(config));
});
