/** Writes the links that the benchmark opens. */
import { deflateRawSync } from "node:zlib";

/**
 * The value of a link's `s` or `sweep`.
 * @param {object} value
 */
export const packed = (value) => `1.${deflateRawSync(JSON.stringify(value)).toString("base64url")}`;

/** @param {object} scenario */
export const linkTo = (scenario) => `#s=${packed(scenario)}`;
