/** Types for the scenario functions that Rust exports. */
import type { Control, Diagnostic, Sheet } from "#types";
import {
  preset_sheets,
  sheet_from_json,
  sheet_from_link,
  sheet_with_budget,
  sheet_with_control,
} from "#wasm";
import { isTrap } from "../module/traps.ts";
import { faultsIn } from "./faults.ts";

type Faulty = { sheet?: undefined; sideEffects?: undefined; faults: Diagnostic[] };
/** `sideEffects` says what else an edit had to change. */
export type Reading = { sheet: Sheet; sideEffects?: string[]; faults?: undefined } | Faulty;

function attempt(read: () => [Sheet, string[]?]): Reading {
  try {
    const [sheet, sideEffects] = read();
    return { sheet, sideEffects };
  } catch (thrown) {
    if (Array.isArray(thrown)) return { faults: thrown };
    if (isTrap(thrown)) return { faults: faultsIn(thrown) };
    throw thrown;
  }
}

export const readJson = (json: string): Reading => attempt(() => [sheet_from_json(json)]);

export const readLink = (fragment: string): Reading => attempt(() => [sheet_from_link(fragment)]);

export const setControl = (sheet: Sheet, control: Control, typed: string): Reading =>
  attempt(() => sheet_with_control(sheet.json, control, typed));

export const withBudget = (sheet: Sheet, events: number): Reading =>
  attempt(() => [sheet_with_budget(sheet.json, events)]);

export const defaultSheet = (): Sheet => sheet_from_link("");

/** The examples under each heading of the menu. */
export function presets(): Map<string, Sheet[]> {
  const groups = new Map<string, Sheet[]>();
  for (const [heading, sheet] of preset_sheets())
    groups.set(heading, [...(groups.get(heading) ?? []), sheet]);
  return groups;
}
