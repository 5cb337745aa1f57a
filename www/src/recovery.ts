/** What a page or an embed does after a trap: it tries again, then tries less, and never goes round for ever. */
import { html, nothing, type ReactiveElement, type TemplateResult } from "lit";
import { onTrap, TRAP_MESSAGE } from "../module/traps.ts";

export type Extent = "all" | "chart" | "nothing";

/** Past this many traps on one scenario, even showing its settings fails, and the next move is the reader's. */
const MOST_REBUILDS = 4;

const OUTCOMES: Record<Extent, string> = {
  all: "It has started afresh, with your scenario and your edits.",
  chart:
    "That happened twice, so the comparison and the open tab are closed. Your scenario and your edits are kept.",
  nothing:
    "That happens each time with this scenario, so it is kept but not run. Try a shorter duration or fewer threads.",
};

export interface Patient {
  /** The scenario's JSON. */
  scenario(): string;
  chart(): object;
  /** Makes every part anew, because they hold dead objects. */
  renew(extent: Extent): Promise<void>;
  resume(extent: Extent): void;
}

export class Recovery {
  /** Between a trap and the new parts, the old ones must not be used. */
  outOfOrder = false;
  private mishap?: { scenario: string; count: number; extent: Extent };
  private rebuilds = 0;

  constructor(
    private readonly host: ReactiveElement,
    private readonly patient: Patient,
    private readonly removal: AbortSignal,
  ) {}

  watch(): void {
    onTrap((culprit) => this.trapped(culprit), this.removal);
  }

  private get current(): Recovery["mishap"] {
    if (this.mishap?.scenario !== this.patient.scenario()) this.mishap = undefined;
    return this.mishap;
  }

  private trapped(culprit?: object): void {
    const isOwn = culprit === this.patient.chart();
    if (isOwn || !culprit) {
      const count = (this.current?.count ?? 0) + 1;
      const extent = count === 1 ? "all" : count === 2 && !isOwn ? "chart" : "nothing";
      this.mishap = { scenario: this.patient.scenario(), count, extent };
    }
    this.outOfOrder = true;
    this.host.requestUpdate();
    if ((this.current?.count ?? 0) <= MOST_REBUILDS) this.rebuild();
  }

  async rebuild(): Promise<void> {
    const turn = ++this.rebuilds;
    const overtaken = (): boolean => turn !== this.rebuilds || this.removal.aborted;
    // The call that trapped is still on the stack.
    await Promise.resolve();
    if (overtaken()) return;
    const extent = this.current?.extent ?? "all";
    await this.patient.renew(extent);
    if (overtaken()) return;
    this.outOfOrder = false;
    this.patient.resume(extent);
  }

  notice(): TemplateResult | typeof nothing {
    const { current } = this;
    if (!current) return nothing;
    const tryAgain = (): void => {
      [this.mishap, this.outOfOrder] = [undefined, true];
      this.rebuild();
    };
    return html`<div class="notice problem" role="alert">
      <strong>${TRAP_MESSAGE}</strong> ${OUTCOMES[current.extent]}
      ${current.extent === "all" ? nothing : html`<button type="button" class="link" @click=${tryAgain}>Try again</button>`}
    </div>`;
  }
}
