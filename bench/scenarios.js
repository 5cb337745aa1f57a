/** Scenarios that several parts of the benchmark use. */

export const worker = {
  name: "worker",
  repeat: "forever",
  steps: [{ python: "20us" }, { io: { exponential: "50ms" } }],
};

export const crowd = { machine: { cores: 64 }, threads: [{ ...worker, count: 1000 }] };
