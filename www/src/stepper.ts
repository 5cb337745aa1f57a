/** The "Step through" tab: moves the playhead, and shows the machine there. Emits `playing`. */
import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { customElement, state } from "lit/decorators.js";
import type { Moment, ThreadSpan } from "#types";
import { readable_time } from "#wasm";
import { StepReplay } from "./extras.ts";
import { MachineView } from "./machine.ts";
import { problemView } from "./notices.ts";
import { ReplayPanel } from "./replay-panel.ts";
import { type Move, transportView } from "./transport.ts";

/** Each second, so many protocol events, or so many nanoseconds of the run. */
type Speed = { events: number; nanos?: undefined } | { events?: undefined; nanos: number };

const SPEEDS: Speed[] = [
  ...[0.5, 1, 4].map((events) => ({ events })),
  ...[1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].map((nanos) => ({ nanos })),
];
const FRAME_MS = 16;
/** With reduced motion the playhead jumps this often, and does not glide. */
const JUMP_MS = 500;
const SCRUB_STOPS = 1000;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function speedName({ events, nanos }: Speed): string {
  if (nanos !== undefined) return `${readable_time(nanos)} a second`;
  return events > 1 ? `${events} events a second` : `An event every ${1 / events} s`;
}

const clock = (at: number): string => `${(at / 1e6).toFixed(6)} ms`;

@customElement("gil-stepper")
export class Stepper extends ReplayPanel {
  protected override readonly needsExtras = true;
  @state() private moment?: Moment;
  @state() private playing = false;
  @state() private speed = SPEEDS[1];
  @state() private showsAll = false;
  private replay?: StepReplay;
  /** The replay that `moment`, `roster` and `elapsed` come from. */
  private shownReplay?: StepReplay;
  private elapsed = 0;
  /** Moves wait their turn, because each starts from where the last one ended. */
  private moves: ((replay: StepReplay) => void)[] = [];
  /** Where a seek that is under way is going. */
  private target?: number;
  /** A selection made while the tab is closed is where it next opens. */
  private selectionSeen?: ThreadSpan | null;
  private timer?: number;

  move(move: Move): void {
    if (move === "toggle") {
      if (!this.playing && this.moment?.is_last) this.seek(0);
      this.setPlaying(!this.playing);
    } else {
      this.setPlaying(false);
      this.moves.push((replay) => (move === "next" ? replay.next_event() : replay.previous_event()));
    }
    this.proceed();
  }

  /** Takes the place of any moves that are not yet made. */
  seek(at: number): void {
    this.stopWork();
    this.target = at;
    this.moves = [(replay) => replay.seek(at)];
    this.proceed();
  }

  protected override dropReplay(): void {
    this.replay?.free();
    this.replay = undefined;
    this.moves = [];
    this.target = undefined;
    this.setPlaying(false);
  }

  protected override opened(): void {
    const { playground, selection } = this.chart;
    if (!this.replay || selection !== this.selectionSeen) {
      const at = this.target ?? this.startingPoint();
      this.replay ??= new StepReplay(playground.scenario_json());
      this.moves.unshift((replay) => replay.seek(at));
    } else {
      this.chart.playhead = this.target ?? this.moment?.at ?? null;
    }
    this.proceed();
  }

