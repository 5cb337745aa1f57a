/** @param {number[]} times */
export const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** @param {number[]} times */
export const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;

/** @param {number} number */
export const rounded = (number) => Number(number.toPrecision(3));
