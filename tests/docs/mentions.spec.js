/** What the manual's prose names must exist: pages, headings, files, commands, options and tests. */
import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../tools/toolchain.js";
import { PAGES, read, rustIn, tokensIn } from "./manual.js";
import { test } from "./shell.js";

const exists = (file) => fs.existsSync(path.join(root, file));

/** The code spans that match, but for which `holds` is false of the match's first group. */
const untrue = (pattern, holds) =>
  PAGES.flatMap((page) =>
    tokensIn(page, "codespan").flatMap(({ text }) => {
      const [, name] = text.match(pattern) ?? [];
      return name && !holds(name) ? `${page}: ${text}` : [];
    }),
  );

test("every link leads to a file, and to one of its headings", () => {
  const anchor = ({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = PAGES.flatMap((page) =>
    [...tokensIn(page, "link"), ...tokensIn(page, "image")].flatMap(({ href }) => {
      if (URL.canParse(href)) return [];
      const [name, heading] = href.split("#");
      const file = name ? path.join(path.dirname(page), name) : page;
      const leads = exists(file) && (!heading || tokensIn(file, "heading").map(anchor).includes(heading));
      return leads ? [] : `${page}: ${href}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const linked = tokensIn("README.md", "link").map(({ href }) => href);
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(["README.md"]);
});

test("every path in the checkout exists", () => {
  expect(untrue(/^((?:crate|www|tests|tools|bench|\.ci|\.github)\/[a-z\d_./-]*)$/, exists)).toEqual([]);
});

test("every npm script exists, and every filter of Cargo's tests finds one", () => {
  const { scripts } = JSON.parse(read("package.json"));
  expect(untrue(/npm run (\S+)/, (name) => name in scripts)).toEqual([]);
  const names = rustIn("tests").flatMap((file) => file.match(/(?<=^mod |^ *fn )\w+/gm) ?? []);
  expect(untrue(/cargo test (\w+)/, (filter) => names.some((name) => name.includes(filter)))).toEqual([]);
});

test("every subcommand exists, and has the options that are given to it", ({ shell }) => {
  const holds = (words) => {
    const [subcommand, ...rest] = words.split(" ");
    const help = shell(`gilscope ${subcommand} --help`);
    return rest.every((word) => !word.startsWith("--") || help.includes(`${word} `));
  };
  expect(untrue(/^gilscope (.+)/, holds)).toEqual([]);
});
