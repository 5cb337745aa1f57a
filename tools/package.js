/** Makes the npm package from the wasm of the last build. `npm run package` builds first, and then runs this. */
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { bindingsDir, npm, output, root } from "./toolchain.js";
import { elementDeclarations, moduleDeclarations } from "./types.js";

const destination = path.join(root, "target", "npm");
const folder = path.join(destination, "package");
const WASM = "gilscope.wasm";

/**
 * Bundlers follow only an address that is spelt out, and fail on one that leads nowhere, as wasm-bindgen's own does.
 * @param {string} address an expression for the wasm file's
 * @returns {import("esbuild").Plugin}
 */
const wasmAt = (address) => ({
  name: "wasm-address",
  setup(hooks) {
    hooks.onLoad({ filter: /gilscope\.wasm$/ }, () => ({ contents: `export default ${address}` }));
    hooks.onLoad({ filter: /bindings\.js$/ }, (file) => ({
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
 * @param {string} address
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
    plugins: [wasmAt(address), withoutSite],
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
  const wasm = fs.readFileSync(path.join(bindingsDir, WASM));
  const exports = { ".": entry("gilscope"), "./element": entry("gil-scope"), [`./${WASM}`]: `./${WASM}` };
  const files = {
    "package.json": JSON.stringify({ name, version, description, license, type: "module", exports }, null, 2),
    "gilscope.d.ts": moduleDeclarations(),
    "gil-scope.d.ts": elementDeclarations(),
    "README.md": fs.readFileSync(path.join(root, "www/module/README.md")),
    LICENSE: fs.readFileSync(path.join(root, "LICENSE")),
    [WASM]: wasm,
  };
  fs.rmSync(destination, { recursive: true, force: true });
  await bundle(".", `new URL("./${WASM}", import.meta.url).href`);
  await bundle("inline", `"data:application/wasm;base64,${wasm.toString("base64")}"`);
  for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(folder, file), content);
  npm(["pack", "--silent", folder, "--pack-destination", destination]);
  return path.join(destination, `${name}-${version}.tgz`);
}

if (process.argv[1] === import.meta.filename) console.log(`Install it with: npm install ${await pack()}`);
