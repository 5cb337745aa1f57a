/** A worker's whole program: it answers each job with its samples, in order, or with null if it cannot. */
import { loadExtras } from "../extras.ts";
import { runJob } from "./job.ts";

const loaded = loadExtras();

addEventListener("message", ({ data: job }: MessageEvent<string>) => {
  loaded
    .then(() => runJob(job))
    .then(
      (samples) => postMessage(samples),
      () => postMessage(null),
    );
});
