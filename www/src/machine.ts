/** The machine at the playhead: the GIL's algorithm, its state, the cores, the threads and their bytecodes. */
import { html, nothing, type TemplateResult } from "lit";
import type { CodeLine, CoreMoment, Cursor, GilMoment, Moment, StatementMoment, Waiter } from "#types";
import { readable_time } from "#wasm";

/** Lists are cut to these lengths, so that a thousand threads take no more room than ten. */
const MOST = { onALine: 2, inAQueue: 3, gils: 2, cores: 8 };

const fact = (term: unknown, value: unknown): TemplateResult => html`<dt>${term}</dt><dd>${value}</dd>`;

const faint = (words: string): TemplateResult => html`<span class="faint">${words}</span>`;

const section = (heading: unknown, body: TemplateResult): TemplateResult =>
  html`<div><h2 class="heading">${heading}</h2>${body}</div>`;

export class MachineView {
  private hasLongList = false;

  constructor(
    private readonly chip: (thread: number) => TemplateResult,
    private readonly showsAll: boolean,
    private readonly toggleAll: () => void,
  ) {}

  private some<Item>(
    items: Item[],
    most: number,
    view: (item: Item, index: number) => unknown,
    noun = "",
  ): unknown[] {
    this.hasLongList ||= items.length > most;
    const shown = this.showsAll ? items : items.slice(0, most);
    const more = items.length - shown.length;
    return [...shown.map(view), more ? faint(`+${more.toLocaleString("en")} ${noun}`) : nothing];
  }

  private line({ text, threads }: CodeLine, narrated?: number): TemplateResult {
    const indent = text.length - text.trimStart().length;
    const narratedFirst = [...threads].sort((a, b) => Number(b === narrated) - Number(a === narrated));
    return html`<li class=${threads.length ? "marked" : ""}>
      <code .style=${`margin-left: ${indent}ch`}>${text.trimStart()}</code>
      <span class="chips">${this.some(narratedFirst, MOST.onALine, this.chip)}</span>
    </li>`;
  }

  private waiter({ thread, timeout_in }: Waiter): TemplateResult {
    const timeout = timeout_in ? `times out in ${readable_time(timeout_in)}` : "its timeout is up";
    return html`<span class="waiter">${this.chip(thread)} ${timeout_in === null ? nothing : faint(timeout)}</span>`;
  }

  private gil(gil: GilMoment, isAlone: boolean): TemplateResult {
    const { name, holder, drop_request, switch_number, ticks_left, waiters } = gil;
    const request = drop_request ? html`<strong class="fault">set</strong>` : "not set";
    const queue = this.some(waiters, MOST.inAQueue, (waiter) => this.waiter(waiter), "more");
    return section(
      isAlone ? "The GIL" : html`The GIL of <bdi>${name}</bdi>`,
      html`<dl>
        ${fact("Lock", holder === null ? "free" : html`held by ${this.chip(holder)}`)}
        ${drop_request === null ? nothing : fact("Drop request", request)}
        ${switch_number === null ? nothing : fact("Switch number", switch_number.toLocaleString("en"))}
        ${ticks_left === null ? nothing : fact("Ticks left", html`${ticks_left} ${faint("at the last stop")}`)}
        ${fact("Wait queue", waiters.length ? queue : faint("empty"))}
      </dl>`,
    );
  }

  private core({ running, queue }: CoreMoment, index: number): TemplateResult {
    const queued = queue.length
      ? html`<span class="waiter">${faint("queue")}${this.some(queue, MOST.onALine, this.chip)}</span>`
      : nothing;
    return fact(`Core ${index}`, [running === null ? faint("idle") : this.chip(running), queued]);
  }

  private cores({ cores, shared_queue }: Moment): TemplateResult {
    const rows = this.some(cores, MOST.cores, (core, index) => this.core(core, index), "cores");
    const more = rows.pop();
    const shared = shared_queue.length ? this.some(shared_queue, MOST.inAQueue, this.chip) : undefined;
    return section(
      "Cores",
      html`<dl>${rows}${shared ? fact("Queued for any", shared) : nothing}</dl>${more}`,
    );
  }

  private threads({ threads }: Moment): TemplateResult {
    const rows = threads.map(({ thread, doing, step }) =>
      fact(this.chip(thread), html`${doing} ${step ? html`<code class="faint">${step}</code>` : nothing}`),
    );
    return section("Threads", html`<dl class="doings">${rows}</dl>`);
  }

  private cursor({ thread, loaded }: Cursor, counter: number | null): TemplateResult {
    if (loaded === null) return this.chip(thread);
    const isStale = loaded !== counter;
    return html`<span class="waiter">${this.chip(thread)}
      <span class=${isStale ? "fault" : ""}>loaded ${loaded.toLocaleString("en")}${isStale ? ", now stale" : ""}</span></span>`;
  }

  private statement({ instructions, counter, cursors }: StatementMoment): TemplateResult {
    const lines = instructions.map(({ name, argument, in_callee }, index) => {
      const here = cursors.filter((cursor) => cursor.last_run === index);
      return html`<li class=${here.length ? "marked" : ""}>
        <code .style=${`margin-left: ${in_callee ? 2 : 0}ch`}>${name} ${argument}</code>
        <span class="chips">${here.map((cursor) => this.cursor(cursor, counter))}</span>
      </li>`;
    });
    const value = html`<p class="counter"><code>counter</code> is <strong>${counter?.toLocaleString("en")}</strong></p>`;
    return section(
      "Bytecode, at each thread's last stop",
      html`${counter === null ? nothing : value}<ol class="code">${lines}</ol>`,
    );
  }

  render(moment: Moment): TemplateResult {
    const { code, gils, statements } = moment;
    const algorithm = html`<ol class="code">${code.map((line) => this.line(line, moment.narration?.thread))}</ol>`;
    const state = [
      this.some(gils, MOST.gils, (gil) => this.gil(gil, gils.length === 1), "GILs"),
      this.cores(moment),
      this.threads(moment),
    ];
    const toggle = html`<button type="button" class="link" @click=${this.toggleAll}
      >${this.showsAll ? "Shorten the lists" : "Show the lists in full"}</button>`;
    return html`<div class="machine">
      <div>${section("The algorithm", algorithm)}</div>
      <div>${state}${this.hasLongList ? toggle : nothing}${statements.map((each) => this.statement(each))}</div>
    </div>`;
  }
}
