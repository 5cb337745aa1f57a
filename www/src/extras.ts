/** The second wasm module, with all that the first chart does not need. It is fetched when first needed. */
import instantiate, { on_trap } from "#bindings/extras.js";
import wasmFile from "#bindings/extras.wasm";
import { reportTrap } from "../module/traps.ts";

export * from "#bindings/extras.js";

let loading: Promise<unknown> | undefined;

/** A call after a failure tries again. */
export async function loadExtras(): Promise<void> {
  on_trap(reportTrap);
  loading ??= instantiate({ module_or_path: new URL(wasmFile, import.meta.url) });
  try {
    await loading;
  } catch (cause) {
    loading = undefined;
    throw new Error("Part of gilscope could not be fetched. Check the connection, and try again.", { cause });
  }
}
