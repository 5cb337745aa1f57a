/** Wasm's sizes are 32 bits wide, and the CLI's tested build checks for overflow, so the two would part. */
import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./module-helpers.js";

const CASES = Number(process.env.WASM_CASES ?? 150);
const PRESETS = "crate/src/scenario/presets";
const TIMES = ["1us", "2147483648ns", "4294967297ns", "70s", "3600s"];
const NUMBERS = {
  seed: [2 ** 32, 2 ** 53 - 1],
  repeat: [2 ** 32 + 1],
  times: [2 ** 32 + 1, 1e12],
  count: [0, 7, 300],
};
const INTERPRETERS = [
  ...["2.7", "3.2", "3.14", "3.14t"].map((python) => ({ python })),
  ...["priority", "inherit", "fifo", "keep-on-instant-io"].map((gil) => ({ gil })),
];

/** An example on any GIL, with about a quarter of its values past what 32 bits hold. */
function extreme(seed, examples) {
  let draws = 0;
  const pick = (list) =>
    list[createHash("sha1").update(`${seed} ${draws++}`).digest().readUInt32LE() % list.length];
  const scenario = JSON.parse(pick(examples), (key, value) => {
    const choices = /^[\d.]+[mun]?s$/.test(value) ? TIMES : NUMBERS[key];
    return choices && pick([true, false, false, false]) ? pick(choices) : value;
  });
  const chosen = {
    seed: pick(NUMBERS.seed) - seed,
    interpreter: pick(INTERPRETERS),
    duration: pick(TIMES.slice(1)),
  };
  return JSON.stringify({ ...scenario, ...chosen, max_events: 10_000 });
}

test("wasm and native code agree on extreme values", async ({ cli, run, faultOf }) => {
  test.setTimeout(CASES * 1000);
  const examples = fs.readdirSync(PRESETS).map((name) => fs.readFileSync(`${PRESETS}/${name}`, "utf8"));
  let ran = 0;
  for (let seed = 0; seed < CASES; seed++) {
    const text = extreme(seed, examples);
    const { status, stdout, stderr } = cli(text);
    if (status === 2) expect(await faultOf(text), text).toBe(stderr.trim());
    else expect(status, `${text}\n${stderr}`).toBe(0);
    if (status === 0) expect(await run(text), text).toEqual(JSON.parse(stdout));
    ran += status === 0;
  }
  expect(ran).toBeGreaterThan(CASES * 0.7);
});
