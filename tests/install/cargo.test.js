/** Installs the CLI as a user does, but unoptimised and with the libraries that the checkout has already compiled. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildCli } from "../../tools/cli.js";
import { root } from "../../tools/toolchain.js";
import { elsewhere, runIn } from "./support.js";

const target = path.join(root, "target");
/** A packaged crate leaves the workspace's profiles behind. */
const QUICKLY = [
  ...['inherits="dev"', "opt-level=0", "debug=false"].map((setting) => `--config=profile.types.${setting}`),
  ...["--profile=types", `--target-dir=${target}`],
];
/** Between them, these print from each file that the crate includes. */
const COMMANDS = [
  ["run", "convoy", "--json"],
  ["python", "convoy"],
  ["calibration"],
  ["export", "convoy", "-o", "-", "--format", "svg"],
];

const cli = buildCli([]);

function installsAndRuns(...source) {
  const home = elsewhere();
  // Cargo takes a git checkout or a packaged crate for unchanged, and would install the last build of either.
  runIn(root, "cargo", ["clean", "--package=gilscope", "--profile=types"]);
  runIn(home, "cargo", ["install", "--locked", "--root", home, ...QUICKLY, ...source]);
  for (const args of COMMANDS) {
    const printed = runIn(home, path.join(home, "bin/gilscope"), args);
    assert.ok(printed.length > 1000 && printed === runIn(root, cli, args), args.join(" "));
  }
}

test("cargo installs it from a git URL", () => {
  // The files as they are now, committed or not.
  const repository = path.join(target, "install-source.git");
  fs.rmSync(repository, { recursive: true, force: true });
  const git = (...args) =>
    runIn(
      root,
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false", ...args],
      { GIT_DIR: repository, GIT_WORK_TREE: root },
    );
  runIn(root, "git", ["init", "--bare", repository]);
  git("add", "Cargo.toml", "Cargo.lock", "LICENSE", "crate", "tests/model");
  git("commit", "--message", "Snapshot");
  installsAndRuns("--git", pathToFileURL(repository).href);
});

test("cargo installs it from the output of cargo package", () => {
  const folder = elsewhere();
  runIn(root, "cargo", ["package", "--package=gilscope", "--no-verify", "--allow-dirty"]);
  const name = runIn(root, cli, ["--version"]).trim().replace(" ", "-");
  runIn(folder, "tar", ["-xzf", path.join(target, "package", `${name}.crate`)]);
  const crate = path.join(folder, name);
  const [{ targets }] = JSON.parse(
    runIn(crate, "cargo", ["metadata", "--no-deps", "--format-version=1"]),
  ).packages;
  for (const { src_path } of targets)
    assert.ok(src_path.startsWith(crate) && fs.existsSync(src_path), src_path);
  assert.ok(fs.existsSync(path.join(crate, "LICENSE")));
  installsAndRuns("--path", crate);
});
