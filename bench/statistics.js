/** @param {number[]} times */
export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** @param {number[]} times */
export const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;

/** @param {number} number */
export const rounded = (number) => Number(number.toPrecision(3));

/**
 * @param {number} rounds
 * @param {() => unknown} work
 */
export async function medianMs(rounds, work) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return rounded(median(times));
}
