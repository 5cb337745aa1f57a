import { defineConfig } from "@playwright/test";
import { executablePath } from "./tools/browser.js";

// The site is served from a sub-path, so tests open "./", not "/".
export default defineConfig({
  testDir: "tests",
  testMatch: "*.spec.js",
  outputDir: "target/playwright",
  globalSetup: "./tests/browser/serve.js",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 60_000,
  use: { launchOptions: { executablePath } },
});
