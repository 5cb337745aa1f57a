/** What the page and an embed can show beside the chart: the comparison, and the tabs that explain the run. */
import { html, type TemplateResult } from "lit";
import { bytecodesView } from "./bytecodes.ts";
import type { Opened } from "./explore/views.ts";
import type { OnDemand } from "./on-demand.ts";
import type { Extent } from "./recovery.ts";
import type { Stepper } from "./stepper.ts";
import type { Tab, Tabs } from "./tabs.ts";
import { type Move, type Playback, transportView } from "./transport.ts";
import type { Viewer } from "./viewer.ts";
import "./explore/compare.ts";
import "./tabs.ts";

/** The playhead and most tabs need the second module, so it sets out when the reader comes near them. */
function anticipate({ target }: Event): void {
  if (!(target as Element).closest(".transport, [role=tablist]")) return;
  // The tab that needs it says what went wrong.
  import("./panels.ts").then((panels) => panels.loadExtras()).catch(() => {});
}

export class Details implements Playback {
  private comparison?: Opened;
  private sweep?: Opened;
  private playing = false;

  /** `later` has the tabs' elements. */
  constructor(
    private readonly viewer: Viewer,
    private readonly later: OnDemand,
  ) {
    for (const type of ["pointerover", "focusin"]) viewer.addEventListener(type, anticipate);
  }

  /** Opens the comparison and the sweep as the viewer's settings have them. */
  reopen(extent: Extent): void {
    const { viewer } = this;
    // This tab runs nothing, and is where the scenario can be mended.
    if (extent !== "all") viewer.settings = { ...viewer.settings, tab: "json" };
    const { compare, compare_view, sweep } = viewer.settings;
    const scenario = viewer.sheet.json;
    this.comparison = extent === "all" ? { scenario, setting: compare, view: compare_view } : { scenario };
    this.sweep = { scenario, setting: sweep };
    this.playing = false;
  }

  /** Opens a tab as if for the first time. */
  openAfresh(tab: string): void {
    this.sweep = { scenario: this.viewer.sheet.json };
    this.viewer.remember({ tab, sweep: undefined });
  }

  buttons(): TemplateResult {
    return transportView(this.playing, (move) => this.move(move));
  }

  async move(move: Move): Promise<void> {
    this.viewer.remember({ tab: "step" });
    (await this.stepper())?.move(move);
  }

  async seek(at: number): Promise<void> {
    (await this.stepper())?.seek(at);
  }

  private async stepper(): Promise<Stepper | null> {
    await this.later.fetch();
    await this.viewer.querySelector<Tabs>("gil-tabs")?.updateComplete;
    const stepper = this.viewer.querySelector<Stepper>("gil-stepper");
    await stepper?.updateComplete;
    return stepper;
  }

  private readonly onPlaying = ({ detail: playing }: CustomEvent<boolean>): void => {
    this.playing = playing;
    this.viewer.requestUpdate();
  };

  readonly onScenario = ({ detail: json }: CustomEvent<string>): void => this.viewer.adopt(json);

  rememberAs(key: string): (event: CustomEvent<string>) => void {
    return ({ detail: value }) => this.viewer.remember({ [key]: value });
  }

  renderComparison(capacity?: number): TemplateResult {
    const { sheet, consent } = this.viewer;
    return html`<gil-compare .scenario=${sheet.json} .consent=${consent} .opened=${this.comparison}
      .capacity=${capacity} @open=${this.onScenario} @setting=${this.rememberAs("compare")}
      @view=${this.rememberAs("compare_view")}></gil-compare>`;
  }

  /** A tab whose element is fetched on demand. */
  tab(id: string, label: string, content: TemplateResult): Tab {
    return { id, label, content: this.later.view(content) };
  }

  /** The tabs that an embed can have too. The first is open until the reader chooses. */
  get tabs(): Tab[] {
    const { sheet, chart, consent, busy, story, selection } = this.viewer;
    const run = busy ? undefined : story;
    return [
      this.tab(
        "why",
        "Why it waited",
        html`<gil-why .chart=${chart} .run=${run} .selection=${selection}></gil-why>`,
      ),
      this.tab(
        "step",
        "Step through",
        html`<gil-stepper .chart=${chart} .run=${run} @playing=${this.onPlaying}></gil-stepper>`,
      ),
      this.tab("figures", "Figures", html`<gil-plots .chart=${chart} .run=${run}></gil-plots>`),
      this.tab(
        "sweep",
        "Sweep",
        html`<gil-sweep .scenario=${sheet.json} .consent=${consent} .opened=${this.sweep}
          @open=${this.onScenario} @setting=${this.rememberAs("sweep")}></gil-sweep>`,
      ),
      { id: "bytecodes", label: "Bytecodes", content: bytecodesView(sheet.listings) },
    ];
  }

  renderTabs(tabs: Tab[], look = ""): TemplateResult {
    const { story, busy, settings } = this.viewer;
    // Their code must not hold up the first chart, unless a tab has been asked for.
    if (story || !busy || settings.tab) this.later.fetch();
    return html`<gil-tabs class=${look} .tabs=${tabs} .chosen=${settings.tab} @open=${this.rememberAs("tab")}></gil-tabs>`;
  }
}
