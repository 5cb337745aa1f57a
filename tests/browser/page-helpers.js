import { deflateRawSync, inflateRawSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";

/** Fails any test whose page throws, breaks its security policy or calls another origin. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => message.text().includes("Security Policy") && faults.push(message.text()),
    );
    const isOurs = (url) => url.startsWith(baseURL) || url.startsWith(`blob:${new URL(baseURL).origin}/`);
    page.on("request", (request) => isOurs(request.url()) || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const linkTo = (scenario) =>
  `./#s=1.${deflateRawSync(JSON.stringify(scenario)).toString("base64url")}`;

export const scenarioIn = (url) =>
  JSON.parse(inflateRawSync(Buffer.from(url.match(/#s=1\.([\w-]+)/)[1], "base64url")));

export const chart = (page) => page.locator("canvas[data-chart]");

export const field = (page, name) => page.getByRole("textbox", { name });

export const figures = (page) => page.getByRole("list", { name: "Figures" }).getByRole("listitem");

/** Waits for the run to end and be drawn. */
export async function settled(page) {
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "false", { timeout: 40_000 });
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
}

export async function open(page, url = "./") {
  await page.goto(url);
  await settled(page);
}

export async function pixels(page) {
  await settled(page);
  return chart(page).evaluate(async (canvas) => {
    const hash = await crypto.subtle.digest("SHA-1", new TextEncoder().encode(canvas.toDataURL()));
    return new Uint8Array(hash).join();
  });
}

export async function choose(page, title) {
  await page.getByRole("button", { name: "Examples" }).click();
  await page.getByRole("button", { name: title, exact: true }).click();
  await settled(page);
}

/** The stretch of time on screen, in milliseconds, as the page words it. */
export async function view(page) {
  await settled(page);
  const units = { ns: 1e-6, µs: 1e-3, ms: 1, s: 1e3 };
  const times = (await page.locator(".status").innerText()).matchAll(/([\d.]+)\s(ns|µs|ms|s)\b/g);
  const [length, from = 0] = [...times].map(([, number, unit]) => number * units[unit]);
  return { length, from };
}

/** Keeps each module's memory where a test can see it. Only an explicit `free` may then give any back. */
export function watchMemory() {
  window.FinalizationRegistry = undefined;
  window.memories = [];
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...given) => {
    const loaded = await instantiate(...given);
    memories.push(loaded.instance.exports.memory);
    return loaded;
  };
  window.wasmBytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
}

/** Drops a file on the title, far from the tab's own target. A number stands for that many bytes, and a list for those bytes. */
export async function drop(page, content) {
  const dataTransfer = await page.evaluateHandle((content) => {
    const transfer = new DataTransfer();
    transfer.items.add(
      new File([typeof content === "string" ? content : new Uint8Array(content)], "dropped.json"),
    );
    return transfer;
  }, content);
  await page.locator("h1").dispatchEvent("drop", { dataTransfer });
}
