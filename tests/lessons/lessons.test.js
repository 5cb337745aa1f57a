/** Holds every lesson to the simulator of the last build, and runs its Python. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, describe, test } from "node:test";
import { loadExtras } from "../../tools/extras.js";
import { filled, judge, lessonOf, readGlossary, readSources, solve } from "../../tools/lessons/course.js";
import { findPython } from "../../tools/pythons.js";

const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];
const MOST_WORDS = 250;

const extras = await loadExtras();
const course = readSources();
const change = (scenario, edits) => extras.lesson_change(scenario, JSON.stringify(edits));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "gilscope-lessons-"));
after(() => fs.rmSync(folder, { recursive: true }));

for (const source of course) {
  describe(source.id, () => {
    test("every claim holds, and the challenge has the same answer, on every seed", () => {
      const answers = SEEDS.map((seed) => {
        const lesson = lessonOf(extras, course, source, { seed });
        filled(lesson.prose, lesson.reading.verdicts);
        return solve(extras, lesson).right;
      });
      assert.equal(new Set(answers).size, 1);
    });

    test("it is short, points at its chart, and has three or four controls that start on an option", () => {
      const { prose, reading, controls, choices } = lessonOf(extras, course, source);
      const words = filled(prose, reading.verdicts)
        .replace(/<[^>]*>/g, "")
        .trim()
        .split(/[ \n]+/);
      assert.ok(words.length <= MOST_WORDS, `${words.length} words`);
      assert.ok(prose.some(({ pointers }) => pointers.length));
      assert.ok([3, 4].includes(controls.length + choices.length));
      assert.ok(!reading.chosen.includes(-1));
      assert.ok(source.snippets.length);
    });

    test("a paragraph stays in place when its own phrase changes the chart", () => {
      const { prose, scenario, runs } = lessonOf(extras, course, source);
      for (const block of prose) {
        for (const run of block.tries)
          filled([block], judge(extras, change(scenario, runs[run]), runs, [block]));
      }
    });

    test("its words about the run step aside for another program", () => {
      const { prose, runs } = lessonOf(extras, course, source);
      const other = JSON.stringify({ threads: [{ name: "other", steps: [{ python: "1ms" }] }] });
      assert.ok(judge(extras, other, runs, prose).some(({ fault }) => fault));
    });

    for (const { version = "3.14", text } of source.snippets) {
      const python = findPython(version);
      test(`its Python runs on ${version}`, { skip: !python && `no CPython ${version} was found` }, () => {
        const script = path.join(folder, `lesson_${source.id}.py`);
        fs.writeFileSync(script, text);
        const { status, stderr } = spawnSync(python, [script], { encoding: "utf8", timeout: 120_000 });
        assert.deepEqual([status, stderr], [0, ""]);
      });
    }
  });
}

test("some lesson uses each term of the glossary", () => {
  const used = course.flatMap((source) => Object.keys(lessonOf(extras, course, source).terms));
  assert.deepEqual(new Set(used), new Set(Object.keys(readGlossary())));
});

test("a claim that the run does not bear out is named, with what was found", () => {
  const source = course.find(({ id }) => id === "ownership");
  const scenario = change(source.scenario, [["python", "3.14t"]]);
  const { prose, reading } = lessonOf(extras, course, { ...source, scenario });
  assert.throws(
    () => filled(prose, reading.verdicts),
    /elapsed_ms ~ one_thread:elapsed_ms is false: 3\d.* against 64/,
  );
});
