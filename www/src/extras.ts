/** The second wasm module, with all that the first chart does not need. It is fetched when first needed. */
import instantiate, { on_trap } from "#bindings/extras.js";
import wasmFile from "#bindings/extras.wasm";
import type { Diagnostic } from "#types";
import { isTrap, reportTrap, TRAP_MESSAGE } from "../module/traps.ts";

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

/** What the module threw, or else what went wrong in loading it or reading a file. */
export const faultsIn = (thrown: unknown): Diagnostic[] =>
  typeof thrown === "string"
    ? JSON.parse(thrown)
    : [{ path: "", message: isTrap(thrown) ? TRAP_MESSAGE : (thrown as Error).message, line: null }];
