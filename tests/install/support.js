import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";

/** An empty folder outside the checkout, which is removed afterwards. */
export function elsewhere() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "gilscope-")));
  after(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** What a command prints. A failure throws, with all that it said. */
export function runIn(cwd, command, args, env = {}) {
  return execFileSync(command, args, {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    env: { ...process.env, ...env },
  });
}
