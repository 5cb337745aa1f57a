/** Finds the phrase that an event is about, and shows a term's meaning beside it. */
import type { Lesson } from "./lesson.ts";

const MARGIN = 8;

export const phraseOf = ({ target }: Event): HTMLElement | null =>
  (target as Element).closest("[data-point], [data-try], [data-term]");

/** A phrase is no real button, so it has to be given one's keys. */
export function pressPhrase(event: KeyboardEvent): void {
  const phrase = phraseOf(event);
  if (!phrase || ![" ", "Enter"].includes(event.key)) return;
  event.preventDefault();
  phrase.click();
}

export function define(phrase: HTMLElement, { terms }: Lesson, site: string): void {
  const id = phrase.dataset.term ?? "";
  const card = Object.assign(document.createElement("div"), { className: "meaning", popover: "auto" });
  Object.assign(card, { role: "dialog", ariaLabel: terms[id].name, tabIndex: -1, innerHTML: terms[id].html });
  const href = new URL(`lessons/glossary.html#${id}`, site).href;
  card.prepend(Object.assign(document.createElement("strong"), { textContent: terms[id].name }));
  card.append(
    Object.assign(document.createElement("a"), { href, target: "_blank", textContent: "Glossary" }),
  );
  card.addEventListener("toggle", () => card.matches(":popover-open") || card.remove());
  phrase.closest("gil-passage")?.append(card);
  card.showPopover();
  const { left, top, bottom } = phrase.getBoundingClientRect();
  const fitsBelow = bottom + card.offsetHeight + MARGIN < innerHeight;
  const x = Math.max(
    MARGIN,
    Math.min(left, document.documentElement.clientWidth - card.offsetWidth - MARGIN),
  );
  const y = fitsBelow ? bottom + MARGIN : top - card.offsetHeight - MARGIN;
  Object.assign(card.style, { left: `${x + scrollX}px`, top: `${y + scrollY}px` });
  card.focus({ preventScroll: true });
}
