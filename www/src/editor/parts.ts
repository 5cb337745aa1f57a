/** Draws a form that Rust describes: panels that open, and lists that are added to. */
import { html, nothing, type TemplateResult } from "lit";
import type { FormList, FormPanel, FormPart, Offer, Verb } from "#types";
import { withCode } from "../views.ts";
import { type FieldHost, fieldView } from "./field.ts";
import { iconButton } from "./icons.ts";

export interface FormHost extends FieldHost {
  /** The list whose offers are showing. */
  offering: string | undefined;
  toggle(panel: FormPanel): void;
  rearrange(verb: Verb, path: string, text?: string): void;
}

const TOOLS = [
  ["up", "Move up"],
  ["down", "Move down"],
  ["duplicate", "Duplicate"],
  ["remove", "Remove"],
] as const;

export const faultsView = (faults: string[]): TemplateResult[] =>
  faults.map((fault) => html`<p class="help fault" role="alert">${fault}</p>`);

export function partsView(parts: FormPart[], host: FormHost): TemplateResult[] {
  return parts.map((part) => {
    if (part.part === "input") return fieldView(part, host);
    return part.part === "list" ? listView(part, host) : panelView(part, host);
  });
}

function toolsView({ tools, path }: FormPanel, host: FormHost): TemplateResult {
  const tool = ([verb, label]: (typeof TOOLS)[number]): TemplateResult => {
    const possible = tools.includes(verb);
    return iconButton(verb, label, () => possible && host.rearrange(verb, path), !possible);
  };
  return html`<div class="tools">${TOOLS.map(tool)}</div>`;
}

function panelView(panel: FormPanel, host: FormHost): TemplateResult {
  const { path, title, summary, help, member, open, lead, tools } = panel;
  const kind = member ? "is-member" : tools.length ? "is-item" : "is-section";
  const glance = (): TemplateResult =>
    html`<div class="steps">
      ${member?.steps.map((step) => html`<code>${step}</code>`)}${member?.traits.map((trait) => html`<span>${trait}</span>`)}
    </div>`;
  const body = (): TemplateResult =>
    html`<div class="inside">
      ${help ? html`<p class="help">${withCode(help)}</p>` : nothing} ${partsView(panel.parts, host)}
    </div>`;
  // A step's nested steps come after its options, which would otherwise open far from its title.
  const [nested, values] = [true, false].map((isList) =>
    lead.filter(({ part }) => (part === "list") === isList),
  );
  return html`<div class="panel ${kind} ${open ? "open" : ""}" role="group" aria-label=${title} data-path=${path}>
    <button type="button" class="opener" aria-expanded=${open} @click=${() => host.toggle(panel)}>
      ${member ? html`<span class="swatch" .style=${`background: ${member.color}`}></span>` : nothing}
      <bdi>${title}</bdi> <span class="summary">${summary}</span>
    </button>
    ${partsView(values, host)} ${member && !open ? glance() : nothing}
    ${open && tools.length ? toolsView(panel, host) : nothing} ${open ? body() : nothing}
    ${partsView(nested, host)} ${faultsView(panel.faults)}
  </div>`;
}

function offersView({ path, offers, adder }: FormList, host: FormHost): TemplateResult {
  const offer = ({ name, help }: Offer): TemplateResult =>
    html`<button type="button" class=${help ? "" : "brief"} @click=${() => host.rearrange("add", path, name)}>
      <strong>${name}</strong> <span class="help">${withCode(help)}</span></button>`;
  const under = (heading: string): TemplateResult =>
    html`${heading ? html`<span class="heading">${heading}</span>` : nothing}
      ${offers.filter((each) => each.heading === heading).map(offer)}`;
  return html`<div class="offers" role="group" aria-label=${adder}>
    ${[...new Set(offers.map(({ heading }) => heading))].map(under)}
  </div>`;
}

function listView(list: FormList, host: FormHost): TemplateResult {
  const { path, title, help, items, adder, offers, faults } = list;
  const offering = host.offering === path;
  const add = (): void => {
    if (offers.length) host.offering = offering ? undefined : path;
    else host.rearrange("add", path);
  };
  // An empty list is only unfinished, and does not need red ink.
  const hint = items.length || offering ? "" : faults.join(" ") || help;
  return html`<div class="list" data-path=${path}>
    <span class="heading">${title}</span>
    ${items.map((item) => panelView(item, host))}
    ${hint ? html`<p class="help">${withCode(hint)}</p>` : nothing} ${items.length ? faultsView(faults) : nothing}
    <button type="button" class="adder" aria-expanded=${offers.length ? offering : nothing} @click=${add}>${adder}</button>
    ${offering ? offersView(list, host) : nothing}
  </div>`;
}