  /** The chart pans to follow the playhead, so under a slider it has to stay in view. */
  private startingPoint(): number {
    const { playground, selection, playhead, linkedPlayhead } = this.chart;
    if (playhead !== null && playhead === linkedPlayhead) return playhead;
    const [from, to] = playground.view_times();
    if (playhead !== null && from <= playhead && playhead <= to) return playhead;
    const start: number = (selection ?? playground.notable_wait())?.start ?? from;
    return start <= to ? Math.max(start, Math.ceil(from)) : Math.ceil(from);
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.get("isOpen") === true) {
      this.setPlaying(false);
      this.chart.playhead = null;
      this.selectionSeen = this.chart.selection;
    }
  }

  private setPlaying(playing: boolean): void {
    clearTimeout(this.timer);
    if (playing === this.playing) return;
    this.playing = playing;
    this.emit<boolean>("playing", playing);
  }

  private proceed(): void {
    const { replay } = this;
    if (!replay || !this.isReady || this.isWorking) return;
    clearTimeout(this.timer);
    const move = this.moves.shift();
    if (move) {
      move(replay);
      this.work(replay, () => this.arrive(replay));
    } else if (this.playing) {
      this.playOn();
    }
  }

  private arrive(replay: StepReplay): void {
    const moment: Moment = JSON.parse(replay.moment());
    if (this.shownReplay !== replay) {
      this.shownReplay = replay;
      this.roster = this.chart.playground.roster();
      this.elapsed = this.chart.playground.elapsed();
    }
    this.moment = moment;
    this.target = undefined;
    this.chart.playhead = moment.at;
    if (moment.is_last) this.setPlaying(false);
    this.proceed();
  }

  private playOn(): void {
    const { events, nanos } = this.speed;
    const [since, from] = [performance.now(), this.moment?.at ?? 0];
    const next = (replay: StepReplay): void => {
      if (nanos === undefined) replay.next_event();
      else replay.seek(from + (nanos * Math.min(performance.now() - since, 2 * JUMP_MS)) / 1000);
    };
    const frame = reducedMotion.matches ? JUMP_MS : FRAME_MS;
    const pause = events === undefined ? frame : 1000 / events;
    this.timer = window.setTimeout(() => {
      this.moves.push(next);
      this.proceed();
    }, pause);
  }

  private onScrub({ target }: Event): void {
    this.seek(Math.round(((target as HTMLInputElement).valueAsNumber / SCRUB_STOPS) * this.elapsed));
  }

  private onSpeed({ target }: Event): void {
    this.speed = SPEEDS[(target as HTMLSelectElement).selectedIndex];
    this.proceed();
  }

  private renderNarration({ at, narration, is_last }: Moment): TemplateResult {
    const age = narration && at > narration.at ? `${readable_time(at - narration.at)} ago: ` : "";
    const color = narration ? this.roster[narration.thread][1] : "var(--edge)";
    // A screen reader could not keep up with anything quicker.
    const isSpoken = !this.playing || (this.speed.events ?? Infinity) <= 1;
    return html`<p class="narration" .style=${`--thread: ${color}`} aria-live=${isSpoken ? "polite" : "off"}
      aria-atomic="true"><span><span class="age">${age}</span>${narration?.text ?? "No thread has made a move lately."}
      ${is_last ? "The run ends here." : nothing}</span></p>`;
  }

  protected override render(): unknown {
    if (this.fault) return problemView(this.fault);
    const { moment } = this;
    const at = this.target ?? moment?.at ?? 0;
    const filled = at / (this.elapsed || 1);
    const busy = this.isWorking || !this.run;
    const machine = new MachineView(
      (thread) => this.threadChip(thread),
      this.showsAll,
      () => {
        this.showsAll = !this.showsAll;
      },
    );
    return html`<div class="player">
        ${transportView(this.playing, (move) => this.move(move))}
        <input type="range" aria-label="Playhead" max=${SCRUB_STOPS} aria-valuetext=${readable_time(at)}
          .style=${`--filled: ${filled}`} .value=${String(Math.round(SCRUB_STOPS * filled))} @input=${this.onScrub} />
        <span class="clock">${clock(at)}</span>
        <select aria-label="Speed" @change=${this.onSpeed}>
          ${SPEEDS.map((speed) => html`<option ?selected=${speed === this.speed}>${speedName(speed)}</option>`)}
        </select>
      </div>
      <div class=${busy ? "stale" : ""} aria-busy=${busy}>
        ${moment ? [this.renderNarration(moment), machine.render(moment)] : html`<p>Replaying the run…</p>`}
      </div>`;
  }
}
