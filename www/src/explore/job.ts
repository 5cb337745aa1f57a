/** Runs one job of a batch in slices, wherever it is called: on a worker, or on the page's own thread. */
import { RunningJob } from "../extras.ts";

export const SLICE_MS = 8;
/** Few enough that the browser soon gets to swap in its optimised code. */
const EVENTS_PER_CALL = 2000;

/** `pause` is awaited between slices, and may throw to give the job up. */
export async function runJob(job: string, pause?: () => Promise<void>): Promise<string> {
  const running = new RunningJob(job);
  try {
    for (let deadline = performance.now() + SLICE_MS; !running.advance(EVENTS_PER_CALL);) {
      if (!pause || performance.now() < deadline) continue;
      await pause();
      deadline = performance.now() + SLICE_MS;
    }
    return running.samples();
  } finally {
    running.free();
  }
}
