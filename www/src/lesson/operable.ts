/** What a lesson does: it follows the reader's edits, and its phrases point at the chart or change it. */

import { query, state } from "lit/decorators.js";
import type { Sheet } from "#types";
import type { Framing, RunState } from "../chart.ts";
import { Guest } from "../embed/guest.ts";
import { faultsIn } from "../faults.ts";
import { unfetched } from "../on-demand.ts";
import { fragmentOf, type Settings } from "../source.ts";
import type { Change, Lesson, Reading } from "./lesson.ts";
import { define, phraseOf } from "./phrases.ts";
import type { Reader } from "./reader.ts";

/** A scroll shorter than this leaves the phrase that caused it in sight. */
const FAR_SCROLL = 200;

export abstract class Operable extends Guest {
  declare site: string;
  lesson!: Lesson;
  /** The lesson's scenario, without the reader's edits. */
  own!: Sheet;
  /** The last one made, which is of an earlier scenario unless `fresh`. */
  @state() protected reading!: Reading;
  @state() protected fresh = false;
  @state() protected problem?: string;
  /** The phrase that the page has scrolled away from, to show the chart. */
  @state() protected away?: HTMLElement;
  @query(".bench") private bench!: HTMLElement;
  /** There is none until the first chart has been drawn. */
  @state() protected reader?: Reader;
  /** A reader who scrolls back needs no button. */
  private readonly sight = new IntersectionObserver((entries) => {
    if (entries.at(-1)?.isIntersecting) this.away = undefined;
  });
  /** The styles need the bench's height, to keep its controls within reach. */
  private readonly sizes = new ResizeObserver(() =>
    this.style.setProperty("--bench", `${this.bench?.offsetHeight}px`),
  );
  /** The phrase whose spans stay lit. */
  private pinned?: HTMLElement;

  protected get edited(): boolean {
    return this.sheet.json !== this.own.json;
  }

  /** The chart is running, or the words are being checked against its run. */
  protected get isWorking(): boolean {
    return this.busy || (!this.fresh && this.story !== undefined && !this.problem);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) return;
    this.fresh = !this.edited;
    this.reading = this.lesson.reading;
    this.whenRemoved(() => {
      this.reader?.close();
      this.sight.disconnect();
      this.sizes.disconnect();
    });
  }

  protected override async reopen(): Promise<void> {
    this.reader?.stop();
    // After a trap, the bench is a new element.
    await this.updateComplete;
    this.sizes.disconnect();
    if (this.bench) this.sizes.observe(this.bench);
  }

  /** A link holds the scenario only if the reader has edited it. */
  protected override linkTo(settings: Settings): string {
    const { id, view } = this.lesson;
    if (this.edited) return fragmentOf(this.sheet, { ...settings, lesson: id });
    const rest = { ...settings, lesson: undefined, view: settings.view === view ? undefined : settings.view };
    const link = `lesson=${id}`;
    return Object.values(rest).some(Boolean) ? fragmentOf({ ...this.own, link }, rest) : link;
  }

  protected override run(framing: Framing): void {
    this.reader?.stop();
    this.pin(undefined);
    this.problem = undefined;
    this.fresh = !this.edited;
    if (this.fresh) this.reading = this.lesson.reading;
    super.run(framing);
  }

  protected override onStory(event: CustomEvent<RunState>): void {
    super.onStory(event);
    // A run that the reader has stopped has no story, and must not be run again behind their back.
    if (!this.busy && this.story) this.withReader((reader) => this.busy || reader.read(this.sheet.json));
  }

  /** Fetches the reader and the second module, if they have not come yet. */
  private async withReader(act: (reader: Reader) => void): Promise<void> {
    try {
      const { Reader, loadExtras } = await import("./reader.ts").catch(unfetched);
      await loadExtras();
      if (this.removal.aborted || this.recovery.outOfOrder) return;
      this.reader ??= new Reader(this.lesson, (reading) => this.onReading(reading));
      act(this.reader);
    } catch (thrown) {
      this.problem = faultsIn(thrown)[0].message;
    }
  }

  private onReading(reading: Reading): void {
    [this.reading, this.fresh] = [reading, true];
    this.light(this.pinned, true);
  }

  protected show(json: string): void {
    this.adopt(json, { open: { view: json === this.own.json ? this.lesson.view : undefined } });
  }

  protected readonly reset = (): void => this.show(this.own.json);

  protected readonly change = (change: Change): Promise<void> =>
    this.withReader((reader) => this.show(reader.changed(this.sheet.json, change)));

  private pin(phrase: HTMLElement | undefined): void {
    this.pinned?.classList.remove("lit");
    phrase?.classList.add("lit");
    this.pinned = phrase;
  }

  /** Only a phrase that was pressed may `move` the view to its spans. */
  private light(phrase: HTMLElement | null | undefined, move = false): void {
    const { playground } = this.chart;
    const pointer = phrase?.dataset.point;
    const { spans = [], view } = (pointer && this.reader?.point(pointer, playground.view_times())) || {};
    if (view && move) {
      playground.open_view(view);
      this.record();
    }
    this.chart.highlight(view && !move && spans.length > 1 ? [] : spans);
  }

  protected onHover(event: Event): void {
    const phrase = phraseOf(event);
    if (!phrase?.dataset.point || this.removal.aborted || this.recovery.outOfOrder) return;
    this.light(["pointerout", "focusout"].includes(event.type) ? this.pinned : phrase);
  }

  protected onPress(event: Event): void {
    const phrase = phraseOf(event);
    if (!phrase) return;
    if (phrase.dataset.term) {
      define(phrase, this.lesson, this.site);
      return;
    }
    const { runs, challenge } = this.lesson;
    if (phrase.dataset.try) this.change(runs[phrase.dataset.try]);
    else {
      if (phrase.closest("gil-challenge") && this.sheet.json !== challenge.scenario)
        this.show(challenge.scenario);
      this.pin(phrase);
      this.light(phrase, true);
    }
    if (!this.chartFollows) this.bringChart(phrase);
  }

  /** The first try's outcome appears under its button, which must stay in view. */
  protected onTry({ target, detail: again }: CustomEvent<boolean>): void {
    this.show(this.lesson.challenge.scenario);
    const button = (target as Element).querySelector("button");
    if (again && button && !this.chartFollows) this.bringChart(button);
  }

  /** Beside the text it stays in view, unless a frame as tall as the lesson leaves the scrolling to its host. */
  private get chartFollows(): boolean {
    const beside = getComputedStyle(this.bench).position === "sticky";
    return beside && document.documentElement.scrollHeight > innerHeight;
  }

  private bringChart(phrase: HTMLElement): void {
    const { top } = phrase.getBoundingClientRect();
    this.chart.querySelector("canvas")?.scrollIntoView({ block: "nearest" });
    this.away = Math.abs(phrase.getBoundingClientRect().top - top) > FAR_SCROLL ? phrase : undefined;
    this.sight.disconnect();
    if (this.away) this.sight.observe(this.away);
  }

  protected goBack(): void {
    this.away?.scrollIntoView({ block: "center" });
    this.away?.focus({ preventScroll: true });
    this.away = undefined;
  }
}
