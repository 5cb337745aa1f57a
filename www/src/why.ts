/** The "Why it waited" tab: the causes of the selected wait, and the chain of waits behind it. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Cause, Explanation, ThreadSpan, WaitPlace } from "#types";
import { WaitReplay } from "#wasm";
import { ReplayPanel } from "./replay-panel.ts";
import { phrase } from "./views.ts";

const has = (span: ThreadSpan | null, { thread, at }: WaitPlace): boolean =>
  span?.thread === thread && span.start <= at && at < span.end;

@customElement("gil-why")
export class Why extends ReplayPanel {
  @property({ attribute: false }) selection: ThreadSpan | null = null;
  /** `null` if no thread ever waits. */
  @state() private wait?: Explanation | null;
  /** The waits that have been followed. The last is the one shown. */
  private chain: WaitPlace[] = [];
  /** The chain as it was when `wait` was found. */
  private shownChain: WaitPlace[] = [];
  private replay?: WaitReplay;
  private wantsFocus = false;

  protected override dropReplay(): void {
    this.replay?.free();
    this.replay = undefined;
    this.chain = [];
  }

  protected override opened(): void {
    if (!this.chain.length) this.askAboutSelection();
  }

  protected override willUpdate(changed: PropertyValues): void {
    const asked = this.chain.at(-1);
    if (changed.has("selection") && asked && !has(this.selection, asked)) {
      this.stopWork();
      this.dropReplay();
    }
    super.willUpdate(changed);
    if (changed.has("selection") && this.isReady) this.opened();
  }

  private askAboutSelection(): void {
    const span: ThreadSpan | null = this.selection ?? this.chart.playground.notable_wait();
    // The chart draws a deadlocked wait on past the run's end, and that part has the cause that lasts.
    if (span) this.ask([{ thread: span.thread, at: span.end - 1 }]);
    else this.wait = null;
  }

  private ask(chain: WaitPlace[]): void {
    this.dropReplay();
    this.chain = chain;
    this.chart.highlight([]);
    const { thread, at } = chain[chain.length - 1];
    const replay = new WaitReplay(this.chart.playground, thread, at);
    this.replay = replay;
    this.work(replay, () => {
      this.replay = undefined;
      this.roster = this.chart.playground.roster();
      this.shownChain = chain;
      this.wait = replay.into_explanation();
    });
  }

  private go(chain: WaitPlace[]): void {
    const { thread, at } = chain[chain.length - 1];
    this.wantsFocus = true;
    this.ask(chain);
    this.chart.select(thread, at);
  }

  protected override updated(): void {
    // The button that was pressed has gone, and would take the keyboard's place on the page with it.
    if (!this.wantsFocus || this.isWorking) return;
    this.wantsFocus = false;
    this.querySelector<HTMLElement>(".verdict")?.focus({ preventScroll: true });
  }

  private renderCause({ thread, start, end }: Explanation, cause: Cause): TemplateResult {
    const { shown_time, time, text, culprit, spans, follow } = cause;
    const lanes = culprit === null ? [thread] : [thread, culprit];
    const show = (): void =>
      this.chart.highlight(lanes.flatMap((thread) => spans.map(([start, end]) => ({ thread, start, end }))));
    const hide = (): void => this.chart.highlight([]);
    const bar = `width: ${(100 * time) / (end - start)}%; background: ${this.roster[culprit ?? thread][1]}`;
    const link = (next: WaitPlace): TemplateResult =>
      html`<button type="button" class="link" @click=${() => this.go([...this.shownChain, next])}
        >Why did <bdi>${this.roster[next.thread][0]}</bdi> wait?</button>`;
    return html`<li tabindex="0" @pointerenter=${show} @pointerleave=${hide} @focusin=${show} @focusout=${hide}>
      <strong>${shown_time}</strong>
      <span class="share"><span .style=${bar}></span></span>
      <span>${text} ${follow ? link(follow) : nothing}</span>
    </li>`;
  }

  private renderFoot(wait: Explanation): TemplateResult {
    const earlier = this.shownChain.slice(0, -1);
    const last = earlier.at(-1);
    if (last) {
      return html`<button type="button" class="link back" @click=${() => this.go(earlier)}
        >Back to why <bdi>${this.roster[last.thread][0]}</bdi> waited</button>`;
    }
    const lead = wait.causes.length ? "Point at a cause to see it on the chart." : "That is not a wait.";
    return html`<p class="help">${lead} Select any wait there to have it explained.</p>`;
  }

  protected override render(): TemplateResult {
    const { wait } = this;
    const busy = this.isWorking || !this.run;
    const blank = wait === null ? "No thread ever waits in this run." : "Replaying the run…";
    return html`<div class=${busy ? "stale" : ""} aria-busy=${busy}>
      <p class="verdict" tabindex="-1" aria-live="polite" aria-atomic="true">${wait?.summary.map(phrase) ?? blank}</p>
      ${
        wait
          ? html`<div ?inert=${!this.run}>
              <ul class="causes" aria-label="Causes">${wait.causes.map((cause) => this.renderCause(wait, cause))}</ul>
              ${this.renderFoot(wait)}
            </div>`
          : nothing
      }
    </div>`;
  }
}
