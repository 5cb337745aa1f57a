/** Finds real CPythons. */
import path from "node:path";
import { output } from "./toolchain.js";

const ASK_VERSION = `import sys
print("%d.%d%s" % (sys.version_info[:2] + ("" if getattr(sys, "_is_gil_enabled", lambda: 1)() else "t",)))`;

/**
 * The interpreter of a version such as "3.14t": one listed in $GILSCOPE_PYTHONS, or else one on PATH.
 * @param {string} version
 */
export function findPython(version) {
  const listed = (process.env.GILSCOPE_PYTHONS ?? "").split(path.delimiter).filter(Boolean);
  const candidates = [...listed, `python${version}`, "python3", "python"];
  return candidates.find((program) => output(program, ["-c", ASK_VERSION]) === version);
}
