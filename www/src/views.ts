/** The parts of the page that only display. */
import { html, nothing, type TemplateResult } from "lit";
import type { Guide, Member, Outline, Phrase, Sheet, Story } from "#types";

/** Help marks its code with backticks. */
export const withCode = (help: string): unknown[] =>
  help.split("`").map((text, index) => (index % 2 ? html`<code>${text}</code>` : text));

export function titleView({ title, badges }: Sheet, inSection = false): TemplateResult {
  return html`<div class="title">
    ${inSection ? html`<h3 dir="auto">${title}</h3>` : html`<h1 dir="auto">${title}</h1>`}
    ${badges.map(({ text, unreal }) => html`<span class=${unreal ? "badge unreal" : "badge"}>${text}</span>`)}
  </div>`;
}

export function guideView(guide: Guide | null): TemplateResult | null {
  return (
    guide &&
    html`<section class="guide">
      <h2 class="heading">What to look at</h2>
      <p>${withCode(guide.text)} <span>This is a likeness of ${withCode(guide.likeness)}, not a measurement.</span></p>
    </section>`
  );
}

const BEFORE_UNIT = /(?<=\d) (?=[nµm]?s\b)/g;

export function phrase({ style, text }: Phrase): TemplateResult | string {
  if (style === "name") return html`<strong><bdi>${text}</bdi></strong>`;
  return style === "code" ? html`<code>${text}</code>` : text.replace(BEFORE_UNIT, "\u00a0");
}

export function figuresView(story: Story | undefined): TemplateResult {
  return html`<ul class="figures" aria-label="Figures">
    ${story?.figures.map(({ value, label }) => html`<li><strong>${value}</strong> <span title=${label}>${label}</span></li>`)}
  </ul>`;
}

/** A `stale` story is the last run's, kept in place while the next is worked out. */
export function storyView(story: Story | undefined, stale: boolean): TemplateResult {
  return html`<div class=${stale ? "story stale" : "story"}>
    <p id="sentence" dir="auto">${story?.sentence.map(phrase)}</p>
    ${figuresView(story)}
  </div>`;
}

/** Ways from the outline into the editor. */
export interface OutlineLinks {
  edit(member: number): void;
  add(): void;
  startAfresh(): void;
}

function member({ name, color, amount, traits, steps }: Member, edit?: () => void): TemplateResult {
  const named = html`<strong><bdi>${name}</bdi></strong>`;
  return html`<li>
    <div class="member">
      <span class="swatch" .style=${`background: ${color}`}></span>
      ${edit ? html`<button type="button" title="Edit" @click=${edit}>${named}</button>` : named}
      <span class="amount">${amount}</span>
    </div>
    <div class="steps">
      ${steps.map((step) => html`<code>${step}</code>`)}${traits.map((trait) => html`<span>${trait}</span>`)}
    </div>
  </li>`;
}

export function outlineView({ members, settings }: Outline, links?: OutlineLinks): TemplateResult {
  const adders = html`<div class="adders">
    <button type="button" class="adder" @click=${links?.add}>Add a thread</button>
    <button type="button" class="adder" @click=${links?.startAfresh}>New scenario</button>
  </div>`;
  return html`<section class="outline">
    <h2 class="heading">Threads</h2>
    <ul>${members.map((each, index) => member(each, links && (() => links.edit(index))))}</ul>
    ${links ? adders : nothing}
    <dl>${settings.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
  </section>`;
}
