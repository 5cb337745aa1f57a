/** The scenario being edited, and the history that undo walks through. Every edit, from any part, comes here. */
import type { Sheet } from "#types";
import type { Framing } from "./chart.ts";

/** Edits from one source that follow each other this closely are one step, for undo and for the Back button. */
const SAME_EDIT_MS = 1500;
const MOST_STEPS = 200;

/** When the pointer that is now down was pressed. A drag is one step, however long it pauses. */
let pressedAt = Infinity;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  const note = (): void => {
    pressedAt = type === "pointerdown" ? performance.now() : Infinity;
  };
  addEventListener(type, note, { capture: true });
}

interface Version {
  sheet: Sheet;
  draft?: string;
  /** It came whole, as an example, a file or a link does, so the view of the one before means nothing in it. */
  whole: boolean;
}

export interface Revision {
  /** How to frame the new run. There is none if only the draft changed. */
  framing?: Framing;
  /** It is a step of its own, and not more of the last one. */
  fresh: boolean;
}

export class Editing {
  private past: Version[] = [];
  private future: Version[] = [];
  private current: Version;
  private lastEdit?: { source?: string; time: number };

  constructor(
    sheet: Sheet,
    private readonly revised: (revision: Revision) => void,
  ) {
    this.current = { sheet, whole: true };
  }

  /** The last scenario that could run. */
  get sheet(): Sheet {
    return this.current.sheet;
  }

  /** The JSON of a scenario that is being built, and cannot run yet. */
  get draft(): string | undefined {
    return this.current.draft;
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** `source` names the control that was used. An edit without one is always a step of its own. */
  edit(sheet: Sheet, source: string | undefined, framing: Framing): void {
    this.revised({ framing, fresh: this.advance({ sheet, whole: typeof framing === "object" }, source) });
  }

  /** `undefined` discards the draft. */
  keepDraft(draft: string | undefined, source?: string): void {
    this.revised({ fresh: this.advance({ sheet: this.sheet, draft, whole: false }, source) });
  }

  /** Takes the scenario that the address holds, which the caller runs. The first has nothing before it. */
  arrive(sheet: Sheet, first: boolean): void {
    if (first) this.current = { sheet, whole: true };
    else if (sheet.json !== this.sheet.json) this.advance({ sheet, whole: true });
  }

  undo(): void {
    this.travel(this.past, this.future, this.current.whole);
  }

  redo(): void {
    this.travel(this.future, this.past, Boolean(this.future.at(-1)?.whole));
  }

  private advance(next: Version, source?: string): boolean {
    const time = performance.now();
    const { lastEdit: last, current } = this;
    if (next.sheet.json === current.sheet.json && next.draft === current.draft) {
      this.current = { ...next, whole: current.whole };
      return false;
    }
    const follows = last !== undefined && (time - last.time < SAME_EDIT_MS || last.time >= pressedAt);
    const continues = source !== undefined && last?.source === source && follows;
    if (!continues) this.past = [...this.past, current].slice(-MOST_STEPS);
    this.lastEdit = { source, time };
    this.current = next;
    this.future = [];
    return !continues;
  }

  private travel(from: Version[], to: Version[], whole: boolean): void {
    const next = from.pop();
    if (!next) return;
    const runs = next.sheet.json !== this.sheet.json;
    to.push(this.current);
    // A new object tells each part that the scenario is not the one that it emitted itself.
    this.current = { ...next, sheet: { ...next.sheet } };
    this.lastEdit = undefined;
    const framing: Framing = whole ? { open: undefined } : "release";
    this.revised({ framing: runs ? framing : undefined, fresh: false });
  }
}

/** Ctrl or Cmd with Z, Shift+Z or Y. Text that is still being typed keeps the browser's own undo. */
export function onUndoKey(editing: Editing, event: KeyboardEvent): void {
  const key = event.key.toLowerCase();
  const isRedo = key === "y" && event.ctrlKey;
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !(key === "z" || isRedo)) return;
  const [target] = event.composedPath();
  if (target instanceof Element && target.matches(":read-write:not([data-applied])")) return;
  event.preventDefault();
  if (isRedo || event.shiftKey) editing.redo();
  else editing.undo();
}
