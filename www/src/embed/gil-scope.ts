/** gil-scope.js: an embed as an element, for any page. docs/embedding.md describes it. */
import type { Report, Scenario } from "#types";
import { init } from "#wasm";
import { toJson } from "../../module/json.ts";
import { problemNotice } from "../notices.ts";
import { forceTheme } from "../screen.ts";
import { type Opening, openSource, type Source } from "../source.ts";
import { adoptStyles } from "../style-sheets.ts";
import { embedOf } from "./embed.ts";
import { Guest } from "./guest.ts";
import { siteBesideScript } from "./site.ts";
import { embedStyles } from "./styles.ts";

const SOURCES = ["lesson", "link", "src"];
/** These overrule a link's pairs of the same names. */
const OPTIONS = ["controls", "panels", "view", "theme"];

/** Nothing is inherited from the host's page. */
const ISOLATION = `
  :host { display: block }
  :host([hidden]) { display: none }
  .root { all: initial; direction: ltr; display: block; container: embed / inline-size }`;

export class GilScope extends HTMLElement {
  static readonly observedAttributes: string[] = [...SOURCES, ...OPTIONS];

  #root = Object.assign(document.createElement("div"), { className: "root" });
  #sight = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
  );
  /** What `scenario` was last set to. */
  #json?: string;
  #result: Report | null = null;
  /** The reader's edits, while the element is out of the page. */
  #parked?: Opening;
  /** Counts starts and stops, so that a slow start can tell that it has been overtaken. */
  #turn = 0;
  #started = false;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    adoptStyles(shadow, ISOLATION + embedStyles);
    shadow.append(this.#root);
    this.#showPlaceholder();
    // A script may have set it before this one was loaded, and that value hides the accessor.
    if (Object.hasOwn(this, "scenario")) {
      const early = this.scenario;
      Reflect.deleteProperty(this, "scenario");
      this.scenario = early;
    }
  }

  /** The scenario on screen, with the reader's edits, or null until there is one. Set it to show another. */
  get scenario(): Scenario | null {
    const json = (this.#embed?.current ?? this.#parked)?.sheet?.json;
    return json ? JSON.parse(json) : null;
  }

  set scenario(scenario: Scenario | string | null) {
    this.#json = scenario === null ? undefined : typeof scenario === "string" ? scenario : toJson(scenario);
    this.#restart();
  }

  /** The last finished run's figures, as `run_scenario` returns them, or null until there is one. */
  get result(): Report | null {
    return this.#result;
  }

  connectedCallback(): void {
    if (!this.#started) this.#sight.observe(this);
  }

  disconnectedCallback(): void {
    this.#sight.disconnect();
    this.#parked = this.#embed?.current ?? this.#parked;
    // An element that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (value === before) return;
    if (SOURCES.includes(name) && this.isConnected && (this.#started || before !== null))
      this.#json = undefined;
    if (name === "theme") forceTheme(this.#root, value ?? undefined);
    else this.#restart();
  }

  get #embed(): Guest | undefined {
    const shown = this.#root.firstChild;
    return shown instanceof Guest ? shown : undefined;
  }

  get #source(): Source {
    if (this.#json !== undefined) return { json: this.#json };
    const [lesson, link, src] = SOURCES.map((name) => this.getAttribute(name) ?? undefined);
    return { lesson, link, src, json: (this.querySelector("script") ?? this).textContent ?? "" };
  }

  #showPlaceholder(): void {
    const placeholder = Object.assign(document.createElement("p"), { className: "placeholder" });
    placeholder.textContent = "Loading gilscope…";
    this.#root.replaceChildren(placeholder);
  }

  #stop(): void {
    this.#turn += 1;
    this.#started = false;
    this.#showPlaceholder();
  }

  #restart(): void {
    this.#parked = undefined;
    this.#result = null;
    // Attributes that are set together make one start.
    const turn = ++this.#turn;
    if (this.#started) queueMicrotask(() => turn === this.#turn && this.#start());
  }

  async #start(): Promise<void> {
    const turn = ++this.#turn;
    this.#sight.disconnect();
    this.#started = true;
    const shown = await this.#load().catch((error: Error) => problemNotice(error.message));
    if (turn !== this.#turn) return;
    this.#root.replaceChildren(shown);
    if (shown instanceof Guest) {
      forceTheme(this.#root, shown.opening.settings.theme);
      shown.inSection = true;
      shown.addEventListener("result", (event) => this.#announce((event as CustomEvent<Report>).detail));
    } else {
      this.dispatchEvent(new CustomEvent("error", { detail: shown.textContent }));
    }
  }

  async #load(): Promise<HTMLElement> {
    await init();
    const opening = this.#parked ?? (await openSource(this.#source));
    const given = OPTIONS.filter((name) => this.hasAttribute(name) && (!this.#parked || name === "theme"));
    const options = Object.fromEntries(given.map((name) => [name, this.getAttribute(name) ?? undefined]));
    const named = this.getAttribute("site");
    const site = named === null ? siteBesideScript : new URL(named, document.baseURI).href;
    return embedOf({ ...opening, settings: { ...opening.settings, ...options } }, site);
  }

  #announce(report: Report): void {
    this.#result = report;
    this.dispatchEvent(new CustomEvent("result", { detail: report, bubbles: true, composed: true }));
  }
}

customElements.define("gil-scope", GilScope);

declare global {
  interface HTMLElementTagNameMap {
    "gil-scope": GilScope;
  }
}
