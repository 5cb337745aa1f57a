import { expect } from "@playwright/test";
import { figures, settled } from "./page-helpers.js";

export const form = (page) => page.locator("gil-form");

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** A thread, a client, a step or a section, by its title. */
export const panel = (within, name) => within.getByRole("group", { name, exact: true });

export const box = (within, name) =>
  within.getByLabel(name, { exact: true }).and(within.locator("input, textarea, select"));

export const toggle = (group) => group.getByRole("button").first().click();

export async function enter(within, name, text) {
  const input = box(within, name).first();
  await input.fill(text);
  await input.press("Enter");
}

/** The list's own button comes after those of the lists within it. */
export async function add(within, what, offer) {
  await button(within, `Add a ${what}`).last().click();
  await panel(within, `Add a ${what}`)
    .getByRole("button", { name: new RegExp(`^${offer}`) })
    .click();
}

export async function openEditor(page) {
  await button(page, "Edit scenario").click();
  await expect(form(page)).toBeVisible();
}

export async function shownFigures(page) {
  await settled(page);
  return figures(page).allTextContents();
}
