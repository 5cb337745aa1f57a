/** The buttons that move the playhead. They appear under the chart and in the "Step through" tab. */
import { html, svg, type TemplateResult } from "lit";

export type Move = "previous" | "toggle" | "next";

/** What the chart's own buttons, keys and axis ask of the stepper. */
export interface Playback {
  buttons(): TemplateResult;
  move(move: Move): void;
  seek(at: number): void;
}

const icon = (path: string): TemplateResult =>
  html`<svg viewBox="0 0 12 12" aria-hidden="true">${svg`<path d=${path} />`}</svg>`;

export function transportView(playing: boolean, move: (move: Move) => void): TemplateResult {
  return html`<span class="transport">
    <button type="button" aria-label="Previous event" title="Previous event" @click=${() => move("previous")}
      >${icon("M1 1h2v10H1zM11 1v10L3 6z")}</button>
    <button type="button" class="play" @click=${() => move("toggle")}
      >${icon(playing ? "M2 1h3v10H2zM7 1h3v10H7z" : "M2 1v10l9-5z")}${playing ? "Pause" : "Play"}</button>
    <button type="button" aria-label="Next event" title="Next event" @click=${() => move("next")}
      >${icon("M9 1h2v10H9zM1 1v10l8-5z")}</button>
  </span>`;
}
