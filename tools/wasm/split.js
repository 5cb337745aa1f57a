/** Cuts a module in two by its exports. The second half works on the first's memory, and calls its functions. */
import { binaryen, exportsOf, functionsOf, globalsOf, importsOf, setData, tablesOf } from "./binaryen.js";

/** What the second half imports the first as. tools/glue.js joins them. */
const FIRST_HALF = "first";

/**
 * @param {binaryen.Module} module
 * @param {(name: string) => boolean} isKept
 */
export function keepExports(module, isKept) {
  for (const { name } of exportsOf(module)) if (!isKept(name)) module.removeExport(name);
  module.runPasses(["remove-unused-module-elements"]);
}

/**
 * Whatever the other exports can reach stays in `first`, which therefore never calls `second`.
 * @param {binaryen.Module} first
 * @param {binaryen.Module} second Another copy of the same module.
 * @param {(name: string) => boolean} isLater
 */
export function split(first, second, isLater) {
  keepExports(first, (name) => !isLater(name));
  shareState(first, second);

  const early = functionsOf(first);
  for (const { name, params, results } of early) {
    second.removeFunction(name);
    second.addFunctionImport(name, FIRST_HALF, name, params, results);
  }
  keepExports(second, isLater);
  // Only those that it turns out to call are exported, and under short names.
  importsOf(second, FIRST_HALF).forEach(({ name, params, results }, index) => {
    first.addFunctionExport(name, `f${index}`);
    second.addFunctionImport(name, FIRST_HALF, `f${index}`, params, results);
  });
}

/**
 * @param {binaryen.Module} first
 * @param {binaryen.Module} second
 */
function shareState(first, second) {
  setData(second, []);
  second.addMemoryImport("0", FIRST_HALF, "memory");
  second.removeElementSegment(binaryen.getElementSegmentInfo(second.getElementSegmentByIndex(0)).name);
  tablesOf(first).forEach(({ name }, index) => {
    first.addTableExport(name, `t${index}`);
    second.addTableImport(name, FIRST_HALF, `t${index}`);
  });
  globalsOf(first).forEach(({ name, type, mutable }, index) => {
    first.addGlobalExport(name, `g${index}`);
    second.addGlobalImport(name, FIRST_HALF, `g${index}`, type, mutable);
  });
}
