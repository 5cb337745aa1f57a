/** A lesson's layout: its words on one side, and its chart and controls on the other. Embeds show it as it is. */
import { html, nothing, type TemplateResult } from "lit";
import { customElement } from "lit/decorators.js";
import { classMap } from "lit/directives/class-map.js";
import layout from "../../styles/lesson.css" with { type: "text" };
import presenting from "../../styles/presenting.css" with { type: "text" };
import words from "../../styles/words.css" with { type: "text" };
import { bytecodesView } from "../bytecodes.ts";
import { controlsIn } from "../embed/options.ts";
import { findingsView } from "../findings.ts";
import { problemView } from "../notices.ts";
import { adoptStyles } from "../style-sheets.ts";
import { figuresView, phrase, titleView } from "../views.ts";
import { choiceView } from "./choices.ts";
import { Operable } from "./operable.ts";
import { passage } from "./passage.ts";
import { pressPhrase } from "./phrases.ts";
import "./challenge.ts";

const HINT = "Press a tinted phrase to see it on the chart, or a dotted word for its meaning.";

@customElement("gil-lesson")
export class LessonView extends Operable {
  override connectedCallback(): void {
    super.connectedCallback();
    adoptStyles(this, words + layout + presenting);
  }

  /** The one part to show, in a presentation: 0 is the code, then each block of prose, the challenge and the advice. */
  protected get slide(): number | undefined {
    return undefined;
  }

  /** An embed opens another lesson in the full page. */
  protected linked(text: string): string {
    return text.replaceAll('href="#', `target="_blank" href="${new URL("#", this.site).href}`);
  }

  private onSlide(slide: number, name: string, content: TemplateResult, holds = true): TemplateResult {
    const shown = holds && (this.slide ?? slide) === slide;
    return html`<div class=${name} data-slide=${slide} ?hidden=${!shown}>${content}</div>`;
  }

  private heading(text: string): TemplateResult {
    return this.inSection ? html`<h4>${text}</h4>` : html`<h2>${text}</h2>`;
  }

  private renderInstead(): TemplateResult {
    return html`<div class="notice instead">
      <p class="help">You have changed the run, so some of the lesson's text has stepped aside. This run shows:</p>
      <div class=${this.stale ? "stale" : ""}><p id="sentence">${this.story?.sentence.map(phrase)}</p></div>
      ${findingsView(this.story?.others ?? [], this.stale, this.chart)}
      <button type="button" class="link" @click=${this.reset}>Go back to the lesson's run</button>
    </div>`;
  }

  private renderProse(): TemplateResult {
    const { verdicts } = this.reading;
    const holds = (index: number): boolean => !verdicts[index].fault;
    const shown = (index: number): boolean => (this.slide ?? index + 1) === index + 1;
    const gap = this.lesson.prose.findIndex((_, index) => shown(index) && !holds(index));
    return html`<div class=${classMap({ prose: true, stale: !this.fresh })}>
      ${this.slide === undefined ? html`${this.heading("What happens")}<p class="help">${HINT}</p>` : nothing}
      ${this.lesson.prose.map(
        (block, index) => html`${index === gap ? this.renderInstead() : nothing}
          ${this.onSlide(index + 1, "block", passage(this.linked(block.html), verdicts[index].figures), holds(index))}`,
      )}
    </div>`;
  }

  private renderBench(): TemplateResult {
    const { choices, controls } = this.lesson;
    return html`<div class="bench">
      <div class="stage">
        <div class=${this.stale ? "stale" : ""}>${figuresView(this.story)}</div>
        ${this.renderChart()}
      </div>
      <div class="card knobs">
        ${choices.map((choice, index) => choiceView(choice, `choice-${index}`, this.reading.chosen[index], this.change))}
        <gil-controls .sheet=${this.sheet} .only=${controlsIn({ controls: controls.join() })}
          @edit=${this.onControl}></gil-controls>
      </div>
      <button type="button" class="link reset" ?hidden=${!this.edited} @click=${this.reset}>Undo my changes</button>
      ${problemView(this.problem)}
      ${this.renderNotes()}
    </div>`;
  }

  protected renderLesson(): TemplateResult {
    const { number, total, question, answer, python, prose, challenge, advice, sources } = this.lesson;
    const lead = html`<div class="answer">${passage(answer)}</div>`;
    const listing = this.slide === undefined && bytecodesView(this.sheet.listings);
    const verdicts = this.fresh ? this.reading.verdicts.slice(prose.length) : [];
    const attempt = html`${this.heading("Predict, then try")}
      <gil-challenge .challenge=${challenge} .verdicts=${verdicts} .aloud=${this.slide !== undefined}
        @try=${this.onTry}></gil-challenge>`;
    const ending = html`${this.heading("In real code")}${passage(this.linked(advice))}
      <div class="sources">${passage(sources)}</div>`;
    return html`<div class="lesson" @click=${this.onPress} @keydown=${pressPhrase} @pointerover=${this.onHover}
      @pointerout=${this.onHover} @focusin=${this.onHover} @focusout=${this.onHover}>
      <div class="opening">
        ${this.renderNotices()}
        <p class="heading">Lesson ${number} of ${total}</p>
        ${titleView({ ...this.sheet, title: question }, this.inSection)}
        ${this.slide === undefined ? lead : nothing}
      </div>
      ${this.onSlide(0, "words python", html`${this.slide === undefined ? nothing : lead}${passage(python)}`)}
      ${this.renderBench()}
      <div class="words rest">
        ${this.renderProse()}
        ${listing ? html`<details><summary>The loop, bytecode by bytecode</summary>${listing}</details>` : nothing}
        ${this.onSlide(prose.length + 1, "challenge", attempt)}
        ${this.onSlide(prose.length + 2, "practice", ending)}
      </div>
      ${this.away ? html`<button type="button" class="primary back" @click=${this.goBack}>Back to the text</button>` : nothing}
    </div>`;
  }

  protected override render(): TemplateResult {
    return html`<div class="embedded" aria-busy=${this.isWorking}>
      ${this.renderLesson()}
      <div class="foot">${this.renderPageLink()}</div>
    </div>`;
  }
}
