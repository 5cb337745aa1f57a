/** A lesson as a whole page: its address, the way to the others, and presenter mode. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import { Address } from "../address.ts";
import { fragmentOf, lessonIn, openLink } from "../source.ts";
import type { Neighbour } from "./lesson.ts";
import { openLesson } from "./open.ts";
import { type Command, commandOf, cuesIn, fitChart } from "./presenter.ts";
import { LessonView } from "./view.ts";
import "../copy-button.ts";

/** The `present` of a link that is reached by going back from the next lesson. */
const LAST_SLIDE = 99;

@customElement("gil-lesson-page")
export class LessonPage extends LessonView {
  @state() private blank = false;
  private readonly address = new Address(() => lessonIn(location.hash) === this.lesson.id);
  private cuesGiven = 0;
  /** What was last pressed, which stays put on screen while text above it steps aside or comes back. */
  private pressed?: Element;
  private pressedTop = 0;

  private get slides(): number {
    return this.lesson.prose.length + 3;
  }

  /** A link counts slides from 1. */
  protected override get slide(): number | undefined {
    const { present } = this.settings;
    return present ? Math.max(0, Math.min(Number.parseInt(present, 10) || 1, this.slides) - 1) : undefined;
  }

  protected override async firstUpdated(): Promise<void> {
    const signal = this.removal;
    document.title = `${this.lesson.question} · gilscope`;
    addEventListener("keydown", (event) => this.onKey(event), { signal, capture: true });
    addEventListener("hashchange", () => this.address.cancel(), { signal });
    addEventListener("resize", () => this.fit(), { signal });
    const note = ({ target }: Event): void => {
      this.pressed = (target as Element).closest("[data-try], [data-cue]") ?? undefined;
    };
    this.addEventListener("click", note);
    await super.firstUpdated();
  }

  protected override record(): void {
    if (!this.removal.aborted && !this.linkFaults) this.address.write(this.linkTo(this.shown), false);
  }

  protected override linked(text: string): string {
    return text;
  }

  protected override willUpdate(): void {
    this.pressedTop = this.pressed?.getBoundingClientRect().top ?? 0;
  }

  protected override updated(changed: PropertyValues): void {
    if (!this.busy && (changed.has("busy") || changed.has("settings"))) this.fit();
    if (!changed.has("reading") || !this.pressed) return;
    if (!this.away && this.slide === undefined)
      scrollBy(0, this.pressed.getBoundingClientRect().top - this.pressedTop);
    this.pressed = undefined;
  }

  /** Twice, because the legend wraps anew at the new size. */
  private async fit(): Promise<void> {
    for (let pass = 0; pass < 2; pass++) {
      await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
      fitChart(this, this.slide !== undefined);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const command = this.slide === undefined ? undefined : commandOf(event);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    this.obey(command);
  }

  private obey(command: Command): void {
    const slide = this.slide ?? 0;
    const cue = cuesIn(this.querySelector(`[data-slide="${slide}"]:not([hidden])`))[this.cuesGiven];
    if (command === "leave") this.present(false);
    else if (command === "blank" || this.blank) this.blank = !this.blank;
    else if (command === "back") this.turnTo(this.cuesGiven ? slide : slide - 1);
    else if (!cue) this.turnTo(slide + 1);
    else {
      this.cuesGiven += 1;
      cue.click();
    }
  }

  /** Each slide starts from the lesson's own run, which its words are about. */
  private turnTo(slide: number): void {
    const { previous, next } = this.lesson;
    if (slide < 0 || slide >= this.slides) {
      const [other, present] = slide < 0 ? [previous, LAST_SLIDE] : [next, 1];
      if (other) location.hash = `lesson=${other.id}&present=${present}`;
      return;
    }
    this.cuesGiven = 0;
    this.remember({ present: String(slide + 1) });
    this.reset();
  }

  private present(on: boolean): void {
    this.blank = false;
    this.cuesGiven = 0;
    this.remember({ present: on ? "1" : undefined });
    scrollTo(0, 0);
    // A browser that refuses the full screen still gets the large type.
    if (on) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  private renderHeader(): TemplateResult {
    const fragment = (): string => this.linkTo(this.shown);
    const code = (): string | undefined => this.reader?.embedCode(this.site, fragment());
    return html`<div class="masthead"><header>
      <a class="brand" href="./"><img src="icon.svg" alt="" width="22" height="22" />gilscope</a>
      <nav class="course-links" aria-label="Site">
        <a href="lessons/index.html">Lessons</a><a class="wide-only" href="lessons/glossary.html">Glossary</a>
        <a href="#${fragmentOf(this.sheet, {})}" title="Edit all of this lesson's scenario">Playground</a>
      </nav>
      <button type="button" class="outlined wide-only" @click=${() => this.present(true)}>Present</button>
      <gil-copy class="wide-only" quiet label="Copy embed code" .text=${code} ?disabled=${!this.reader}></gil-copy>
      <gil-copy label="Copy link" .text=${() => new URL(`#${fragment()}`, this.site).href}></gil-copy>
    </header></div>`;
  }

  private renderTurn(): TemplateResult {
    const { id, previous, next } = this.lesson;
    const link = (other: Neighbour, rel: string, word: string): TemplateResult =>
      html`<a rel=${rel} href="#lesson=${other.id}"><span>${word}</span> ${other.question}</a>`;
    const end = html`<a rel="next" href="./"><span>That is the whole course</span> Try your own program in the playground</a>`;
    return html`<nav class="turn" aria-label="Lessons">
        ${previous && link(previous, "prev", "Previous")}${next ? link(next, "next", "Next") : end}
      </nav>
      <a class="printable" href="lessons/${id}.html">Text version, for printing</a>`;
  }

  private renderRemote(slide: number): TemplateResult {
    const button = (command: Command, label: string): TemplateResult =>
      html`<button type="button" class="outlined" @click=${() => this.obey(command)}>${label}</button>`;
    return html`<nav class="remote" aria-label="Presentation">
      ${button("back", "Back")}<span aria-live="polite">${slide + 1} of ${this.slides}</span>
      ${button("forward", "Forward")}${button("leave", "Stop presenting")}
    </nav>`;
  }

  protected override render(): TemplateResult {
    const { slide } = this;
    return html`${slide === undefined ? this.renderHeader() : nothing}
      <main class=${slide === undefined ? "studying" : "presenting"} aria-busy=${this.isWorking}>
        ${this.renderLesson()}${slide === undefined ? this.renderTurn() : this.renderRemote(slide)}
      </main>
      ${this.blank ? html`<div class="blank" @click=${() => this.obey("blank")}></div>` : nothing}`;
  }
}

/** The lesson that the address names, and the next whenever it changes. */
export async function start(): Promise<HTMLElement> {
  const holder = document.createElement("div");
  const follow = async (first: boolean): Promise<void> => {
    const link = location.hash;
    const shown = await openLesson(openLink(link), new URL(".", location.href).href, LessonPage);
    if (link !== location.hash) return;
    holder.replaceChildren(shown);
    shown.classList.toggle("fatal", !(shown instanceof LessonPage));
    if (first) return;
    scrollTo(0, 0);
    // A keyboard or a screen reader goes on from the top of the new lesson.
    Object.assign(shown, { tabIndex: -1 }).focus({ preventScroll: true });
  };
  addEventListener("hashchange", () => follow(false));
  await follow(true);
  return holder;
}
