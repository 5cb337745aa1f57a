import fs from "node:fs";
import { expect } from "@playwright/test";
import { convoy, test } from "./module-helpers.js";

const referenceCases = JSON.parse(fs.readFileSync(new URL("../reference/cases.json", import.meta.url)));

test("wasm and the CLI give the same result on every reference case", async ({ run, cli }) => {
  test.slow();
  const digests = new Set();
  for (const { name, scenario } of referenceCases) {
    const native = JSON.parse(cli(JSON.stringify(scenario)).stdout);
    expect(await run(scenario), name).toStrictEqual(native);
    digests.add(native.digest);
  }
  expect(digests.size).toBeGreaterThan(referenceCases.length / 2);
});

test("random arrivals and the largest seed give the same result too", async ({ run, cli }) => {
  const scenario = { ...convoy, seed: Number.MAX_SAFE_INTEGER, clients: [{ name: "web", rate: 900.5 }] };
  expect(await run(scenario)).toStrictEqual(JSON.parse(cli(JSON.stringify(scenario)).stdout));
});

test("an object and its text give the same result, and another seed does not", async ({ run }) => {
  const result = await run(convoy);
  expect(await run(JSON.stringify(convoy))).toStrictEqual(result);
  expect(await run({ ...convoy, seed: undefined })).toStrictEqual(result);
  expect((await run({ ...convoy, seed: 2 })).digest).not.toBe(result.digest);
});

test("a figure without samples is null, and names come back as they went in", async ({ run }) => {
  const name = '计数 <b>"é"</b> 🐍';
  const { groups } = await run({ duration: "1ms", threads: [{ name, steps: [{ python: "1s" }] }] });
  expect(groups).toMatchObject([{ name, loops: 0, loop_ms: null }]);
});

test("a list of scenarios can be mapped", async ({ modulePage, run }) => {
  const results = await modulePage.evaluate((convoy) => [convoy, convoy].map(run_scenario), convoy);
  expect(results[1]).toStrictEqual(await run(convoy));
});

const withSteps = (...steps) => ({ threads: [{ name: "worker", steps }] });
const badScenarios = {
  "an unknown field": [{ ...convoy, machine: { coers: 2 } }, /machine\.coers.*"cores"/],
  "a missing unit": [withSteps({ python: "5" }), /threads\[0]\.steps\[0]\.python/],
  "a version as a number": [{ ...convoy, interpreter: { python: 3.1 } }, /interpreter\.python/],
  "a release without an acquire": [withSteps({ release: "lock" }), /threads\[0]\.steps\[0]/],
  "an unknown client": [{ ...convoy, clients: [{ name: "webb" }] }, /threads\[0]\.steps\[0]\.recv/],
  "two faults": [{ ...convoy, seed: -1, machine: { cores: 257 } }, /(?=.*seed)(?=.*machine\.cores)/s],
  "broken JSON": ['{"threads": [', /line 1/i],
  "too much text": [{ ...convoy, title: "x".repeat(2_000_000) }, /1 MB/],
};

for (const [fault, [scenario, naming]] of Object.entries(badScenarios)) {
  test(`${fault} reads the same from the module and the CLI`, async ({ faultOf, cli }) => {
    const message = await faultOf(scenario);
    expect(message).toMatch(naming);
    const { status, stderr } = cli(typeof scenario === "string" ? scenario : JSON.stringify(scenario));
    expect({ status, stderr }).toEqual({ status: 2, stderr: `${message}\n` });
  });
}

test("values that JSON cannot carry are each refused by name", async ({ modulePage, run }) => {
  const message = await modulePage.evaluate(() =>
    faultOf({
      title: new Date(),
      seed: 1n,
      max_events: Infinity,
      machine: new Map([["cores", 8]]),
      clients: () => [],
      threads: [{ name: Symbol(), count: NaN, steps: [undefined] }],
    }),
  );
  expect(message.split("\n").map((line) => line.split(",")[0])).toEqual([
    "title: is a Date",
    "seed: is a bigint",
    "max_events: is Infinity",
    "machine: is a Map",
    "clients: is a function",
    "threads[0].name: is a symbol",
    "threads[0].count: is NaN",
    "threads[0].steps[0]: is undefined",
  ]);
  expect(await modulePage.evaluate(() => faultOf())).toContain("The scenario: is undefined");
  expect(await modulePage.evaluate(() => faultOf(Promise.resolve({})))).toContain("is a Promise");
  expect((await run(convoy)).outcome).toBe("duration");
});

test("an object may appear twice in a scenario, but not inside itself", async ({ modulePage }) => {
  const [twice, inside] = await modulePage.evaluate(() => {
    const steps = [{ python: "1ms" }];
    const scenario = { threads: ["a", "b"].map((name) => ({ name, steps })) };
    const twice = run_scenario(scenario);
    scenario.machine = scenario;
    return [twice, faultOf(scenario)];
  });
  expect(twice.groups.map((group) => group.loops)).toEqual([1, 1]);
  expect(inside).toMatch(/circular.*machine/s);
});
