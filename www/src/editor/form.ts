/** The forms for a scenario's JSON. Emits `revise` with the JSON that each edit gives, which may not run yet. */

import { html, type PropertyValues, type TemplateResult } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import type { Change, Changed, Form, FormInput, FormPanel, Sheet, Verb } from "#types";
import { Part } from "../element.ts";
import { change_draft, draft_form } from "../extras.ts";
import { faultsIn } from "../faults.ts";
import { readJson } from "../model.ts";
import type { Typed } from "./field.ts";
import { type FormHost, faultsView, partsView } from "./parts.ts";

export interface FormEdit {
  json: string;
  /** There is none if it cannot run yet. */
  sheet?: Sheet;
  /** The input that it came from, if it changed one value. */
  input?: FormInput;
}

const keyOf = ({ verb, path }: FormInput): string => `${verb}${path}`;
let forms = 0;

@customElement("gil-form")
export class ScenarioForm extends Part implements FormHost {
  @property({ attribute: false }) json = "";
  @state() offering: string | undefined;
  /** The paths of the open panels. */
  @state() private open: string[] = [];
  private form!: Form;
  private readonly typed = new Map<string, Typed>();
  /** What the last edit here gave. Any other `json` is an undo or another scenario. */
  private emitted?: string;
  private nextFocus?: { path: string; selector: string };
  private readonly idPrefix = `form${forms++}-`;
  private ids = 0;

  constructor() {
    super();
    this.addEventListener("keydown", ({ key }) => {
      const list = this.offering;
      if (key !== "Escape" || list === undefined) return;
      this.offering = undefined;
      this.focusOn(list, ":scope > .adder");
    });
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("json") && this.json !== this.emitted) {
      this.typed.clear();
      this.emitted = undefined;
    }
    if (changed.has("json") || changed.has("open")) this.form = JSON.parse(draft_form(this.json, this.open));
  }

  /** Opens the thread or client at this place in the outline, and nothing else. */
  showMember(index: number): void {
    const lists = this.form.parts.flatMap((part) => (part.part === "list" ? part.items : []));
    const { path } = lists[index] ?? {};
    if (!path) return;
    this.open = [path];
    this.focusOn(path, ".opener");
  }

  /** Offers the kinds of thread that can be added to this scenario. */
  offerThreads(json = this.json): void {
    this.json = json;
    this.open = [];
    this.offering = "/threads";
    this.focusOn(this.offering, ".offers button");
  }

  nextId(): string {
    return `${this.idPrefix}${this.ids++}`;
  }

  typedIn(input: FormInput): Typed | undefined {
    return this.typed.get(keyOf(input));
  }

  /** A half-typed value is not yet a mistake, so faults wait until it is committed. */
  type(input: FormInput, text: string): void {
    const applied = input.eager && text.trim() !== "" && !this.apply({ ...input, text }, input);
    this.typed.set(keyOf(input), { text, applied });
    this.requestUpdate();
  }

  commit(input: FormInput, text: string): void {
    const fault = text === input.value ? undefined : this.apply({ ...input, text }, input);
    if (fault) this.typed.set(keyOf(input), { text, applied: false, fault });
    else this.typed.delete(keyOf(input));
    this.requestUpdate();
  }

  toggle({ path, open }: FormPanel): void {
    this.open = open ? this.open.filter((other) => other !== path) : [...this.open, path];
  }

  rearrange(verb: Verb, path: string, text = ""): void {
    this.offering = undefined;
    // What was typed is known by its path, and paths are about to move.
    if (verb !== "add") this.typed.clear();
    this.apply({ verb, path, text });
  }

  /** Returns why the change is refused, if it is. */
  private apply({ verb, path, text }: Change, input?: FormInput): string | undefined {
    let changed: Changed;
    try {
      changed = JSON.parse(change_draft(this.json, JSON.stringify({ verb, path, text }), this.open));
    } catch (thrown) {
      return faultsIn(thrown)[0].message;
    }
    this.open = changed.open;
    const { sheet } = readJson(changed.json);
    this.json = this.emitted = sheet?.json ?? changed.json;
    this.emit<FormEdit>("revise", { json: this.json, sheet, input: verb === "switch" ? undefined : input });
    const moved = verb === "up" || verb === "down";
    const within = moved ? `[data-tool=${verb}]` : verb === "remove" ? "button" : "input, select";
    if (changed.focus) this.focusOn(changed.focus, within);
    return undefined;
  }

  private focusOn(path: string, selector: string): void {
    this.nextFocus = { path, selector };
    this.requestUpdate();
  }

  private moveFocus(path: string, selector: string): void {
    const part = this.querySelector(`[data-path="${CSS.escape(path)}"]`);
    const target = part?.querySelector<HTMLElement>(selector) ?? part?.querySelector<HTMLElement>("button");
    this.reveal(part);
    // On a touch screen, a box with the focus brings up a keyboard that hides the form.
    if (target instanceof HTMLInputElement && matchMedia("(pointer: coarse)").matches) return;
    target?.focus({ preventScroll: true });
    if (target instanceof HTMLInputElement) target.select();
  }

  /** Beside the chart, only the form may scroll. The page would take the chart with it. */
  private reveal(part: Element | null): void {
    const { scrollX, scrollY } = window;
    part?.scrollIntoView({ block: "nearest" });
    if (getComputedStyle(this).overflowY === "auto") window.scrollTo(scrollX, scrollY);
  }

  protected override updated(changed: PropertyValues): void {
    const { nextFocus } = this;
    this.nextFocus = undefined;
    if (nextFocus) this.moveFocus(nextFocus.path, nextFocus.selector);
    else if (changed.has("offering")) this.reveal(this.querySelector(".offers"));
  }

  protected override render(): TemplateResult {
    this.ids = 0;
    return html`${faultsView(this.form.faults)}${partsView(this.form.parts, this)}`;
  }
}
