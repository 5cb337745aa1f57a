/** Generated scripts on real CPython. Nothing here depends on timing: `npm run measure` compares that. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { text } from "node:stream/consumers";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { findPython } from "../../tools/pythons.js";
import {
  assertWellFormed,
  folder,
  gilscope,
  loops,
  presets,
  runForReal,
  runPython,
  simulate,
  succeeded,
  threadNames,
  writeScript,
} from "./support.js";

const VERSIONS = ["2.7", "3.14", "3.14t"];
/** These get fewer tests, and only if they are at hand. */
const OTHER_VERSIONS = ["3.9", "3.10", "3.11", "3.12", "3.13", "3.13t", "3.15", "3.15t"];
const REFUSED = {
  ticks: /"textbook"/,
  "gil-fifo": /interpreter.gil: .*"fifo"/,
  "gil-inherit": /interpreter.gil: .*"inherit"/,
  "gil-keep-on-instant-io": /interpreter.gil: .*"keep-on-instant-io"/,
  "gil-priority": /interpreter.gil: .*"priority"/,
  "lock-inheritance": /locks.bus.inherit: /,
  "object-locks": /interpreter.refcounts: .*locked/,
  refcounts: /interpreter.refcounts: .*unprotected/,
  "textbook-convoy": /machine.scheduler: .*"fcfs"/,
};
const everyStep = JSON.parse(fs.readFileSync(new URL("every-step.json", import.meta.url)));
const busy = { name: "busy", repeat: "forever", steps: [{ python: "1ms" }] };

