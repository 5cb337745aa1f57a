/** Which Chromium the tests and the benchmark drive. */
import which from "which";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The `CHROMIUM` setting, else one from PATH. Undefined leaves Playwright to use its own. */
export const executablePath =
  process.env.CHROMIUM || NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) || undefined;
