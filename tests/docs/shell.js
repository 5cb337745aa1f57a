/** Types the manual's commands into a real shell, in a folder that has the files which they name. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { buildCli } from "../../tools/cli.js";
import { findPython } from "../../tools/pythons.js";
import { root } from "../../tools/toolchain.js";
import { test as base } from "../browser/host-helpers.js";
import { examplesIn } from "./manual.js";

/** The reader's `scenario.json`. */
export const [SCENARIO] = examplesIn("docs/scenario.md", "json");

/** What each way to begin a command stands for here. */
const PROGRAMS = {
  gilscope: ({ cli }) => `"${cli}"`,
  "cargo run --release --": ({ cli }) => `"${cli}"`,
  python: () => `"${python()}"`,
  // One real run of each scenario, and not seven, keeps this quick.
  "npm run measure --": ({ cli }) =>
    python() && `"${process.execPath}" "${path.join(root, "tools/measure.js")}" --cli "${cli}" --runs 1`,
};

function python() {
  const found = findPython("3.14");
  base.skip(!found, "no CPython 3.14 was found");
  return found;
}

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  cli: [({}, use) => use(buildCli([])), { scope: "worker", timeout: 600_000 }],

  /** Runs a command, which must succeed and print or save something. Returns what it printed. */
  shell: async ({ cli }, use, info) => {
    const cwd = info.outputPath();
    fs.writeFileSync(path.join(cwd, "scenario.json"), SCENARIO);
    fs.cpSync(path.join(root, "tests/reference"), path.join(cwd, "tests/reference"), { recursive: true });
    await use((command, input) => {
      const start = Object.keys(PROGRAMS).find((program) => command.startsWith(`${program} `));
      expect(start, `nothing runs "${command}"`).toBeDefined();
      const line = PROGRAMS[start]({ cli }) + command.slice(start.length);
      const { status, stdout, stderr } = spawnSync(line, { cwd, input, shell: true, encoding: "utf8" });
      expect(status, `${command}\n${stderr}`).toBe(0);
      const [, saved] = command.match(/ (?:-o|>|--cases) (\S+)/) ?? [];
      expect(saved ? fs.readFileSync(path.join(cwd, saved), "utf8") : stdout + stderr, command).not.toBe("");
      return stdout;
    });
  },
});
