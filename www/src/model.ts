/** Types for the scenario functions that Rust exports. */
import type { Control, Diagnostic, Sheet } from "#types";
import { preset_sheets, sheet_from_json, sheet_from_link, sheet_with_control } from "#wasm";

export type Reading = { sheet: Sheet; faults?: undefined } | { sheet?: undefined; faults: Diagnostic[] };

function attempt(read: () => Sheet): Reading {
  try {
    return { sheet: read() };
  } catch (thrown) {
    if (Array.isArray(thrown)) return { faults: thrown };
    throw thrown;
  }
}

export const readJson = (json: string): Reading => attempt(() => sheet_from_json(json));

export const readLink = (fragment: string): Reading => attempt(() => sheet_from_link(fragment));

export const setControl = (sheet: Sheet, control: Control, typed: string): Reading =>
  attempt(() => sheet_with_control(sheet.json, control, typed));

export const defaultSheet = (): Sheet => sheet_from_link("");

export const presets = (): Sheet[] => preset_sheets();

export const faultText = ({ path, message }: Diagnostic): string => (path ? `${path}: ${message}` : message);