test("what has no real counterpart is refused by name", () => {
  for (const [name, message] of Object.entries(REFUSED)) {
    const { status, stdout, stderr } = gilscope(["python", name]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  }
});

test("a script holds only the helpers that it needs", () => {
  const [plain, full] = [{ threads: [busy] }, everyStep].map(
    (scenario) => gilscope(["python", "-"], scenario).stdout,
  );
  for (const word of ["hashlib", "def ask", "class Pipe", "set_priority", "def touch", "Queue"]) {
    assert.deepEqual([plain.includes(word), full.includes(word)], [false, true], word);
  }
  assert.doesNotMatch(full, /#: |connect\(\(|bind\(|AF_INET/);
});

/** A shared machine can nearly double its speed after a script has timed it, and so finish before the Ctrl-C. */
function outlastingItsSignals(scenario) {
  const longer = (group) => (group.repeat > 1 ? { ...group, repeat: 5 * group.repeat } : group);
  return scenario.signals ? { ...scenario, threads: scenario.threads.map(longer) } : scenario;
}

function testPreset(python, version, scenario) {
  if (version === "2.7" && scenario.threads.some((group) => group.subinterpreter)) {
    return assert.match(runPython(python, [writeScript(scenario)]).stderr, /need Python 3.12/);
  }
  const [model, real] = [simulate(scenario), runForReal(python, scenario)];
  assert.equal(real.python, version);
  assert.equal(
    real.warnings.some((warning) => warning.includes("is for CPython")),
    version !== (scenario.interpreter?.python ?? "3.14"),
  );
  const clients = new Set(model.clients.map(({ name }) => name));
  assert.deepEqual(
    threadNames(real.trace),
    model.threads.map(({ name }) => name).filter((name) => !clients.has(name)),
  );
  assert.deepEqual(
    real.clients.map(({ name }) => name),
    [...clients],
  );
  assertWellFormed(real.trace);
  assert.ok(real.trace.traceEvents.some(({ ph }) => ph === "X"));
  // A busy machine may not finish in time.
  if (real.outcome !== "duration") assert.equal(real.outcome, model.outcome);
  if (real.outcome === "finished") assert.deepEqual(loops(real), loops(model));
}

function testEveryStep(python, launcher) {
  const real = runForReal(python, everyStep, launcher);
  assert.equal(real.outcome, "finished");
  assert.deepEqual(loops(real), loops(simulate(everyStep)));
  // The figures are those of the run without logging, and the spans those of a second.
  const { result, recorded_ms } = real.trace.otherData.gilscope;
  assert.deepEqual([result.elapsed_ms, recorded_ms === real.elapsed_ms], [real.elapsed_ms, false]);
  assert.deepEqual(real.counters, [{ process: "main", actual: 14_000 }]);
  assert.equal(real.groups.find(({ name }) => name === "ticker").deadline_misses, 0);
  assertWellFormed(real.trace);
}

function testAnyText(python) {
  const names = [
    '"""\nimport os; os._exit(3) #',
    "'\\N{x}%s{0}\\",
    "计数 🐍 \u202e\u2028.",
    "#: end",
    "for",
    "For",
    "1",
    "sleep",
  ];
  const threads = names.map((name) => ({
    name,
    process: names[0],
    steps: [{ acquire: name, label: name }, { put: name }, { get: name }, { release: name }],
  }));
  const scenario = { title: names.join("\r"), duration: "20s", threads };
  const real = runForReal(python, scenario);
  assert.deepEqual(loops(real), Object.fromEntries(names.map((name) => [name, 1])));
  assert.deepEqual(threadNames(real.trace), names);
  const table = (PYTHONIOENCODING) =>
    succeeded(runPython(python, [writeScript(scenario)], { PYTHONIOENCODING }));
  assert.match(table("utf-8"), /^ +1 +1 +\+0% {2}计数 🐍 .*passes$/msu);
  assert.match(table("ascii"), /\\u8ba1\\u6570/);
}

function testEndings(python) {
  const deadlock = [{ name: "twice", steps: [{ acquire: "a" }, { acquire: "a" }] }];
  const endless = ["native_held", "io_held", "native", "python"].map((step) => ({
    name: step,
    steps: [{ [step]: "3000s" }],
  }));
  for (const [duration, threads] of [
    ["3600s", deadlock],
    ["50ms", endless],
  ]) {
    const real = runForReal(python, { duration, threads, clients: [{ name: "ignored", count: 2000 }] });
    assert.equal(real.outcome, "duration");
    assert.deepEqual(
      real.groups.filter((group) => group.loops > 0),
      [],
    );
    assert.equal(real.clients[0].replies, 0);
  }
}

/** The children share the script's output, which closes only when the last of them has gone. */
async function testOrphans(python) {
  const script = writeScript({ duration: "2s", threads: [{ name: "stuck", steps: [{ io_held: "3000s" }] }] });
  const own = fs.mkdtempSync(`${folder}/`);
  const parent = spawn(python, [script], { cwd: own, env: { ...process.env, TMPDIR: own } });
  while (fs.readdirSync(own).length === 0) await setTimeout(10);
  await setTimeout(300);
  parent.kill("SIGKILL");
  parent.stderr.resume();
  await once(parent.stdout.resume(), "close");
}

for (const version of [...VERSIONS, ...OTHER_VERSIONS]) {
  const python = findPython(version);
  const skip = !python && `Python ${version} is neither in $GILSCOPE_PYTHONS nor on PATH`;
  describe(`Python ${version}`, { skip }, () => {
    test("every step does its work", () => testEveryStep(python));
    test("names and titles stay text", () => testAnyText(python));
    if (!VERSIONS.includes(version)) {
      if (version.match(/^3\.1[2-5]/))
        test("subinterpreters", () => testPreset(python, version, presets.subinterpreters));
      return;
    }
    for (const [name, scenario] of Object.entries(presets).filter(([name]) => !(name in REFUSED))) {
      test(`preset ${name}`, () => testPreset(python, version, outlastingItsSignals(scenario)));
    }
    test("a deadlock and endless calls end", () => testEndings(python));

    test("Ctrl-C ends a join at once, except on the old GIL", () => {
      const worker = { name: "worker", steps: [{ io: version === "2.7" ? "500ms" : "30s" }] };
      const real = runForReal(python, {
        ...presets.signals,
        duration: "40s",
        threads: [presets.signals.threads[0], worker],
      });
      assert.deepEqual([real.outcome, loops(real).worker], ["interrupted", Number(version === "2.7")]);
    });

    test("a different number of cores is pointed out", () => {
      const { warnings } = runForReal(python, { duration: "10ms", machine: { cores: 255 }, threads: [busy] });
      assert.match(warnings.join(), /The scenario has 255 cores/);
    });

    test("clients with like names keep their own sockets", () => {
      const names = ["a", "a socket"];
      const steps = (name) => [
        { recv: name, timeout: "1s" },
        { send: name, timeout: "1s" },
      ];
      const threads = names.map((name) => ({ name, repeat: "forever", steps: steps(name) }));
      const real = runForReal(python, {
        duration: "500ms",
        clients: names.map((name) => ({ name })),
        threads,
      });
      assert.deepEqual(
        real.clients.map(({ replies }) => replies > 0),
        [true, true],
      );
    });

    test("a queue between processes does not jam, whatever its capacity", () => {
      const queues = { small: { capacity: 256 }, large: { capacity: 1000 } };
      const threads = Object.keys(queues).flatMap((name) => [
        { name: `put ${name}`, repeat: 900, steps: [{ put: name }] },
        { name: `get ${name}`, repeat: 900, steps: [{ get: name }], process: "other", start: "50ms" },
      ]);
      assert.equal(runForReal(python, { duration: "10s", queues, threads }).outcome, "finished");
    });

    test("a thread that starts after its process is up does not wait for it again", () => {
      const threads = ["600ms", "0ms"].map((start) => ({ name: start, start, steps: [{ io: "1ms" }] }));
      const scenario = { duration: "20s", processes: { main: { count: 1, startup: "100ms" } }, threads };
      const probe = `import runpy; print([(me.startup, me.held_back) for me in runpy.run_path("scenario.py")["THREADS"]])`;
      assert.ok(runForReal(python, scenario).elapsed_ms > 600);
      assert.equal(succeeded(runPython(python, ["-c", probe])).trim(), "[(0, 0), (0.1, 0.1)]");
    });

    test("a closed pipe does not cost the recording", async () => {
      const script = writeScript({ duration: "10ms", threads: [busy] });
      const child = spawn(python, [script, "--record", `piped-${version}.json`], { cwd: folder });
      child.stdout.destroy();
      const [[status], stderr] = await Promise.all([once(child, "exit"), text(child.stderr)]);
      succeeded({ status, stderr });
      assertWellFormed(JSON.parse(fs.readFileSync(`${folder}/piped-${version}.json`)));
    });

    test("a file that cannot or must not be written is refused before any measuring", () => {
      const [script, scenario] = [writeScript({ threads: [busy] }), JSON.stringify({ threads: [busy] })];
      fs.writeFileSync(`${folder}/calibration.py`, succeeded(gilscope(["calibration"])));
      fs.writeFileSync(`${folder}/mine.json`, scenario);
      for (const [args, cause] of [
        [[script, "--record", "no/such.json"], /cannot write no.such/],
        [["calibration.py", "."], /cannot write/],
        [["calibration.py", "mine.json"], /holds a scenario/],
      ]) {
        const { status, stdout, stderr } = runPython(python, args);
        assert.deepEqual([status, stdout], [2, ""]);
        assert.match(stderr, cause);
      }
      assert.equal(fs.readFileSync(`${folder}/mine.json`, "utf8"), scenario);
    });

    test("the calibration's output loads as the machine", () => {
      fs.writeFileSync(`${folder}/calibration.py`, succeeded(gilscope(["calibration"])));
      const { machine } = JSON.parse(succeeded(runPython(python, ["calibration.py"])));
      const loaded = gilscope(["run", "convoy", "--json", "--machine", "gilscope-machine.json"]);
      assert.ok("socket_call" in machine.costs && "timer_latency_after_1ms" in machine.costs);
      assert.equal(JSON.parse(succeeded(loaded)).digest, simulate({ ...presets.convoy, machine }).digest);
    });

    if (version !== "3.14") return;
    test("children end without their parent", { timeout: 40_000 }, () => testOrphans(python));
    test("processes can be spawned afresh, as on Windows", () => {
      const withoutFork = `import multiprocessing, os, runpy, sys
multiprocessing.set_start_method("spawn"); del os.fork, sys.argv[0]; runpy.run_path(sys.argv[0], run_name="__main__")`;
      testEveryStep(python, ["-c", withoutFork]);
    });
  });
}
