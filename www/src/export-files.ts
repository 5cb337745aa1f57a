/** Makes the Export menu's files from what a chart shows. */
import type { Chart } from "./chart.ts";
import { fileStem } from "./download.ts";
import { Export, loadExtras } from "./extras.ts";
import { Runner } from "./runner.ts";

const PNG_SCALE = 2;

export type Format = "svg" | "png" | "spans" | "figures" | "trace";

export interface Choices {
  width: number;
  dark: boolean;
  transparent: boolean;
  /** Spans only of the stretch on screen. */
  inView: boolean;
  /** The JSON of a scenario to use instead of the chart's own. */
  scenario?: string;
}

const ENDINGS: Record<Format, string> = {
  svg: ".svg",
  png: ".png",
  spans: "-spans.csv",
  figures: "-figures.csv",
  trace: "-trace.json",
};

export const fileName = (title: string, format: Format): string => fileStem(title) + ENDINGS[format];

/** Reads the chart now, so that an edit made while the module loads changes nothing. */
function plan(
  { playground, settings }: Chart,
  format: Format,
  choices: Choices,
): [type: string, start: () => Export] {
  const scenario = choices.scenario ?? playground.scenario_json();
  const stretch = choices.inView ? playground.stretch() : undefined;
  if (format === "spans") return ["text/csv", () => Export.spans(scenario, stretch)];
  if (format === "figures") return ["text/csv", () => Export.figures(scenario)];
  if (format === "trace") return ["application/json", () => Export.trace(scenario, stretch)];
  const { width, dark, transparent } = choices;
  return ["image/svg+xml", () => Export.svg(scenario, JSON.stringify(settings), width, dark, transparent)];
}

function runToEnd(work: Export, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    let over = false;
    const advance = (events: number): boolean => {
      over = signal.aborted || work.advance(events);
      return over;
    };
    const runner = new Runner({ advance }, () => {
      if (!over) return;
      runner.close();
      if (!signal.aborted) return resolve();
      work.free();
      reject(signal.reason);
    });
    runner.resume();
  });
}

async function rasterised(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  try {
    await image.decode();
    const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    return await canvas.convertToBlob();
  } catch (cause) {
    throw new Error("This browser or site would not make a PNG of the chart. Export it as SVG.", { cause });
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

export async function makeFile(
  chart: Chart,
  format: Format,
  choices: Choices,
  signal: AbortSignal,
): Promise<Blob> {
  const [type, start] = plan(chart, format, choices);
  await loadExtras();
  const work = start();
  await runToEnd(work, signal);
  const file = new Blob([work.finish() as Uint8Array<ArrayBuffer>], { type });
  return format === "png" ? rasterised(file) : file;
}
