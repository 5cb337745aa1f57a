/** Writes a scenario object as JSON, so that Rust reads it just as the CLI reads a file. */

/** What `value` is, if `JSON.stringify` would drop it or turn it into something else. */
function unwritable(value: unknown): string | undefined {
  switch (typeof value) {
    case "string":
    case "boolean":
      return undefined;
    case "number":
      return Number.isFinite(value) ? undefined : String(value);
    case "undefined":
      return "undefined";
    case "object": {
      // Unlike a look at the prototype, this also knows objects from other frames.
      const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
      return ["Object", "Array", "Null"].includes(kind) ? undefined : `a ${kind}`;
    }
    default:
      return `a ${typeof value}`;
  }
}

/** Throws an `Error` that names each field JSON cannot carry. A field that is `undefined` is left out. */
export function toJson(scenario: unknown): string {
  const faults: string[] = [];
  const paths = new Map<unknown, string>();

  function check(this: Record<string, unknown>, key: string, written: unknown): unknown {
    const parent = paths.get(this);
    const inList = Array.isArray(this);
    if (written === undefined && parent !== undefined && !inList) return undefined;

    const path = inList ? `${parent}[${key}]` : parent ? `${parent}.${key}` : key;
    // `written` has been through any `toJSON`, which makes text of a Date.
    const fault = unwritable(this[key]) ?? unwritable(written);
    if (fault) {
      faults.push(`${path || "The scenario"}: is ${fault}, which JSON cannot carry.`);
      return null;
    }
    paths.set(written, path);
    return written;
  }

  const text = JSON.stringify(scenario, check);
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return text;
}
