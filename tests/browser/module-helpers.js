import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test as base } from "@playwright/test";
import { buildCli } from "../../tools/cli.js";
import { root } from "../../tools/toolchain.js";

export const convoy = {
  duration: "100ms",
  clients: [{ name: "web" }],
  threads: [
    { name: "server", repeat: "forever", steps: [{ recv: "web" }, { python: "20us" }, { send: "web" }] },
    { name: "cruncher", repeat: "forever", steps: [{ python: "1ms" }] },
  ],
};

export const test = base.extend({
  /** `gilscope run - --json` on a scenario's text. */
  cli: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const program = buildCli([]);
      await use((input) => spawnSync(program, ["run", "-", "--json"], { input, encoding: "utf8" }));
    },
    { scope: "worker", timeout: 600_000 },
  ],

  /** A page with the loaded module's `run_scenario`, and `faultOf` to catch what it throws. */
  modulePage: async ({ page }, use) => {
    await page.goto("blank.html");
    await page.evaluate(async () => {
      const { default: init, run_scenario } = await import("./gilscope.js");
      await init();
      window.run_scenario = run_scenario;
      window.faultOf = (...args) => {
        try {
          run_scenario(...args);
          return "nothing was thrown";
        } catch (error) {
          return error instanceof Error ? error.message : "what was thrown is not an Error";
        }
      };
    });
    await use(page);
  },

  run: ({ modulePage }, use) => use((...args) => modulePage.evaluate((args) => run_scenario(...args), args)),
  faultOf: ({ modulePage }, use) => use((...args) => modulePage.evaluate((args) => faultOf(...args), args)),
});

/** What strict tsc says about `source`, with nothing beside it but a copy of the declarations. */
export function complaintsAbout(source) {
  const folder = test.info().outputPath();
  fs.copyFileSync(path.join(root, "dist/gilscope.d.ts"), path.join(folder, "gilscope.d.ts"));
  fs.writeFileSync(path.join(folder, "use.ts"), source);
  const compilerOptions = { strict: true, noEmit: true, module: "preserve", target: "es2022", types: [] };
  fs.writeFileSync(
    path.join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions, files: ["use.ts"] }),
  );
  const tsc = path.join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
  return status === 0 ? "" : `tsc failed: ${stdout}${stderr}`;
}
