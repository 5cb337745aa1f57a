/** Runs a batch's jobs on workers, or in slices on this thread where none can start. */
import { compiled_module } from "../extras.ts";
import { runJob } from "./job.ts";

/** The bundle of worker.ts. tools/bundle.js puts its name here. */
declare const WORKER_SCRIPT: string;

export interface Batch {
  jobs(): number;
  job(index: number): string;
  record(index: number, samples: string): void;
}

const MOST_WORKERS = 8;
/** A worker has its next job waiting, so that it is not idle while the page draws. */
const JOBS_IN_HAND = 2;
const IDLE_MS = 30_000;
const MOST_REMEMBERED_CHARACTERS = 20_000_000;

/** Runs are deterministic, so opening a point, choosing another figure or undoing needs none again. */
const remembered = new Map<string, string>();
let rememberedCharacters = 0;

function remember(job: string, samples: string): void {
  rememberedCharacters += job.length + samples.length;
  if (rememberedCharacters > MOST_REMEMBERED_CHARACTERS) {
    remembered.clear();
    rememberedCharacters = job.length + samples.length;
  }
  remembered.set(job, samples);
}

const idle = new Set<Helper>();

class Helper {
  private worker?: Worker;
  private waiting: ((samples: string | null) => void)[] = [];
  private retirement?: number;

  constructor() {
    try {
      this.worker = new Worker(new URL(WORKER_SCRIPT, import.meta.url), { type: "module" });
      this.worker.onmessage = ({ data }) => (data === null ? this.stop() : this.waiting.shift()?.(data));
      this.worker.onerror = () => this.stop();
      this.worker.postMessage(compiled_module());
    } catch {
      // A sandboxed frame, or a script from another origin, may start none.
      this.stop();
    }
  }

  static hire(): Helper {
    const [helper = new Helper()] = idle;
    idle.delete(helper);
    clearTimeout(helper.retirement);
    return helper;
  }

  /** Null if the worker has failed or been stopped. */
  run(job: string): Promise<string | null> {
    return new Promise((answer) => {
      if (!this.worker) return answer(null);
      this.waiting.push(answer);
      this.worker.postMessage(job);
    });
  }

  /** A worker that is in the middle of a job can only be ended. */
  dismiss(): void {
    if (this.waiting.length || !this.worker) {
      this.stop();
      return;
    }
    idle.add(this);
    this.retirement = setTimeout(() => this.stop(), IDLE_MS);
  }

  private stop(): void {
    idle.delete(this);
    this.worker?.terminate();
    this.worker = undefined;
    for (const answer of this.waiting.splice(0)) answer(null);
  }
}

/** A message comes back sooner than a timer, and is not slowed in a background tab. */
export function nextTask(): Promise<void> {
  return new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resume(port1.close());
    port2.postMessage(null);
  });
}

/** Calls `progressed` with the number of jobs done. Once `signal` aborts, it rejects and never touches the batch. */
export async function runBatch(
  batch: Batch,
  signal: AbortSignal,
  progressed: (done: number) => void,
): Promise<void> {
  const total = batch.jobs();
  const due = Array.from({ length: total }, (_, index) => index);
  let done = 0;

  /** A sweep's cheap runs lie at one end or the other. Starting from both puts points on the plot at once. */
  async function work(run: (job: string) => Promise<string | null>, fromStart = false): Promise<void> {
    const take = (): number | undefined => (fromStart ? due.shift() : due.pop());
    for (let index = take(); index !== undefined; index = take()) {
      const job = batch.job(index);
      const known = remembered.get(job);
      const samples = known ?? (await run(job));
      signal.throwIfAborted();
      if (samples === null) return void due.push(index);
      if (!known) remember(job, samples);
      batch.record(index, samples);
      progressed(++done);
    }
  }

  const helpers = Array.from(
    { length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS, total) },
    Helper.hire,
  );
  const dismiss = (): void => {
    for (const helper of helpers.splice(0)) helper.dismiss();
  };
  signal.addEventListener("abort", dismiss);
  const hands = Array.from({ length: JOBS_IN_HAND }, () => helpers).flat();
  await Promise.all(
    hands.map((helper) => work((job) => helper.run(job), helpers.indexOf(helper) % 2 === 1)),
  ).finally(dismiss);

  const pause = async (): Promise<void> => {
    await nextTask();
    signal.throwIfAborted();
  };
  signal.throwIfAborted();
  await work((job) => pause().then(() => runJob(job, pause)));
}
