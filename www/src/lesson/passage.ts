/** Some of a lesson's HTML. Only its figures change, so a phrase in it keeps the focus from run to run. */
import { html, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import { Part } from "../element.ts";

@customElement("gil-passage")
export class Passage extends Part {
  @property({ attribute: false }) text = "";
  @property({ attribute: false }) figures: string[] = [];

  protected override render(): TemplateResult {
    return html`${unsafeHTML(this.text.replace(/\{\{(\d+)\}\}/g, '<span data-figure="$1"></span>'))}`;
  }

  protected override updated(): void {
    for (const figure of this.querySelectorAll<HTMLElement>("[data-figure]")) {
      figure.textContent = this.figures[Number(figure.dataset.figure)] ?? "";
    }
  }
}

export const passage = (text: string, figures: string[] = []): TemplateResult =>
  html`<gil-passage .text=${text} .figures=${figures}></gil-passage>`;
