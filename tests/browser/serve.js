import { serve } from "../../tools/serve.js";

/** Playwright's global set-up. It reads the variable as every test's base URL. */
export default async function serveSite() {
  const { url, close } = await serve();
  process.env.PLAYWRIGHT_TEST_BASE_URL = url;
  return close;
}
