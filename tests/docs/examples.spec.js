/** Runs every fenced example in the manual, by its language. One that nothing runs is a failure. */
import { expect } from "@playwright/test";
import { loadExtras } from "../../tools/extras.js";
import { filled, lessonOf, readSource, solve } from "../../tools/lessons/course.js";
import { expectChart } from "../browser/host-helpers.js";
import { complaintsAbout } from "../browser/module-helpers.js";
import { linkTo, open } from "../browser/page-helpers.js";
import { PAGES, printedBy, rustIn, shown, tokensIn } from "./manual.js";
import { SCENARIO, test } from "./shell.js";

/** The examples and commands that are not run here, and why. */
const ELSEWHERE = [
  [/^npm test$/, "it is what runs this"],
  [/^npm start$/, "it never ends; `npm test` installs the same tools and makes the same build"],
  [/^cargo install /, "tests/install/cargo.test.js installs from a git URL and from a folder"],
  [/^npm (run package$|install )/, "tests/install/npm.test.js packs the package and installs it"],
  [/^import .* from "gilscope";/, "tests/install/npm.test.js runs it on the installed package"],
  [/^ +┌─+ sim ─/, "it is a diagram"],
];
const runsHere = (text) => !ELSEWHERE.some(([pattern]) => pattern.test(text));

/** A page's examples of one language are run together and in order, since each may build on the last. */
const RUNNERS = {
  sh: (commands, { shell }) => {
    for (const command of commands) shell(command);
  },

  /** A command after `$`, and then what it prints. */
  console: (sessions, { shell }) => {
    for (const [command, ...output] of sessions.map((session) => session.split("\n")))
      expect(shell(command.replace(/^\$ /, "")).replace(/ *\r?\n/g, "\n")).toMatch(shown(output));
  },

  json: async (scenarios, { shell, page }) => {
    for (const text of scenarios) {
      const { findings } = JSON.parse(shell("gilscope run - --json", text));
      const scenario = JSON.parse(text);
      await page.goto(linkTo(scenario).replace("#", "embed.html#"));
      await expectChart(page, scenario.caption ?? findings[0].text);
    }
  },

  js: async (scripts, { page }) => {
    const [body, printed] = [scripts.join("\n"), []];
    expect(complaintsAbout(body)).toBe("");
    await page.goto("blank.html");
    await page.route("**/example.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
    page.on("console", (message) => message.type() === "log" && printed.push(message.text()));
    await page.evaluate(() => import("./example.js"));
    expect(printed.join("\n")).toMatch(printedBy(body));
  },

  /** An embed, on another origin. */
  html: async (hosts, { page, origin, baseURL }) => {
    for (const html of hosts) {
      await page.goto(await origin({ page: html.replaceAll("SITE/", baseURL) }));
      await expectChart(page, "GIL");
    }
  },

  /** A program that prints a link to `scenario.json`. */
  python: async (programs, { shell, page, baseURL }) => {
    for (const program of programs) {
      await open(page, baseURL + new URL(shell("python -", program).trim()).hash);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(JSON.parse(SCENARIO).title);
    }
  },

  /** A lesson about the first lesson's scenario. Each of these throws if a claim is untrue. */
  markdown: async (lessons, { shell }) => {
    const extras = await loadExtras();
    for (const text of lessons) {
      const source = readSource("ownership", text);
      const lesson = lessonOf(extras, [source], source);
      filled(lesson.prose, lesson.reading.verdicts);
      solve(extras, lesson);
      for (const snippet of source.snippets) shell("python -", snippet.text);
    }
  },

  /** A quotation from code that `cargo test` compiles and runs. */
  rust: (quotations) => {
    const squeezed = (code) => code.replace(/\s+/g, " ");
    const sources = rustIn("crate", "tests").map(squeezed);
    expect(quotations.filter((code) => !sources.some((file) => file.includes(squeezed(code))))).toEqual([]);
  },
};

/** Each line of a shell block is an example of its own. */
const examples = PAGES.flatMap((page) =>
  tokensIn(page, "code").flatMap(({ lang, text }) =>
    (lang === "sh" ? text.replace(/ +# .*/g, "").split("\n") : [text]).map((text) => ({ page, lang, text })),
  ),
);

for (const manual of PAGES) {
  const own = examples.filter(({ page, text }) => page === manual && runsHere(text));
  for (const language of new Set(own.map(({ lang }) => lang))) {
    test(`the ${language} examples in ${manual} run`, async ({ shell, page, origin, baseURL }) => {
      test.slow(); // Some measure real Python.
      expect(Object.keys(RUNNERS), "the languages that have a runner").toContain(language);
      const texts = own.filter(({ lang }) => lang === language).map(({ text }) => text);
      await RUNNERS[language](texts, { shell, page, origin, baseURL });
    });
  }
}

test("each exception is for an example that the manual has", () => {
  expect(ELSEWHERE.filter(([pattern]) => !examples.some(({ text }) => pattern.test(text)))).toEqual([]);
});
