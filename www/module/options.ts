/** Reads `run_scenario`'s second argument. Like a scenario's fields, a misspelt option is an error. */

function fieldsOf(value: unknown, path: string, known: string[]): Record<string, unknown> {
  const expected = `an object with ${known.join(" or ")}`;
  if (typeof value !== "object" || value === null) throw new Error(`${path}: must be ${expected}.`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown) throw new Error(`${path}.${unknown}: is not an option. Use ${known.join(" or ")}.`);
  return value as Record<string, unknown>;
}

function millisAtLeast(least: number, value: unknown, path: string): number {
  if (typeof value === "number" && value >= least) return value;
  throw new Error(`${path}: must be a number of milliseconds, ${least} or more.`);
}

/** The milliseconds whose spans are wanted, if any are. */
export function spanRange(options: unknown): [from: number, to: number] | undefined {
  // `scenarios.map(run_scenario)` passes an index here.
  if (options === undefined || options === null || typeof options === "number") return undefined;
  const { spans = false } = fieldsOf(options, "options", ["spans"]);
  if (typeof spans === "boolean") return spans ? [0, Infinity] : undefined;
  const { from_ms = 0, to_ms = Infinity } = fieldsOf(spans, "options.spans", ["from_ms", "to_ms"]);
  const from = millisAtLeast(0, from_ms, "options.spans.from_ms");
  return [from, millisAtLeast(from, to_ms, "options.spans.to_ms")];
}
