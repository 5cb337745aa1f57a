/**
 * A worker's whole program: it answers each job with its samples, in order, or with null if it cannot.
 * It is first sent the page's compiled module, so it fetches nothing, and shares the code that the browser has optimised.
 */
import { initSync } from "../extras.ts";
import { runJob } from "./job.ts";

addEventListener("message", async ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") postMessage(await runJob(data).catch(() => null));
  else initSync({ module: data });
});
