/** The one place where a link, JSON text or a file becomes something to show, and where links are written. */
import type { Diagnostic, Sheet } from "#types";
import { link_extras, link_fragment, link_holds_scenario } from "#wasm";
import { readJson, readLink } from "./model.ts";

/** The pairs that follow the scenario in a link. An empty one is left out. docs/sharing.md lists the keys. */
export type Settings = Record<string, string | undefined>;

/** A scenario, or why there is none, with how it is to be shown. */
export interface Opening {
  sheet?: Sheet;
  faults?: Diagnostic[];
  settings: Settings;
  /** What the reader should know about where it came from. */
  remarks: string[];
}

export const lessonIn = (link: string): string | undefined =>
  link_extras(link).settings.lesson?.toLowerCase();

/** A lesson's link has no sheet unless it was edited: the lesson brings its own. */
export function openLink(link: string): Opening {
  const extras: Opening = link_extras(link);
  const { lesson } = extras.settings;
  if (lesson !== undefined && !link_holds_scenario(link)) return extras;
  const reading = readLink(link);
  return reading.sheet ? { ...reading, ...extras } : { ...reading, settings: { lesson }, remarks: [] };
}

const openJson = (json: string): Opening => ({ ...readJson(json), settings: {}, remarks: [] });

const refusal = (message: string): Opening => ({
  faults: [{ path: "", message, line: null }],
  settings: {},
  remarks: [],
});

async function openFile(url: string): Promise<Opening> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return openJson(await response.text());
  } catch (error) {
    return refusal(`${url} could not be fetched: ${(error as Error).message}.`);
  }
}

/** The first that is given counts. */
export interface Source {
  lesson?: string;
  link?: string;
  /** A file's address. */
  src?: string;
  json: string;
}

export async function openSource({ lesson, link, src, json }: Source): Promise<Opening> {
  if (lesson !== undefined) return { settings: { lesson }, remarks: [] };
  // A bare address opens an example, which no author who gives a link can mean.
  if (link !== undefined)
    return link_holds_scenario(link) || lessonIn(link) ? openLink(link) : refusal('Its link has no "#s=".');
  return src === undefined ? openJson(json) : openFile(src);
}

/** Keys and values, as Rust takes them. */
export const columnsOf = (settings: Settings): [string[], string[]] => [
  Object.keys(settings),
  Object.values(settings).map((value) => value ?? ""),
];

export const fragmentOf = (sheet: Sheet, settings: Settings): string =>
  link_fragment(sheet.link, ...columnsOf(settings));
