/** Makes the npm package from the wasm of the last build. `npm run package` builds first, and then runs this. */
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { textStyles } from "./text-styles.js";
import { bindingsDir, npm, output, root } from "./toolchain.js";
import { elementDeclarations, moduleDeclarations } from "./types.js";

const destination = path.join(root, "target", "npm");
const folder = path.join(destination, "package");
const WASM = "gilscope.wasm";
/** The element fetches these for its tabs and comparisons. */
const ON_DEMAND = ["nothing.wasm", "extras.wasm"];

/** @typedef {(file: string) => string} Address An expression for the address of a wasm file. */

/**
 * Bundlers follow only an address that is spelt out, and fail on one that leads nowhere, as wasm-bindgen's own does.
 * @param {Address} address
 * @returns {import("esbuild").Plugin}
 */
const wasmAt = (address) => ({
  name: "wasm-address",
  setup(hooks) {
    hooks.onLoad({ filter: /\.wasm$/ }, (file) => ({ contents: `export default ${address(file.path)}` }));
    hooks.onLoad({ filter: /bindings[\\/]\w+\.js$/ }, (file) => ({
      contents: fs.readFileSync(file.path, "utf8").replace(/new URL\(.*_bg\.wasm.*\)/, "undefined"),
    }));
  },
});

/** @type {import("esbuild").Plugin} */
const withoutSite = {
  name: "without-site",
  setup(hooks) {
    hooks.onLoad({ filter: /embed[\\/]site\.ts$/ }, () => ({ contents: "export let siteBesideScript;" }));
  },
};

/**
 * The module and the element share a chunk, and so one simulator.
 * @param {string} subfolder
 * @param {Address} address
 */
function bundle(subfolder, address) {
  return build({
    absWorkingDir: root,
    entryPoints: { gilscope: "www/module/gilscope.ts", "gil-scope": "www/src/embed/gil-scope.ts" },
    outdir: path.join(folder, subfolder),
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: true,
    // No worker script would survive every bundler. Without one, sweeps run in slices on the page's thread.
    define: { Worker: "undefined", WORKER_SCRIPT: '""' },
    plugins: [wasmAt(address), withoutSite, textStyles],
  });
}

/**
 * Node.js cannot fetch a file, and a development server may move a script away from its neighbours.
 * Both get a copy with the wasm inside.
 * @param {string} name
 */
const entry = (name) => ({
  types: `./${name}.d.ts`,
  node: `./inline/${name}.js`,
  development: `./inline/${name}.js`,
  default: `./${name}.js`,
});

/** Returns the tarball's path. */
export async function pack() {
  const { packages } = JSON.parse(output("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  const { name, version, description, license } = packages.find(
    (/** @type {{ name: string }} */ crate) => crate.name === "gilscope",
  );
  const exports = { ".": entry("gilscope"), "./element": entry("gil-scope"), [`./${WASM}`]: `./${WASM}` };
  const files = {
    "package.json": JSON.stringify({ name, version, description, license, type: "module", exports }, null, 2),
    "gilscope.d.ts": moduleDeclarations(),
    "gil-scope.d.ts": elementDeclarations(),
    "README.md": fs.readFileSync(path.join(root, "www/module/README.md")),
    LICENSE: fs.readFileSync(path.join(root, "LICENSE")),
  };
  fs.rmSync(destination, { recursive: true, force: true });
  await bundle(".", (file) => `new URL("./${path.basename(file)}", import.meta.url).href`);
  await bundle("inline", (file) => `"data:application/wasm;base64,${fs.readFileSync(file, "base64")}"`);
  for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), content);
  for (const file of [WASM, ...ON_DEMAND])
    fs.copyFileSync(path.join(bindingsDir, file), path.join(folder, file));
  npm(["pack", "--silent", folder, "--pack-destination", destination]);
  return path.join(destination, `${name}-${version}.tgz`);
}

if (import.meta.main) console.log(`Install it with: npm install ${await pack()}`);
