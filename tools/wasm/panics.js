/**
 * Makes a panic trap at once, without its message or its place in the source. Every check stays.
 * Stable Rust has no setting for this. A development build and the CLI still say what went wrong.
 */
import { dataOf, functionsOf, setData } from "./binaryen.js";

/** The standard library's functions that do nothing but panic. */
const PANICS =
  /^(core|alloc|std)\[\w+\]::.*\b(panicking|panic_\w+|\w+_fail(ed)?|capacity_overflow|handle_(alloc_)?error)\b/;
/** In this module, only their messages use these. */
const DEBUG_FORMATS = /as core(\[\w+\])?::fmt::Debug>::fmt/;
/** A `core::panic::Location`: its file's address and length, a line and a column. */
const LOCATION_BYTES = 16;

/** @param {import("binaryen").default.Module} module */
export function silencePanics(module) {
  const doomed = functionsOf(module).filter(({ name }) => PANICS.test(name) || DEBUG_FORMATS.test(name));
  for (const { name, params, results } of doomed) {
    module.removeFunction(name);
    module.addFunction(name, params, results, [], module.unreachable());
  }
  const segments = dataOf(module).map(({ offset, data }) => ({ offset, data: Buffer.from(data) }));
  for (const { offset, data } of segments) eraseLocations(data, offset);
  setData(module, segments);
}

/**
 * @param {Buffer} data
 * @param {number} address
 */
function eraseLocations(data, address) {
  const files = [];
  for (let at = 0; at + LOCATION_BYTES <= data.length; at += 4) {
    const start = data.readUInt32LE(at) - address;
    const end = start + data.readUInt32LE(at + 4);
    if (start < 0 || end >= data.length || !/^[^\0]+\.rs\0$/.test(data.toString("utf8", start, end + 1)))
      continue;
    files.push([start, end]);
    data.fill(0, at, at + LOCATION_BYTES);
  }
  for (const [start, end] of files) data.fill(0, start, end);
}
