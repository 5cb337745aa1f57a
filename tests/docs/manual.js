/** Reads the manual: each page's fenced examples, code spans, links and headings. */
import fs from "node:fs";
import path from "node:path";
import { marked } from "marked";
import { root } from "../../tools/toolchain.js";

export const read = (file) => fs.readFileSync(path.join(root, file), "utf8").replaceAll("\r\n", "\n");

export const PAGES = [
  "README.md",
  ...fs.readdirSync(path.join(root, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** Markdown's tokens of one type, however deep they lie. */
export function tokensIn(page, type) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => token.type === type && found.push(token));
  return found;
}

export const examplesIn = (page, language) =>
  tokensIn(page, "code").flatMap(({ lang, text }) => (lang === language ? text : []));

/** Matches output as the manual shows it, where `…` stands for anything. */
export function shown(lines) {
  const literal = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${lines.join("\n").split("…").map(literal).join("[^]*")}\\s*$`);
}

/** What a script says that it prints, in comments that begin with an arrow. */
export const printedBy = (script) => shown([...script.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line));

/** The Rust files in these folders, each as its text. */
export const rustIn = (...folders) =>
  folders.flatMap((folder) =>
    fs
      .readdirSync(path.join(root, folder), { recursive: true })
      .flatMap((name) => (name.endsWith(".rs") ? read(path.join(folder, name)) : [])),
  );
