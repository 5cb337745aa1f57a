/** Makes the files that are served from the first module, as wasm-bindgen wrote it. */
import fs from "node:fs";
import path from "node:path";
import { bindingsDir } from "../toolchain.js";
import { binaryen, read } from "./binaryen.js";
import { orderByLikeness } from "./order.js";
import { silencePanics } from "./panics.js";
import { keepExports, split } from "./split.js";

/** The exports that only `run_scenario` calls. */
const API = /^run_for_/;
/** Those that only the tabs, the exports and recordings call. www/src/on-demand.ts fetches them. */
const LATER =
  /^(waitreplay_|recorded_|readable_time$|playground_(roster|notable_wait|elapsed|scenario_json|stretch)$)/;

/** What scripts import: the whole module, and so nothing to add to it later. */
const WHOLE = { first: "gilscope.wasm", later: "nothing.wasm" };
const HALVES = { first: "chart.wasm", later: "later.wasm" };
const EMPTY_MODULE = "\0asm\x01\0\0\0";

/** @param {string} name */
const inBindings = (name) => path.join(bindingsDir, name);

/** @param {binaryen.Module} module */
function optimise(module) {
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(1);
  // The lowest memory is the far end of the stack.
  binaryen.setLowMemoryUnused(true);
  // Like functions compress best when they are left whole.
  binaryen.setOneCallerInlineMaxSize(0);
  binaryen.addPassToSkip("merge-similar-functions");
  module.runPasses(["flatten", "rereloop"]);
  module.optimize();
  module.runPasses(["strip-producers", "strip-target-features"]);
}

/**
 * @param {string} name
 * @param {binaryen.Module} module
 */
function write(name, module) {
  orderByLikeness(module);
  if (!module.validate()) throw new Error(`${name} is not valid wasm.`);
  fs.writeFileSync(inBindings(name), module.emitBinary());
}

function shrinkAndSplit() {
  // The copies know each other's functions by name.
  binaryen.setDebugInfo(true);
  const whole = read(fs.readFileSync(inBindings(WHOLE.first)));
  silencePanics(whole);
  optimise(whole);
  const optimised = whole.emitBinary();
  const [first, later] = [read(optimised), read(optimised)];
  keepExports(first, (name) => !API.test(name));
  split(first, later, (name) => LATER.test(name));
  binaryen.setDebugInfo(false);
  write(WHOLE.first, whole);
  write(HALVES.first, first);
  write(HALVES.later, later);
}

/**
 * A development build is left as it is.
 * @param {boolean} release
 * @returns {import("esbuild").Plugin[]} What gives a page's bundle the halves in place of the whole.
 */
export function finishFirstModule(release) {
  fs.writeFileSync(inBindings(WHOLE.later), EMPTY_MODULE);
  if (!release) return [];
  shrinkAndSplit();
  /** @param {import("esbuild").PluginBuild} hooks */
  const setup = (hooks) => {
    for (const half of /** @type {const} */ (["first", "later"]))
      hooks.onResolve({ filter: new RegExp(`^#bindings/${WHOLE[half]}$`) }, () => ({
        path: inBindings(HALVES[half]),
      }));
  };
  return [{ name: "wasm-in-halves", setup }];
}
