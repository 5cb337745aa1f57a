/** What an author picks for an embed. Each is a pair in its link, or an attribute of its element. */
import type { Control } from "#types";
import type { Settings } from "../source.ts";

/** By their names in `panels`. All but the first two are tabs. */
export const PANELS = {
  headline: "Headline figures",
  compare: "Comparison",
  why: "Why it waited",
  step: "Step through",
  bytecodes: "Bytecodes",
  figures: "Figures",
  sweep: "Sweep",
};

/** A version has one of these, so picking any picks whichever the reader's version has. */
const INTERVALS: Control[] = ["switch_interval", "check_interval", "slowdown"];

const listed = (setting: string): string[] => setting.split(/[\s,]+/).filter(Boolean);

export function panelsIn({ panels, compare, sweep, tab }: Settings): string[] {
  if (panels !== undefined) return listed(panels);
  return ["headline", ...(compare ? ["compare"] : []), ...(sweep || tab === "sweep" ? ["sweep"] : [])];
}

export function controlsIn({ controls }: Settings): string[] {
  const picked = listed(controls ?? "");
  return INTERVALS.some((interval) => picked.includes(interval)) ? [...picked, ...INTERVALS] : picked;
}

export const withoutOptions = (settings: Settings): Settings => ({
  ...settings,
  controls: undefined,
  panels: undefined,
  theme: undefined,
});
