/** The native program, for comparing the wasm with. */
import { execFileSync } from "node:child_process";
import { root } from "./toolchain.js";

/**
 * Builds `gilscope` and returns its path, which only Cargo knows for certain.
 * @param {string[]} flags
 * @returns {string}
 */
export function buildCli(flags) {
  const args = ["build", "--bin", "gilscope", "--message-format=json-render-diagnostics", ...flags];
  const messages = execFileSync("cargo", args, { cwd: root, encoding: "utf8", stdio: ["ignore", "pipe", 2] });
  const artifacts = messages.trim().split("\n");
  return artifacts.map((line) => JSON.parse(line).executable).find(Boolean);
}
