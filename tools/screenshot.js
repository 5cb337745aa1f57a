/** Redraws the README's picture from the built site. */
import path from "node:path";
import { chromium } from "@playwright/test";
import { executablePath } from "./browser.js";
import { serve } from "./serve.js";

const [site, browser] = await Promise.all([serve(), chromium.launch({ executablePath })]);
const page = await browser.newPage({ viewport: { width: 1280, height: 760 }, deviceScaleFactor: 1.5 });
await page.goto(site.url);
await page.locator("main[aria-busy=false]").waitFor();
await page.screenshot({
  path: path.resolve(import.meta.dirname, "../docs/screenshot.png"),
  animations: "disabled",
});
await browser.close();
site.close();
