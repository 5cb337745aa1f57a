/** Keeps edits that cannot run, and so are not in the address, across a reload of the tab. */
import type { FaultyText } from "./json-view.ts";

const KEY = `gilscope ${location.pathname}`;

export interface Unfinished {
  /** The last scenario that could run. */
  link: string;
  /** What the forms hold. */
  draft?: string;
  /** What the JSON tab holds. */
  typed?: FaultyText;
}

let last: Unfinished | undefined;

export function keepUnfinished(work: Unfinished): void {
  if (work.link === last?.link && work.draft === last.draft && work.typed === last.typed) return;
  last = work;
  try {
    sessionStorage.removeItem(KEY);
    if (work.draft || work.typed) sessionStorage.setItem(KEY, JSON.stringify(work));
  } catch {
    // A sandboxed frame has no storage, and any may be full. The edits are still on screen.
  }
}

/** Another link opens clean. A reload may find the address a moment behind the edits, so there it need not match. */
export function keptUnfinished(link: string): Unfinished | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  try {
    const work: Unfinished | null = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    return work && (work.link === link || arrival?.type === "reload") ? work : undefined;
  } catch {
    return undefined;
  }
}
