/** Python packages for checks and benchmarks, in virtual environments inside the checkout. */
import fs from "node:fs";
import path from "node:path";
import { output, run, toolsDir } from "./toolchain.js";

const windows = process.platform === "win32";
const usualPython = process.env.PYTHON || (windows ? "python" : "python3");

/**
 * Returns a Python that has these packages.
 * @param {string} name
 * @param {string[]} packages Each with its version, as pip takes them.
 */
export function environment(name, packages, base = usualPython) {
  const venv = path.join(toolsDir, `venv-${name}`);
  const python = path.join(venv, windows ? "Scripts/python.exe" : "bin/python");
  const stamp = path.join(venv, "installed.txt");
  const wanted = packages.join("\n");
  if (output(python, ["-V"]) && fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === wanted)
    return python;
  run(base, ["-m", "venv", "--clear", venv]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...packages]);
  fs.writeFileSync(stamp, wanted);
  return python;
}

/**
 * Returns a Python that has this version of a package.
 * @param {string} name
 * @param {string} version
 */
export const pythonWith = (name, version) => environment(name, [`${name}==${version}`]);

/** A Python of 3.11 or later that can make an environment, if there is one. */
export function recentPython() {
  const fit = "import ensurepip, sys; print(sys.version_info >= (3, 11))";
  const listed = (process.env.GILSCOPE_PYTHONS ?? "").split(path.delimiter).filter(Boolean);
  return [usualPython, ...listed].find((program) => output(program, ["-c", fit]) === "True");
}
