/** Times each feature through each interface that has it, on a small run, a long one and a crowded one. */
import { execFileSync } from "node:child_process";
import { linkTo, packed } from "./links.js";
import { crowd } from "./scenarios.js";
import { blankPage, timeWasm } from "./simulation.js";
import { median, medianMs, rounded } from "./statistics.js";

/** @import { Browser, Page } from "@playwright/test" */

const ROUNDS = 3;
const SWEEP = ["interpreter.switch_interval", "1ms,2ms,5ms,10ms"];

const service = {
  clients: [{ name: "web", rate: 150 }],
  threads: [
    { name: "pool", count: 4, repeat: "forever", steps: [{ recv: "web" }, { io: "2ms" }, { send: "web" }] },
    { name: "reports", repeat: "forever", steps: [{ python: { exponential: "8ms" } }, { io: "4ms" }] },
  ],
};
const SIZES = [
  { size: "2 s of a service", scenario: service, seconds: 2 },
  { size: "20 s of it", scenario: service, seconds: 20 },
  { size: "1,000 threads on 64 cores", scenario: crowd, seconds: 0.2 },
];

/**
 * @typedef {object} Action
 * @property {string} name
 * @property {string} [press] selects what is clicked
 * @property {string} [slide] selects a slider, which is moved to its middle
 * @property {string} until selects what appears when the work is done
 */
const STEPPED = "gil-stepper [aria-busy=false] .narration";
const RAN = ":is(main, gil-embed > .result)[aria-busy=false]";
/** @type {Action[]} In one visit, and in this order. The selection and the playhead begin near the run's end. */
const ACTIONS = [
  { name: "draw", press: "[aria-label='Zoom in']", until: RAN },
  { name: "explain", press: "#why-tab", until: "gil-why [aria-busy=false] .causes" },
  { name: "step", press: "#step-tab", until: STEPPED },
  { name: "step back", press: "gil-stepper [aria-label='Previous event']", until: STEPPED },
  { name: "seek back", slide: "[aria-label=Playhead]", until: STEPPED },
  { name: "sweep", press: "#sweep-tab", until: "gil-sweep > [aria-busy=false]" },
  { name: "advise", press: "#advice-tab", until: "gil-advice > [aria-busy=false]" },
];

/**
 * From the input to a frame that shows its outcome. Reading a pixel makes the browser finish painting.
 * @param {Page} page
 * @param {Omit<Action, "name"> & { follow?: string }} action With no input, the clock runs from navigation.
 */
const time = (page, action) =>
  page.evaluate(async ({ press, slide, follow, until }) => {
    const target = /** @type {HTMLInputElement} */ (document.querySelector(press ?? slide ?? "body"));
    await new Promise(requestAnimationFrame);
    const start = (press ?? slide ?? follow) ? performance.now() : 0;
    if (press) target.click();
    if (slide) {
      target.valueAsNumber = Number(target.max) / 2;
      target.dispatchEvent(new Event("input"));
    }
    if (follow) {
      location.hash = follow;
      await new Promise((followed) => addEventListener("hashchange", followed));
    }
    do {
      await new Promise(requestAnimationFrame);
      if (performance.now() - start > 60_000) throw new Error(`A minute passed with no ${until}`);
    } while (!document.querySelector(until));
    document.querySelector("canvas")?.getContext("2d")?.getImageData(0, 0, 1, 1);
    return performance.now() - start;
  }, action);

/**
 * @param {Browser} browser
 * @param {string} address
 * @param {Action[]} actions
 * @param {Job} job
 */
async function visit(browser, address, actions, { scenario, late }) {
  // Figures is open at first, since one tab must be, and it leaves the others' replays undone.
  const settings = `&panels=figures,why,step,sweep&tab=figures&view=all&select=0-${late}&playhead=${late}`;
  const link = (/** @type {number} */ seed) =>
    `${linkTo({ ...scenario, seed })}${settings}&sweep=${packed({ vary: [SWEEP] })}`;
  const plotted = { until: "gil-plots [aria-busy=false] canvas" };
  /** @type {Record<string, number>[]} */
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 1600 } });
    await page.goto(address + link(2), { waitUntil: "commit" });
    /** @type {Record<string, number>} */
    const times = { "open link": await time(page, { until: RAN }) };
    times["and plots"] = await time(page, plotted);
    times.run = await time(page, { follow: link(1), until: RAN });
    await time(page, plotted);
    for (const action of actions) times[action.name] = await time(page, action);
    rounds.push(times);
    await page.close();
  }
  const names = Object.keys(rounds[0]);
  return Object.fromEntries(names.map((name) => [name, rounded(median(rounds.map((times) => times[name])))]));
}

/** @typedef {{ scenario: object, late: number }} Job `late` is an instant near the run's end, in nanoseconds. */

/** @type {Record<string, (job: Job, rig: { browser: Browser, url: string, cli: () => string }) => Promise<object>>} */
const INTERFACES = {
  page: (job, { browser, url }) => visit(browser, url, ACTIONS, job),

  embed(job, { browser, url }) {
    const actions = ACTIONS.filter(({ name }) => name !== "advise");
    return visit(browser, `${url}embed.html`, actions, job);
  },

  async run_scenario({ scenario }, { browser, url }) {
    const page = await blankPage(browser, url);
    const times = [];
    for (let round = 0; round < ROUNDS; round++)
      times.push((await timeWasm(page, JSON.stringify(scenario))).ms);
    await page.close();
    return { run: rounded(median(times)) };
  },

  async CLI({ scenario }, { cli }) {
    const [program, input] = [cli(), JSON.stringify(scenario)];
    const timed = (/** @type {string[]} */ ...args) =>
      medianMs(ROUNDS, () => execFileSync(program, args, { input, maxBuffer: Infinity }));
    return {
      "open link": await timed("run", linkTo(scenario)),
      run: await timed("run", "-"),
      draw: await timed("export", "-", "--view=all", "--format=svg", "--output=-"),
      sweep: await timed("sweep", "-", `--vary=${SWEEP.join("=")}`),
      advise: await timed("run", "-", "--advise"),
    };
  },
};

export const featureCases = SIZES.flatMap(({ size, scenario, seconds }) =>
  Object.entries(INTERFACES).map(([through, measure]) => ({
    name: `features, ${size}, ${through}`,
    job: { scenario: { ...scenario, duration: `${seconds}s` }, late: 0.9e9 * seconds },
    measure,
  })),
);
