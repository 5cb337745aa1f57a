/** The Embed dialog: what to show, a live preview, and the code for each kind of host. */

import { html, nothing, type TemplateResult } from "lit";
import { customElement, query, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import type { Sheet, Snippet } from "#types";
import type { Chart } from "../chart.ts";
import { download } from "../download.ts";
import { Part } from "../element.ts";
import { makeFile } from "../export-files.ts";
import { embed_snippets, loadExtras } from "../extras.ts";
import { faultsIn, faultText } from "../faults.ts";
import { readJson } from "../model.ts";
import { fragmentOf, type Settings } from "../source.ts";
import type { Tab } from "../tabs.ts";
import { withCode } from "../views.ts";
import { HEIGHT } from "./messages.ts";
import { PANELS, panelsIn, withoutOptions } from "./options.ts";
import "../copy-button.ts";

const THEMES = { "": "Reader's", light: "Light", dark: "Dark" };
/** Until the preview has reported its own. */
const USUAL_HEIGHT = 640;
const PICTURE_WIDTH = 800;

const site = new URL(".", location.href).href;

const toggled = (list: string[], item: string): string[] =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

@customElement("gil-embed-dialog")
export class EmbedDialog extends Part {
  /** There is none while the dialog is closed. */
  @state() private sheet?: Sheet;
  @state() private caption = "";
  @state() private controls: string[] = [];
  @state() private panels: string[] = [];
  @state() private theme = "";
  @state() private host = "HTML";
  @state() private height = USUAL_HEIGHT;
  @state() private hasExtras = false;
  @state() private fault?: string;
  @query("dialog") private dialog!: HTMLDialogElement;
  @query("iframe") private preview!: HTMLIFrameElement | null;
  private settings: Settings = {};
  private chart!: Chart;
  private previewed?: string;

  async show(sheet: Sheet, settings: Settings, chart: Chart): Promise<void> {
    this.chart = chart;
    [this.sheet, this.settings, this.fault, this.previewed] = [sheet, settings, undefined, undefined];
    this.caption = JSON.parse(sheet.json).caption ?? "";
    this.controls = ["python", sheet.controls.sliders[0].control];
    // What is open on the page is what its author is most likely pointing at.
    const open = settings.tab && settings.tab in PANELS ? [settings.tab] : [];
    this.panels = [...new Set([...panelsIn(withoutOptions(settings)), ...open])];
    await this.updateComplete;
    this.dialog.showModal();
    try {
      await loadExtras();
      this.hasExtras = true;
    } catch (thrown) {
      this.fault = faultsIn(thrown).map(faultText).join(" ");
    }
  }

  protected override firstUpdated(): void {
    addEventListener(
      "message",
      ({ source, data }) => {
        if (source === this.preview?.contentWindow && data?.subject === HEIGHT) this.height = data.height;
      },
      { signal: this.removal },
    );
  }

  protected override updated(): void {
    const address = this.sheet && `${site}embed.html#${this.fragment(this.sheet)}`;
    // Setting `src` would leave an entry in the page's history at each change.
    if (address && address !== this.previewed) this.preview?.contentWindow?.location.replace(address);
    this.previewed = address;
  }

  private fragment(sheet: Sheet): string {
    const { settings, controls, panels, theme } = this;
    return fragmentOf(sheet, {
      ...settings,
      controls: controls.join(),
      panels: panels.join() || "none",
      theme,
    });
  }

  private onCaption({ target }: Event): void {
    this.caption = (target as HTMLTextAreaElement).value;
    const scenario = { ...JSON.parse(this.sheet?.json ?? ""), caption: this.caption.trim() || undefined };
    const { sheet, faults } = readJson(JSON.stringify(scenario));
    this.sheet = sheet ?? this.sheet;
    this.fault = faults?.map(faultText).join(" ");
  }

  private renderChecks(legend: string, key: "controls" | "panels", choices: string[][]): TemplateResult {
    const check = ([id, label]: string[]): TemplateResult => {
      const toggle = (): void => {
        this[key] = toggled(this[key], id);
      };
      return html`<label><input type="checkbox" .checked=${live(this[key].includes(id))} @change=${toggle} />${label}</label>`;
    };
    return html`<fieldset><legend class="heading">${legend}</legend>${choices.map(check)}</fieldset>`;
  }

  private renderChoices({ controls: { sliders, menus }, listings }: Sheet): TemplateResult {
    const controls = [...sliders, ...menus].map(({ control, label }) => [control, label]);
    const panels = Object.entries(PANELS).filter(([id]) => id !== "bytecodes" || listings.length);
    const theme = ([id, label]: string[]): TemplateResult => {
      const choose = (): void => {
        this.theme = id;
      };
      return html`<label><input type="radio" name="theme" .checked=${id === this.theme} @change=${choose} />${label}</label>`;
    };
    return html`<div class="choices">
      ${this.renderChecks("Controls", "controls", [["python", "Python version"], ...controls])}
      ${this.renderChecks("Panels", "panels", panels)}
      <fieldset class="themes"><legend class="heading">Theme</legend>${Object.entries(THEMES).map(theme)}</fieldset>
      <div>
        <label class="heading" for="embed-caption">Your own caption</label>
        <textarea id="embed-caption" rows="3" dir="auto" placeholder="In any language. It replaces the sentence."
          .value=${live(this.caption)} @input=${this.onCaption}></textarea>
        ${this.fault ? html`<p class="help fault" role="alert">${this.fault}</p>` : nothing}
      </div>
    </div>`;
  }

  private renderCode(name: string, code: string): TemplateResult {
    return html`<div class="code">
      <textarea aria-label=${name} rows="4" readonly .value=${code}
        @focus=${({ target }: Event) => (target as HTMLTextAreaElement).select()}></textarea>
      <gil-copy label="Copy" .text=${() => code}></gil-copy>
    </div>`;
  }

  private async savePicture(name: string, { json }: Sheet): Promise<void> {
    const choices = { width: PICTURE_WIDTH, dark: this.theme === "dark", transparent: false, inView: false };
    try {
      download(name, await makeFile(this.chart, "png", { ...choices, scenario: json }, this.removal));
    } catch (thrown) {
      this.fault = faultsIn(thrown).map(faultText).join(" ");
    }
  }

  private tab({ host, help, code, picture, once }: Snippet, sheet: Sheet): Tab {
    const save = (name: string): TemplateResult =>
      html`<button type="button" class="link" @click=${() => this.savePicture(name, sheet)}>Save ${name}</button>
        beside your text.`;
    const content = html`<p class="help">${withCode(help)} ${picture ? save(picture) : nothing}</p>
      ${this.renderCode(`${host} code`, code)}${once ? this.renderCode(`${host} shortcode`, once) : nothing}`;
    return { id: host, label: host, content };
  }

  private renderSnippets(sheet: Sheet): TemplateResult {
    const fragments = [this.fragment(sheet), fragmentOf(sheet, withoutOptions(this.settings))] as const;
    const snippets: Snippet[] = JSON.parse(embed_snippets(site, sheet.title, ...fragments, this.height));
    const choose = ({ detail }: CustomEvent<string>): void => {
      this.host = detail;
    };
    return html`<gil-tabs name="Where it goes" .tabs=${snippets.map((snippet) => this.tab(snippet, sheet))}
      .chosen=${this.host} @open=${choose}></gil-tabs>`;
  }

  private renderBody(sheet: Sheet): TemplateResult {
    return html`<div class="top">
        <h2 id="embed-heading">Embed this chart</h2>
        <button type="button" @click=${() => this.dialog.close()}>Close</button>
      </div>
      ${this.renderChoices(sheet)}
      <div class="output">
        ${this.hasExtras ? this.renderSnippets(sheet) : nothing}
        <span class="heading">Preview</span>
        <iframe title="Preview of the embed" height=${this.height}></iframe>
      </div>`;
  }

  protected override render(): TemplateResult {
    const closed = (): void => {
      this.sheet = undefined;
    };
    return html`<dialog class="embedding" aria-labelledby="embed-heading" closedby="any" @close=${closed}>
      ${this.sheet ? this.renderBody(this.sheet) : nothing}
    </dialog>`;
  }
}
