import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../tools/toolchain.js";
import { complaintsAbout, convoy, test } from "./module-helpers.js";

const read = (file) => fs.readFileSync(path.join(root, file), "utf8");

test("real scenarios and results have the declared types", async ({ run }) => {
  const presets = fs.readdirSync(path.join(root, "crate/src/scenario/presets"));
  const scenarios = [
    ...JSON.parse(read("tests/reference/cases.json")).map((reference) => reference.scenario),
    ...presets.map((file) => JSON.parse(read(`crate/src/scenario/presets/${file}`))),
  ];
  const locks = (name, first, second) => ({
    name,
    steps: [{ acquire: first }, { io: "1ms" }, { acquire: second }, { release: second }, { release: first }],
  });
  const deadlocked = await run({ threads: [locks("ab", "a", "b"), locks("ba", "b", "a")] });
  expect(deadlocked.outcome).toBe("deadlock");
  const { timeline, ...report } = await run(convoy, { spans: { to_ms: 10 } });
  const source = `import type { Excerpt, Report, Scenario } from "./gilscope.js";
    const scenarios: Scenario[] = ${JSON.stringify(scenarios, null, 1)};
    const reports: Report[] = ${JSON.stringify([report, deadlocked], null, 1)};
    const timeline: Excerpt = ${JSON.stringify(timeline, null, 1)};`;
  expect(complaintsAbout(source)).toBe("");
});

test("the types catch mistakes", () => {
  const mistakes = [
    "run_scenario({});",
    "run_scenario({ threads: [], machine: { coers: 2 } });",
    "run_scenario({ threads: [], interpreter: { python: 3.12 } });",
    'run_scenario({ threads: [{ name: "a", steps: [{ python: 5 }] }] });',
    'run_scenario({ threads: [{ name: "a", steps: [{ pyhton: "5ms" }] }] });',
    'run_scenario("").outcome === "done";',
    'run_scenario("").clients[0].latency_ms.p50;',
    'run_scenario("").timeline.threads;',
  ];
  const lines = mistakes.map((mistake) => `// @ts-expect-error\n${mistake}\n`);
  expect(complaintsAbout(`import { run_scenario } from "./gilscope.js";\n${lines.join("")}`)).toBe("");
});
