/** The strip of tabs under the chart. Emits `open` with a tab's id. */
import { html, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { Part } from "./element.ts";

export interface Tab {
  /** Its name in a link. */
  id: string;
  label: string;
  /** Stays in the page while the tab is closed, so that it keeps what was typed. `null` leaves the tab out. */
  content: TemplateResult | null;
}

@customElement("gil-tabs")
export class Tabs extends Part {
  @property({ attribute: false }) tabs: Tab[] = [];
  @property() name = "Details";
  /** The first tab is open if this names none. */
  @property({ attribute: false }) chosen?: string;

  private get present(): Tab[] {
    return this.tabs.filter((tab) => tab.content);
  }

  private get opened(): Tab {
    return this.present.find((tab) => tab.id === this.chosen) ?? this.present[0];
  }

  private onKey(event: KeyboardEvent): void {
    const tabs = this.present;
    const at = tabs.indexOf(this.opened);
    const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { id } = tabs[(next + tabs.length) % tabs.length];
    this.querySelector<HTMLElement>(`#${id}-tab`)?.focus();
    this.emit<string>("open", id);
  }

  protected override render(): TemplateResult {
    const { present, opened } = this;
    const key = (tab: Tab): string => tab.id;
    const button = ({ id, label }: Tab): TemplateResult =>
      html`<button type="button" role="tab" id="${id}-tab" aria-controls="${id}-panel"
        aria-selected=${id === opened.id} tabindex=${id === opened.id ? 0 : -1}
        @click=${() => this.emit<string>("open", id)}>${label}</button>`;
    const panel = ({ id, content }: Tab): TemplateResult =>
      html`<div role="tabpanel" id="${id}-panel" aria-labelledby="${id}-tab" tabindex="0"
        ?hidden=${id !== opened.id}>${content}</div>`;
    return html`<div role="tablist" aria-label=${this.name} @keydown=${this.onKey}>${repeat(present, key, button)}</div>
      ${repeat(present, key, panel)}`;
  }
}
