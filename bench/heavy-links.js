/** The worst that a stranger's link can hold within the limits. */
import { linkTo } from "./links.js";

/** @type {<Item>(count: number, make: (index: number) => Item) => Item[]} */
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** @type {(name: string, steps: object[], more?: object) => object} */
const forever = (name, steps, more) => ({ name, repeat: "forever", steps, ...more });
const busy = [{ python: "1ms" }, { io: "10us" }];
/** @type {(depth: number, steps: object[]) => object[]} */
const nested = (depth, steps) => (depth ? [{ repeat: 1e15, steps: nested(depth - 1, steps) }] : steps);
const machine = { cores: 256 };
const freeThreaded = { python: "3.14t" };
const clients = many(256, (index) => ({ name: `c${index}`, count: 100_000 }));

/** @type {Record<string, object>} */
export const HEAVY = {
  "4,096 threads on 256 cores": { machine, threads: [forever("t", busy, { count: 4096 })] },
  "4,096 groups": { machine, threads: many(4096, (index) => forever(`g${index}`, busy)) },
  "4,096 processes": { machine, processes: { main: 4096 }, threads: [forever("t", busy)] },
  "4,096 threads on the old GIL": {
    interpreter: { python: "2.7" },
    threads: [forever("t", busy, { count: 4096 })],
  },
  "1 MB of steps": {
    threads: [
      forever(
        "t",
        many(75_000, () => ({ io: "1us" })),
        { count: 4096 },
      ),
    ],
  },
  "25,000 locks": {
    threads: [
      forever("t", many(25_000, (index) => [{ acquire: `${index}` }, { release: `${index}` }]).flat(), {
        count: 2,
      }),
    ],
  },
  "45,000 objects in one step": {
    machine,
    interpreter: freeThreaded,
    threads: [forever("t", [{ touch: many(45_000, String) }], { count: 256 })],
  },
  "a client's 90,000 touches, for each of 300 groups": {
    clients: [{ name: "c", steps: many(300, () => ({ touch: many(300, String) })) }],
    threads: many(300, (index) => forever(`g${index}`, [{ serve: "c" }])),
  },
  "round robin on 256 cores": {
    machine: { ...machine, scheduler: "round-robin" },
    interpreter: freeThreaded,
    threads: [forever("t", [{ python: "1s" }], { count: 4096 })],
  },
  "16 nested repeats": { threads: [forever("t", nested(16, [{ python: "0ms" }]), { count: 2 })] },
  "repeats of nothing": { threads: [forever("t", nested(15, [{ repeat: 0, steps: busy }]))] },
  "256 clients of 100,000 callers": {
    machine,
    clients,
    threads: [forever("t", [{ serve: clients.map(({ name }) => name) }], { count: 300 })],
  },
  "ten million requests a second": {
    clients: [{ name: "c", rate: 1e7, remote: true }],
    threads: [forever("t", [{ serve: "c" }, { sleep: "100s" }])],
  },
};

/** @type {(name: string, more?: object) => string} */
export const heavyLink = (name, more) => linkTo({ duration: "3600s", ...HEAVY[name], ...more });
