/** The parts of the page that only display. */
import { html, type TemplateResult } from "lit";
import type { Member, Outline, Phrase, Sheet, Story } from "#types";

/** Help marks its code with backticks. */
export const withCode = (help: string): unknown[] =>
  help.split("`").map((text, index) => (index % 2 ? html`<code>${text}</code>` : text));

export function titleView({ title, badges }: Sheet, level = 1): TemplateResult {
  return html`<div class="title">
    <h1 dir="auto" aria-level=${level}>${title}</h1>
    ${badges.map(({ text, unreal }) => html`<span class=${unreal ? "badge unreal" : "badge"}>${text}</span>`)}
  </div>`;
}

const BEFORE_UNIT = /(?<=\d) (?=[nµm]?s\b)/g;

export function phrase({ style, text }: Phrase): TemplateResult | string {
  if (style === "name") return html`<strong><bdi>${text}</bdi></strong>`;
  return style === "code" ? html`<code>${text}</code>` : text.replace(BEFORE_UNIT, "\u00a0");
}

/** A `stale` story is the last run's, kept in place while the next is worked out. */
export function storyView(story: Story | undefined, stale: boolean): TemplateResult {
  return html`<div class=${stale ? "story stale" : "story"}>
    <p id="sentence" dir="auto">${story?.sentence.map(phrase)}</p>
    <ul class="figures" aria-label="Figures">
      ${story?.figures.map(({ value, label }) => html`<li><strong>${value}</strong> <span title=${label}>${label}</span></li>`)}
    </ul>
  </div>`;
}

function member({ name, color, amount, traits, steps }: Member): TemplateResult {
  return html`<li>
    <div class="member">
      <span class="swatch" .style=${`background: ${color}`}></span>
      <strong><bdi>${name}</bdi></strong> <span class="amount">${amount}</span>
    </div>
    <div class="steps">
      ${steps.map((step) => html`<code>${step}</code>`)}${traits.map((trait) => html`<span>${trait}</span>`)}
    </div>
  </li>`;
}

export function outlineView({ members, settings }: Outline): TemplateResult {
  return html`<section class="outline">
    <h2 class="heading">Threads</h2>
    <ul>${members.map(member)}</ul>
    <dl>${settings.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  </section>`;
}
