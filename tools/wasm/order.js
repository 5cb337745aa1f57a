/** Puts like functions side by side, because gzip finds a repeat only if it is near. */
import { functionsOf } from "./binaryen.js";

/** Functions are alike if they share runs of this many bytes. */
const RUN = 6;
/** Half of gzip's window, since a nearer repeat also takes fewer bits. */
const NEAR_BYTES = 16_000;
const CODE_SECTION = 10;

/**
 * Each function's code, in order.
 * @param {Uint8Array} bytes
 */
function bodiesIn(bytes) {
  let at = 8;
  /** @returns {number} */
  const number = () => (bytes[at] < 128 ? bytes[at++] : bytes[at++] - 128 + 128 * number());
  const sized = () => {
    const length = number();
    at += length;
    return Buffer.from(bytes.subarray(at - length, at));
  };
  while (bytes[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/**
 * Takes next, each time, the function with the largest share of its runs in what has just been placed.
 * @param {import("binaryen").default.Module} module
 */
export function orderByLikeness(module) {
  const bodies = bodiesIn(module.emitBinary());
  const items = functionsOf(module).map((info, index) => {
    const body = bodies[index];
    const starts = Array.from({ length: body.length - RUN + 1 }, (_, start) => start);
    return {
      info,
      bytes: body.length,
      runs: new Set(starts.map((start) => body.readUIntLE(start, RUN))),
      score: 0,
    };
  });
  /** @type {Map<number, { users: typeof items, nearby: number }>} */
  const runs = new Map();
  for (const item of items)
    for (const run of item.runs)
      (runs.get(run) ?? runs.set(run, { users: [], nearby: 0 }).get(run))?.users.push(item);

  /** @type {(item: typeof items[0], change: 1 | -1) => void} */
  const count = (item, change) => {
    for (const key of item.runs) {
      const run = /** @type {NonNullable<ReturnType<typeof runs.get>>} */ (runs.get(key));
      const wasNear = run.nearby > 0;
      run.nearby += change;
      // A rare run says more about who belongs together.
      if (wasNear !== run.nearby > 0)
        for (const user of run.users) user.score += change / Math.sqrt(run.users.length);
    }
  };
  const share = (/** @type {typeof items[0]} */ item) => item.score / (item.runs.size + 20);
  const [left, near] = [new Set(items), /** @type {typeof items} */ ([])];
  while (left.size) {
    const next = [...left].reduce((best, item) => (share(item) > share(best) ? item : best));
    const { name, params, results, vars, body } = next.info;
    module.removeFunction(name);
    module.addFunction(name, params, results, vars, body);
    left.delete(next);
    near.push(next);
    count(next, 1);
    while (near.length > 1 && near.reduce((sum, { bytes }) => sum + bytes, 0) > NEAR_BYTES)
      count(near.splice(0, 1)[0], -1);
  }
}
