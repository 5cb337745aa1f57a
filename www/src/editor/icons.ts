/** Buttons that are only a picture. */
import { html, type TemplateResult } from "lit";

const PATHS = {
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  duplicate: "M6 6h7v7H6zM10 3H3v7",
  remove: "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9",
};

export type Icon = keyof typeof PATHS;

export function iconButton(icon: Icon, label: string, act: () => void, disabled = false): TemplateResult {
  return html`<button type="button" class="icon" data-tool=${icon} aria-label=${label} title=${label}
    aria-disabled=${disabled} @click=${act}>
    <svg viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[icon]} /></svg>
  </button>`;
}
