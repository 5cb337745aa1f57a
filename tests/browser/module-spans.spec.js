import { expect } from "@playwright/test";
import { convoy, test } from "./module-helpers.js";

const length = (spans) => spans.reduce((sum, span) => sum + span.end_ms - span.start_ms, 0);
const battle = (python) => ({
  duration: "60s",
  interpreter: { python: "2.7" },
  threads: [{ name: "counter", count: 2, steps: [{ python }] }],
});
const crowdedCore = { ...convoy, machine: { cores: 1 } };

for (const [name, scenario] of Object.entries({ convoy, crowdedCore, battle: battle("2ms") })) {
  test(`spans add up to the figures, which recording does not change: ${name}`, async ({ run }) => {
    const { timeline, ...report } = await run(scenario, { spans: true });
    expect(report).toStrictEqual(await run(scenario));
    expect(timeline).toMatchObject({ complete: true, recorded_ms: report.elapsed_ms });
    expect(timeline.threads.map((lane) => lane.name)).toEqual(report.threads.map((thread) => thread.name));

    for (const [index, { spans }] of timeline.threads.entries()) {
      const edges = [0, ...spans.map((span) => span.end_ms)];
      expect([...spans.map((span) => span.start_ms), report.elapsed_ms]).toEqual(edges);
      const times = report.threads[index].state_ms;
      for (const [state, ms] of Object.entries(times)) {
        expect(length(spans.filter((span) => span.state === state)), state).toBeCloseTo(ms, 6);
      }
      const held = (lanes) => length(lanes.flatMap((lane) => lane.spans).filter((s) => s.thread === index));
      expect(held(timeline.gils)).toBeCloseTo(
        times.holding + times.holding_no_core + times.holding_blocked,
        6,
      );
      expect(held(timeline.cores)).toBeGreaterThan(times.holding + times.running - 1e-6);
    }

    const marks = (kind) => timeline.threads.flatMap((lane) => lane[kind]);
    expect(marks("drop_requests_ms")).toHaveLength(report.gils[0].drop_requests);
    expect(marks("futile_wakeups_ms")).toHaveLength(report.gils[0].futile_wakeups);
  });
}

test("a range gives the same spans, cut to it", async ({ run }) => {
  const lanes = ({ timeline }) => [...timeline.threads, ...timeline.gils, ...timeline.cores];
  const cut = (span) => ({
    ...span,
    start_ms: Math.max(span.start_ms, 12.5),
    end_ms: Math.min(span.end_ms, 40),
  });
  const whole = lanes(await run(convoy, { spans: true }));
  const part = lanes(await run(convoy, { spans: { from_ms: 12.5, to_ms: 40 } }));
  expect(part[0].spans.length).toBeGreaterThan(1);
  expect(part.map((lane) => lane.spans)).toEqual(
    whole.map((lane) => lane.spans.map(cut).filter((span) => span.start_ms < span.end_ms)),
  );
  expect(lanes(await run(convoy, { spans: { from_ms: 500 } })).flatMap((lane) => lane.spans)).toEqual([]);
});

test("too many spans are refused, and a range of them is not", async ({ run, faultOf }) => {
  expect(await faultOf(battle("3s"), { spans: true })).toMatch(/^options\.spans: .*1,000,000.*from_ms/);
  const { timeline } = await run(battle("3s"), { spans: { to_ms: 1 } });
  expect(timeline.total_spans).toBeGreaterThan(1_000_000);
  expect(length(timeline.threads[0].spans)).toBeCloseTo(1, 6);
});

test("a bad option is refused by name", async ({ faultOf }) => {
  expect(await faultOf(convoy, { span: true })).toMatch(/^options\.span: .*spans/);
  expect(await faultOf(convoy, { spans: "yes" })).toMatch(/^options\.spans: /);
  expect(await faultOf(convoy, { spans: { from: 1 } })).toMatch(/^options\.spans\.from: .*from_ms/);
  expect(await faultOf(convoy, { spans: { from_ms: NaN } })).toMatch(/^options\.spans\.from_ms: /);
  expect(await faultOf(convoy, { spans: { from_ms: 5, to_ms: 4 } })).toMatch(/^options\.spans\.to_ms: .*5/);
});
