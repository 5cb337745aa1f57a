/** Python packages for the checks and benchmarks that `npm test` leaves out. */
import path from "node:path";
import { output, run, toolsDir } from "./toolchain.js";

/**
 * Returns a Python that has this version of a package, in a virtual environment inside the checkout.
 * @param {string} name
 * @param {string} version
 */
export function pythonWith(name, version) {
  const windows = process.platform === "win32";
  const venv = path.join(toolsDir, `venv-${name}`);
  const python = path.join(venv, windows ? "Scripts/python.exe" : "bin/python");
  const ask = `from importlib.metadata import version; print(version("${name}"))`;
  if (output(python, ["-c", ask]) === version) return python;
  run(process.env.PYTHON || (windows ? "python" : "python3"), ["-m", "venv", "--clear", venv]);
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", `${name}==${version}`]);
  return python;
}
