import type { Excerpt, Report, Scenario } from "#types";
import { init as load, run_for_report, run_for_spans } from "#wasm";
import { toJson } from "./json.ts";
import { spanRange } from "./options.ts";
import { isTrap, TRAP_MESSAGE } from "./traps.ts";

/** Milliseconds of simulated time. The ends default to those of the run. */
export interface TimeRange {
  from_ms?: number;
  to_ms?: number;
}

export interface RunOptions {
  /** Adds `timeline` to the result: all of it, or a range. */
  spans?: boolean | TimeRange;
}

let loaded = false;

/**
 * Loads the simulator. Calling it again is harmless.
 * @param wasm The wasm file's address or bytes, if it cannot be fetched from beside this script.
 */
export async function init(
  wasm?: string | URL | Response | BufferSource | WebAssembly.Module,
): Promise<void> {
  await load(wasm);
  loaded = true;
}

export default init;

/**
 * Runs a scenario to its end, and returns its figures and its timeline.
 * @param config A scenario, or its JSON text.
 * @throws An `Error` with a line for each field at fault.
 */
export function run_scenario(
  config: Scenario | string,
  options: { spans: true | TimeRange },
): Report & { timeline: Excerpt };
/**
 * Runs a scenario to its end, and returns its figures.
 * @param config A scenario, or its JSON text.
 * @throws An `Error` with a line for each field at fault.
 */
export function run_scenario(
  config: Scenario | string,
  options?: RunOptions,
): Report & { timeline?: Excerpt };
export function run_scenario(
  config: Scenario | string,
  options?: RunOptions,
): Report & { timeline?: Excerpt } {
  if (!loaded) throw new Error("gilscope is not loaded yet. Call `await init()` before `run_scenario`.");
  const range = spanRange(options);
  const text = typeof config === "string" ? config : toJson(config);
  try {
    if (!range) return run_for_report(text);
    const [report, timeline] = run_for_spans(text, ...range);
    return { ...report, timeline };
  } catch (cause) {
    if (!isTrap(cause)) throw cause;
    throw new Error(`${TRAP_MESSAGE} It has started afresh, and can run another scenario.`, { cause });
  }
}
