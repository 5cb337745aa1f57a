/** Turns a lesson's Markdown into HTML, and gathers the figures, claims and links in each block. */
import highlighter from "highlight.js/lib/core";
import python from "highlight.js/lib/languages/python";
import { Marked } from "marked";

/** @import { Token } from "marked" */
/** @import { Block } from "../../www/src/lesson/lesson.ts" */

highlighter.registerLanguage("python", python);

const CLAIMS = /<!--\s*if:(.*?)-->/gs;
const FIGURE = /\{\{(.*?)\}\}/gs;
const TERM = "glossary.md#";

/** @param {string} text */
const oneLine = (text) => text.trim().replace(/\s+/g, " ");

/** @param {string} text */
export const escaped = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/**
 * Each heading's blocks. Claims join the block before them.
 * @param {string} markdown
 */
export function sections(markdown) {
  /** @type {Map<string, Token[][]>} */
  const found = new Map();
  /** @type {Token[][]} */
  let blocks = [];
  for (const token of new Marked().lexer(markdown)) {
    if (token.type === "heading") {
      blocks = [];
      found.set(token.text, blocks);
    } else if (token.type === "html" && blocks.length) blocks[blocks.length - 1].push(token);
    else if (token.type !== "space") blocks.push([token]);
  }
  return found;
}

/** Writes blocks for the lesson that can be operated, or for its static page, and notes what they link to. */
export class Writer {
  /** @type {Set<string>} */ terms = new Set();
  /** @type {Set<string>} */ lessons = new Set();

  /** @param {boolean} operable */
  constructor(operable) {
    this.operable = operable;
  }

  /**
   * @param {Token[]} tokens
   * @returns {Block}
   */
  block(tokens) {
    /** @type {Block} */
    const block = { html: "", figures: [], claims: [], pointers: [], tries: [] };
    const link = this.#link.bind(this);
    const marked = new Marked({
      renderer: {
        link({ href, tokens }) {
          return link(href, this.parser.parseInline(tokens), block);
        },
        code: ({ text }) =>
          `<pre><code>${highlighter.highlight(text, { language: "python" }).value}</code></pre>`,
      },
    });
    block.html = marked
      .parser(tokens)
      .replace(CLAIMS, (_, claims) => {
        block.claims.push(...claims.split(";").map(oneLine));
        return "";
      })
      .replace(FIGURE, (_, figure) => `{{${block.figures.push(oneLine(figure)) - 1}}}`)
      .replace(/(?<=\d)\s(?=[µm]?s\b)/g, "\u00a0")
      .trim();
    return block;
  }

  /**
   * For text that is true whatever the run.
   * @param {Token[][]} blocks
   */
  html(blocks = []) {
    const { html, figures, claims, pointers, tries } = this.block(blocks.flat());
    const [stray] = [...figures, ...claims, ...pointers, ...tries];
    if (stray)
      throw new Error(`"${stray}" is about a run, so it belongs in the prose or the challenge's answer`);
    return html;
  }

  /**
   * @param {string} href
   * @param {string} text
   * @param {Block} block
   */
  #link(href, text, block) {
    // A real button could not break across lines.
    const phrase = (/** @type {string} */ kind, /** @type {string} */ value) =>
      this.operable
        ? `<span role="button" tabindex="0" data-${kind}="${escaped(value)}">${text}</span>`
        : text;
    const [, scheme, target] = href.match(/^(chart|try):(.+)/) ?? [];
    if (scheme) {
      (scheme === "chart" ? block.pointers : block.tries).push(target);
      return phrase(scheme === "chart" ? "point" : "try", target);
    }
    if (href.startsWith(TERM)) {
      const term = href.slice(TERM.length);
      this.terms.add(term);
      return this.operable
        ? phrase("term", term)
        : `<a data-term href="glossary.html#${escaped(term)}">${text}</a>`;
    }
    const [, id] = href.match(/^([\w-]+)\.md$/) ?? [];
    if (id) this.lessons.add(id);
    const lesson = this.operable ? `#lesson=${id}` : `${id}.html`;
    return `<a href="${id ? lesson : escaped(href)}">${text}</a>`;
  }
}
