/** Everything that crate/wasm exports, and the one way to load it. */
import instantiate, { on_trap } from "#bindings/bindings.js";
import wasmFile from "#bindings/gilscope.wasm";
import { reportTrap } from "./traps.ts";

export * from "#bindings/bindings.js";

/** Where to find the wasm file, or its bytes. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<unknown> | undefined;

/** Loads the simulator once. A call after a failure tries again. */
export async function init(source: WasmSource = new URL(wasmFile, import.meta.url)): Promise<void> {
  on_trap(reportTrap);
  loading ??= instantiate({ module_or_path: source });
  try {
    await loading;
  } catch (cause) {
    loading = undefined;
    throw new Error(`gilscope could not load its WebAssembly file: ${cause}`, { cause });
  }
}
