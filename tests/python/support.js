import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildCli } from "../../tools/cli.js";

const cli = buildCli([]);
export const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gilscope-test-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

const presetFolder = new URL("../../crate/src/scenario/presets/", import.meta.url);
export const presets = Object.fromEntries(
  fs
    .readdirSync(presetFolder)
    .map((file) => [path.basename(file, ".json"), JSON.parse(fs.readFileSync(new URL(file, presetFolder)))]),
);

export const gilscope = (args, scenario) =>
  spawnSync(cli, args, { input: JSON.stringify(scenario), encoding: "utf8", cwd: folder });

export function succeeded({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  assert.doesNotMatch(stderr, /Traceback|exception/);
  return stdout;
}

export const simulate = (scenario) => JSON.parse(succeeded(gilscope(["run", "-", "--json"], scenario)));

export function writeScript(scenario) {
  const script = path.join(folder, "scenario.py");
  fs.writeFileSync(script, succeeded(gilscope(["python", "-"], scenario)));
  return script;
}

/** A child that outlived the script would keep its output open, and this would time out. */
export const runPython = (python, args, env = {}) =>
  spawnSync(python, args, {
    encoding: "utf8",
    cwd: folder,
    timeout: 50_000,
    env: { ...process.env, ...env },
  });

/** The measured figures and the recording. */
export function runForReal(python, scenario, launcher = []) {
  const result = JSON.parse(succeeded(runPython(python, [...launcher, writeScript(scenario), "--json"])));
  return { ...result, trace: JSON.parse(fs.readFileSync(path.join(folder, "gilscope-recording.json"))) };
}

export const loops = ({ groups }) => Object.fromEntries(groups.map(({ name, loops }) => [name, loops]));

export const threadNames = ({ traceEvents }) =>
  traceEvents.filter(({ name }) => name === "thread_name").map(({ args }) => args.name);

/** What trace viewers need: named spans in whole microseconds, which never overlap within a thread. */
export function assertWellFormed({ traceEvents, otherData }) {
  const reached = new Map();
  for (const { ph, name, cat, tid, ts, dur } of traceEvents.filter(({ ph }) => ph !== "M")) {
    assert.ok(ph === "X" && name && cat && Number.isInteger(ts) && Number.isInteger(dur) && dur > 0);
    assert.ok(ts >= (reached.get(tid) ?? 0) && ts + dur <= otherData.gilscope.recorded_ms * 1000 + 1);
    reached.set(tid, ts + dur);
  }
}
