/** The second wasm module of the last build, for Node.js. Using it saves a native build of the crate. */
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { bindingsDir } from "./toolchain.js";

/** @typedef {typeof import("#bindings/extras.js")} Extras */

/** @returns {Promise<Extras>} */
export async function loadExtras() {
  const extras = await import(pathToFileURL(path.join(bindingsDir, "extras.js")).href);
  extras.initSync({ module: fs.readFileSync(path.join(bindingsDir, "extras.wasm")) });
  return extras;
}
