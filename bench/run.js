/** `npm run bench -- FILTER` runs each case whose name holds FILTER. docs/performance.md says what they time. */
import os from "node:os";
import { chromium } from "@playwright/test";
import { executablePath } from "../tools/browser.js";
import { buildCli } from "../tools/cli.js";
import { serve } from "../tools/serve.js";
import { cases } from "./cases.js";
import { chartCases, measureChart } from "./chart.js";
import { controlCases, measureControl, measureSweep, sweepCases } from "./explore.js";
import { exportCases, measureExport } from "./export.js";
import { featureCases } from "./features.js";
import { heavyCases, measureHeavyLink, measureOpening, openingCases } from "./opening.js";
import { measureRecording, recordingCases } from "./recording.js";
import { growthCases, measureAgainstSimpy, measureGrowth } from "./simulation.js";

/** @type {string | undefined} */
let built;
const cli = () => (built ??= buildCli(["--release"]));

/**
 * @template {{ name: string }} Case
 * @param {Case[]} all
 * @param {(each: Case) => Promise<object>} measure
 */
const table = (all, measure) => all.map((each) => ({ name: each.name, measure: () => measure(each) }));

const tables = [
  table(cases, (each) => measureAgainstSimpy(browser, url, cli(), each)),
  table(growthCases, ({ sizes }) => measureGrowth(browser, url, cli(), sizes)),
  table(featureCases, ({ job, measure }) => measure(job, { browser, url, cli })),
  table(chartCases, ({ scenario }) => measureChart(browser, url, scenario)),
  table(controlCases, ({ scenario }) => measureControl(browser, url, scenario)),
  table(sweepCases, ({ vary }) => measureSweep(browser, url, vary)),
  table(exportCases, (each) => measureExport(browser, url, cli(), each)),
  table(openingCases, ({ address }) => measureOpening(browser, url + address)),
  table(heavyCases, ({ link }) => measureHeavyLink(browser, url, link)),
  table(recordingCases, (each) => measureRecording(browser, url, each)),
];

const chosen = tables.map((rows) => rows.filter(({ name }) => name.includes(process.argv[2] ?? "")));
if (chosen.flat().length === 0) {
  const names = tables.flat().map(({ name }) => name);
  console.error(`No such benchmark. There are: ${names.join("; ")}`);
  process.exit(2);
}

const { url, close } = await serve();
const browser = await chromium.launch({ executablePath });
try {
  console.log(`Chromium ${browser.version()}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  for (const rows of chosen.filter((rows) => rows.length)) {
    const results = [];
    for (const { name, measure } of rows) results.push([name, await measure()]);
    console.table(Object.fromEntries(results));
  }
} finally {
  await browser.close();
  close();
}
