import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../tools/toolchain.js";
import { convoy, test } from "./module-helpers.js";

const dist = path.join(root, "dist");

/** Loads the module and runs a scenario. Gives the outcome, or what went wrong. */
const loadAndRun = (page) =>
  page.evaluate(async (convoy) => {
    const { init, run_scenario } = await import("./gilscope.js");
    return Promise.all([init(), init()]).then(
      () => run_scenario(convoy).outcome,
      (error) => error.message,
    );
  }, convoy);

test("the module fetches one file, beside itself and named by its hash", async ({ page, baseURL }) => {
  await page.goto("blank.html");
  const requests = [];
  page.on("request", (request) => requests.push(request.url().replace(baseURL, "")));
  expect(await loadAndRun(page)).toBe("duration");
  expect(requests).toEqual(["gilscope.js", expect.stringMatching(/^gilscope-\w{8}\.wasm$/)]);
});

test("a missing wasm file is reported, and the next call tries again", async ({ page }) => {
  await page.goto("blank.html");
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  expect(await loadAndRun(page)).toMatch(/could not load its WebAssembly file.*404/);
  expect(await loadAndRun(page)).toBe("duration");
});

test("a host may serve the wasm file under the wrong type", async ({ page }) => {
  await page.goto("blank.html");
  await page.route("**/*.wasm", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  expect(await loadAndRun(page)).toBe("duration");
});

test("running before loading says what to call", async ({ page }) => {
  await page.goto("blank.html");
  const early = page.evaluate(async (convoy) => (await import("./gilscope.js")).run_scenario(convoy), convoy);
  await expect(early).rejects.toThrow("await init()");
});

test("the module runs in a worker", async ({ page, run }) => {
  const body = `import init, { run_scenario } from "./gilscope.js";
    await init();
    postMessage(run_scenario(${JSON.stringify(convoy)}));`;
  await page.route("**/worker.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
  const result = await page.evaluate(
    () =>
      new Promise((resolve) => {
        new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => resolve(data);
      }),
  );
  expect(result).toStrictEqual(await run(convoy));
});

test("the module runs in Node.js when given the wasm file's bytes", async ({ run }) => {
  const wasm = fs.readdirSync(dist).find((name) => /^gilscope.*\.wasm$/.test(name));
  const script = `import fs from "node:fs";
    import init, { run_scenario } from "./gilscope.js";
    await init(fs.readFileSync("${wasm}"));
    console.log(run_scenario(${JSON.stringify(convoy)}).digest);`;
  const digest = execFileSync(process.execPath, ["--input-type=module"], { cwd: dist, input: script });
  expect(String(digest).trim()).toBe((await run(convoy)).digest);
});
