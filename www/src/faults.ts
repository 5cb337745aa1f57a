/** Whatever went wrong, as words for the reader. */
import { html, nothing } from "lit";
import type { Diagnostic } from "#types";
import { isTrap, TRAP_MESSAGE } from "../module/traps.ts";

/** What the second module threw, or else what went wrong in loading it or reading a file. */
export const faultsIn = (thrown: unknown): Diagnostic[] =>
  typeof thrown === "string"
    ? JSON.parse(thrown)
    : [{ path: "", message: isTrap(thrown) ? TRAP_MESSAGE : (thrown as Error).message, line: null }];

export const faultText = ({ path, message }: Diagnostic): string => (path ? `${path}: ${message}` : message);

export const faultsView = (faults?: Diagnostic[]): unknown =>
  faults ? html`<p class="fault faults" role="alert">${faults.map(faultText).join(" ")}</p>` : nothing;
