/** Finds or installs the pinned build tools, and runs commands with them on PATH. */
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

const TRUNK_VERSION = "0.22.1";
export const WASM_TARGET = "wasm32-unknown-unknown";

export const root = path.resolve(import.meta.dirname, "..");
export const toolsDir = path.join(root, ".tools");
/** Where the `#bindings/` and `#types` imports of package.json point. */
export const bindingsDir = path.join(root, "target", "bindings");

process.env.PATH = [
  path.join(toolsDir, "bin"),
  path.join(root, "node_modules", ".bin"),
  process.env.PATH,
].join(path.delimiter);

/**
 * Runs a command in the checkout, and ends this process if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {Record<string, string>} [env]
 */
export function run(command, args, env = {}) {
  const { status, error } = spawnSync(command, args, {
    cwd: root,
    stdio: "inherit",
    env: { ...process.env, ...env },
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * What a command prints, or "" if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : "";
}

/**
 * Runs a program from an npm package. Its shim in node_modules/.bin would need a shell on Windows.
 * @param {string} name
 * @param {string} program
 * @param {string[]} args
 */
export function runPackage(name, program, args) {
  const folder = path.join(root, "node_modules", name);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  run(process.execPath, [path.join(folder, bin[program]), ...args]);
}

/** @param {string[]} args */
export function trunk(args) {
  // Trunk reads NO_COLOR as a flag, and refuses the customary value 1.
  run("trunk", ["--skip-version-check", ...args], process.env.NO_COLOR ? { NO_COLOR: "true" } : {});
}

/**
 * Runs npm's own script with this Node.js: on Windows `npm` is a batch file, which needs a shell.
 * @param {string[]} args
 */
export function npm(args) {
  const script = process.env.npm_execpath;
  if (script) run(process.execPath, [script, ...args]);
  else run("npm", args);
}

export function installPackages() {
  const lock = fs.readFileSync(path.join(root, "package-lock.json"), "utf8");
  const stamp = path.join(root, "node_modules", ".installed-lock.json");
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === lock) return;
  npm(["ci", "--include=dev"]);
  fs.writeFileSync(stamp, lock);
}

function installWasmTarget() {
  const libraries = output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  if (!libraries) {
    console.error("gilscope needs Rust, and rustc is not on PATH. Install it from https://rustup.rs");
    process.exit(1);
  }
  if (fs.existsSync(libraries)) return;
  console.error(`Adding Rust's ${WASM_TARGET} target with rustup.`);
  run("rustup", ["target", "add", WASM_TARGET]);
}

/**
 * Compiles a program into .tools/, unless that very version is on PATH already.
 * @param {{ crate: string, program: string, version: string, optLevel: string }} tool
 */
function installProgram({ crate, program, version, optLevel }) {
  if (output(program, ["--version"]).split(" ")[1] === version) return;
  console.error(`Compiling ${program} ${version} into .tools/. This takes a few minutes, once.`);
  const args = ["install", crate, "--locked", "--version", version, "--bin", program, "--root", toolsDir];
  // Full optimisation costs minutes more than these programs would ever win back.
  run("cargo", args, {
    CARGO_PROFILE_RELEASE_OPT_LEVEL: optLevel,
    CARGO_PROFILE_RELEASE_LTO: "off",
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "16",
  });
}

/** The wasm-bindgen program must match the library exactly. */
function lockedBindgenVersion() {
  const lock = fs.readFileSync(path.join(root, "Cargo.lock"), "utf8");
  const version = lock.match(/name = "wasm-bindgen"\s+version = "(.+)"/)?.[1];
  if (!version) throw new Error("Cargo.lock does not list wasm-bindgen");
  return version;
}

export function installBindgen() {
  const version = lockedBindgenVersion();
  installProgram({ crate: "wasm-bindgen-cli", program: "wasm-bindgen", version, optLevel: "1" });
}

/** Installs whatever building the site needs and this machine lacks. */
export function installBuildTools() {
  installWasmTarget();
  installPackages();
  installProgram({ crate: "trunk", program: "trunk", version: TRUNK_VERSION, optLevel: "0" });
  installBindgen();
}
