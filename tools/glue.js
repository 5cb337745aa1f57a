/** Makes wasm-bindgen's JavaScript replace an instance that has trapped, give out its module, and take a later half. www/module/traps.ts listens. */
import fs from "node:fs";

/** A call that throws has left Rust's frames half done, so that instance is never called again. */
const WATCH = `
let trapListener, laterHalf;
export function on_trap(listener) {
  trapListener = listener;
}
export function compiled_module() {
  return wasmModule;
}
export function add_later_half(module) {
  laterHalf = module;
  wasm = watched(wasmInstance.exports);
}
function watched(first) {
  const later = laterHalf && new WebAssembly.Instance(laterHalf, { ...__wbg_get_imports(), first });
  const exports = { ...first, ...later?.exports };
  const instance = __wbg_instance_id;
  const watch = (call) => (...given) => {
    try {
      return call(...given);
    } catch (error) {
      if (instance === __wbg_instance_id) {
        trapListener?.(error);
        __wbg_reset_state();
      }
      throw error;
    }
  };
  return Object.fromEntries(
    Object.entries(exports).map(([name, item]) => [name, typeof item === "function" ? watch(item) : item]),
  );
}
`;

const DECLARATIONS = `export function on_trap(listener: (error: Error) => void): void;
export function compiled_module(): WebAssembly.Module;
export function add_later_half(module: WebAssembly.Module): void;
`;

/** @type {[RegExp, string][]} */
const EDITS = [
  [/\bwasm = (instance\.exports);/g, "wasm = watched($1);"],
  [/\bwasm = (wasmInstance\.exports);/g, "wasm = watched($1);"],
  // Every other method checks this. Here, an old object's address would be freed in the new instance.
  [/^ *free\(\) \{$/gm, "$& if (this.__wbg_inst !== __wbg_instance_id) return;"],
];

/** @param {string} stem The path of the script and of its declarations, without their endings. */
export function surviveTraps(stem) {
  let script = fs.readFileSync(`${stem}.js`, "utf8");
  for (const [pattern, replacement] of EDITS) {
    if (!script.match(pattern))
      throw new Error(`wasm-bindgen's output has no ${pattern}. Update tools/glue.js.`);
    script = script.replace(pattern, replacement);
  }
  fs.writeFileSync(`${stem}.js`, script + WATCH);
  fs.appendFileSync(`${stem}.d.ts`, DECLARATIONS);
}
