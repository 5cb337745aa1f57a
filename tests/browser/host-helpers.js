import { once } from "node:events";
import http from "node:http";
import { test as base, expect } from "@playwright/test";
import sirv from "sirv";

/** Every server that a test has started, beside the site's own. */
const origins = new Set();

export const test = base.extend({
  /** Fails any test whose page throws or breaks a security policy. A request to any other server fails it, unsent. */
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy/.test(message.text()) && faults.push(message.text()));
    const isForeign = (url) => ![new URL(baseURL).origin, ...origins].includes(url.origin);
    await page.context().route(isForeign, (route) => faults.push(route.request().url()) && route.abort());
    await use(page);
    expect(faults).toEqual([]);
  },

  /** Starts another origin, and returns its address. It serves `page` at its root, and the files in `folder`. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  origin: async ({}, use) => {
    const servers = [];
    await use(async ({ page, folder, files = {}, headers = () => ({}) }) => {
      const setHeaders = (response, path) => response.setHeaders(new Map(Object.entries(headers(path))));
      const fromFolder = folder && sirv(folder, { dev: true, setHeaders });
      const server = http.createServer((request, response) => {
        const head = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>';
        const text = request.url === "/" && page ? head + page : files[request.url];
        if (!text) return fromFolder ? fromFolder(request, response) : response.writeHead(404).end();
        response.writeHead(200, { "Content-Type": "text/html", ...headers(request.url) }).end(text);
      });
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      const origin = `http://127.0.0.1:${server.address().port}`;
      origins.add(origin);
      return `${origin}/`;
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});

export const CONVOY = {
  title: "Convoy",
  duration: "100ms",
  clients: [{ name: "web" }],
  threads: [
    { name: "server", repeat: "forever", steps: [{ recv: "web" }, { python: "20us" }, { send: "web" }] },
    { name: "cruncher", repeat: "forever", steps: [{ python: "1ms" }] },
  ],
};

/** Waits until the embed in a frame or an element has told its run, and has the first thread's colour on its chart. */
export async function expectChart(scope, words = "waiting for the GIL") {
  await expect(scope.locator("#sentence")).toContainText(words, { timeout: 30_000 });
  await expect.poll(() => colours(scope)).toBeGreaterThan(1000);
}

/** How many of the chart's pixels are strongly coloured. */
export const colours = (scope) =>
  scope.locator("canvas[data-chart]").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((red, at) => at % 4 === 0 && Math.abs(red - data[at + 2]) > 100).length;
  });

/** Waits until a frame is exactly as tall as what is in it. */
export async function expectFitted(page) {
  const inside = () =>
    page
      .frameLocator("iframe")
      .locator("html")
      .evaluate((root) => Math.ceil(root.getBoundingClientRect().height) - innerHeight);
  await expect.poll(inside).toBe(0);
}
