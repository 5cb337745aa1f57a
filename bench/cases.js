/** What the benchmark runs. A variation changes the same thing in gilscope and in the baseline. */
import fs from "node:fs";

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {"convoy" | "battle"} model the function in simpy_gil.py
 * @property {Record<string, number>} constants what to replace there
 * @property {string} scenario JSON text
 */

/**
 * @param {Case["model"]} model
 * @param {object} [interpreter] fields to replace
 */
function scenario(model, interpreter) {
  const base = JSON.parse(fs.readFileSync(new URL(`${model}.json`, import.meta.url), "utf8"));
  return JSON.stringify({ ...base, interpreter: { ...base.interpreter, ...interpreter } });
}

/**
 * @param {number} ms
 * @returns {Case}
 */
function convoyWithSwitchInterval(ms) {
  return {
    name: `convoy, ${ms} ms interval`,
    model: "convoy",
    constants: { INTERVAL: ms / 1000 },
    scenario: scenario("convoy", { switch_interval: `${ms}ms` }),
  };
}

/** The baseline's CHECK is the time that the default 100 ticks take. */
const SECONDS_PER_TICK = 0.68e-6 / 100;

/**
 * @param {number} ticks
 * @returns {Case}
 */
function battleWithCheckInterval(ticks) {
  return {
    name: `battle, ${ticks} ticks`,
    model: "battle",
    constants: { CHECK: ticks * SECONDS_PER_TICK },
    scenario: scenario("battle", { check_interval: ticks }),
  };
}

/** @type {Case[]} */
export const cases = [
  { name: "convoy.json", model: "convoy", constants: {}, scenario: scenario("convoy") },
  { name: "battle.json", model: "battle", constants: {}, scenario: scenario("battle") },
  convoyWithSwitchInterval(1),
  convoyWithSwitchInterval(20),
  battleWithCheckInterval(50),
  battleWithCheckInterval(1000),
];
