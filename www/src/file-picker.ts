/** A button that asks for files. */
import { html, type TemplateResult } from "lit";

export function filePicker(label: string, picked: (files: File[]) => void): TemplateResult {
  const ask = ({ target }: Event): void => ((target as Element).nextElementSibling as HTMLElement).click();
  const take = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    picked([...(input.files ?? [])]);
    // Otherwise the same file could not be opened twice.
    input.value = "";
  };
  return html`<button type="button" @click=${ask}>${label}</button>
    <input type="file" accept=".json,.jsonc,application/json" multiple hidden @change=${take} />`;
}
