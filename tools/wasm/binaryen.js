/** Reading a module into Binaryen, and listing its parts. */
import binaryen from "binaryen";

export { binaryen };

const { Features } = binaryen;
/** What rustc's wasm target uses. */
const FEATURES =
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.Multivalue |
  Features.MutableGlobals |
  Features.NontrappingFPToInt |
  Features.ReferenceTypes |
  Features.SignExt |
  Features.SIMD128;

/** @param {Uint8Array} bytes */
export function read(bytes) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  return module;
}

/** @param {number} count */
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {binaryen.Module} module */
const everyFunction = (module) =>
  upTo(module.getNumFunctions()).map((index) => binaryen.getFunctionInfo(module.getFunctionByIndex(index)));

/**
 * Those that it defines, in order.
 * @param {binaryen.Module} module
 */
export const functionsOf = (module) => everyFunction(module).filter((info) => !info.module);

/**
 * @param {binaryen.Module} module
 * @param {string} source
 */
export const importsOf = (module, source) => everyFunction(module).filter((info) => info.module === source);

/** @param {binaryen.Module} module */
export const exportsOf = (module) =>
  upTo(module.getNumExports()).map((index) => binaryen.getExportInfo(module.getExportByIndex(index)));

/** @param {binaryen.Module} module */
export const globalsOf = (module) =>
  upTo(module.getNumGlobals()).map((index) => binaryen.getGlobalInfo(module.getGlobalByIndex(index)));

/** @param {binaryen.Module} module */
export const tablesOf = (module) =>
  upTo(module.getNumTables()).map((index) => binaryen.getTableInfo(module.getTableByIndex(index)));

/**
 * Binaryen's declarations have older names for these two methods.
 * @param {any} module
 * @returns {{ offset: number, data: ArrayBuffer }[]}
 */
export const dataOf = (module) =>
  upTo(module.getNumDataSegments()).map((index) =>
    module.getDataSegmentInfo(module.getDataSegmentByIndex(index)),
  );

/**
 * @param {binaryen.Module} module
 * @param {{ offset: number, data: Uint8Array }[]} segments
 */
export function setData(module, segments) {
  const active = segments.map(({ offset, data }) => ({ offset: module.i32.const(offset), data }));
  module.setMemory(module.getMemoryInfo().initial, -1, null, active);
}
