/** News of a trap in either wasm module. That module then starts afresh, and every object from it is dead. */

export const TRAP_MESSAGE: string = "gilscope ran out of memory, or met a bug of its own.";

const traps = new WeakSet<Error>();
const news = new EventTarget();
let working: object | undefined;

export const isTrap = (thrown: unknown): boolean => traps.has(thrown as Error);

export function reportTrap(error: Error): void {
  traps.add(error);
  news.dispatchEvent(new Event("trap"));
}

/** `listener` must not call wasm before it returns. It is told whose work trapped, if that is known. */
export function onTrap(listener: (culprit?: object) => void, signal?: AbortSignal): void {
  news.addEventListener("trap", () => listener(working), { signal });
}

/** Embeds share a module, and one's trap should not count against the rest. */
export function onBehalfOf<Result>(owner: object, work: () => Result): Result {
  const outer = working;
  working = owner;
  try {
    return work();
  } finally {
    working = outer;
  }
}
