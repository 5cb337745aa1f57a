/**
 * Trunk's post-build hook: turns its output, crate/wasm and www/ into the finished site.
 *
 * Each script carries its own copy of the bindings and names the wasm file by its hash, so a cached
 * script never meets a wasm file from another build. Only the scripts that other sites load keep stable names.
 */
import fs from "node:fs";
import path from "node:path";
import { loadExtras } from "./extras.js";
import { surviveTraps } from "./glue.js";
import { textStyles } from "./text-styles.js";
import { bindingsDir, installPackages } from "./toolchain.js";
import { moduleDeclarations } from "./types.js";
import { compile } from "./wasm/compile.js";

// Someone who runs Trunk directly has not been through our set-up.
installPackages();
const { build } = await import("esbuild");
const { publishLessons } = await import("./lessons/publish.js");
const { finishFirstModule } = await import("./wasm/finish.js");

const site = process.env.TRUNK_STAGING_DIR ?? "dist";
const release = process.env.TRUNK_PROFILE === "release";
/** The name of the bundle that sweeps run their workers on, once it has been made. */
let workerScript = "";

/**
 * Moves wasm-bindgen's output for one package out of the site, to where `#bindings/` imports find it.
 * @param {string} crate
 * @param {string} script
 * @param {string} wasm
 */
function takeBindings(crate, script, wasm) {
  fs.mkdirSync(bindingsDir, { recursive: true });
  const names = { ".js": `${script}.js`, ".d.ts": `${script}.d.ts`, "_bg.wasm": `${wasm}.wasm` };
  for (const file of fs.readdirSync(site).filter((name) => name.startsWith(crate))) {
    const name = Object.entries(names).find(([ending]) => file.endsWith(ending))?.[1];
    if (name && !file.endsWith("_bg.wasm.d.ts"))
      fs.copyFileSync(path.join(site, file), path.join(bindingsDir, name));
    fs.rmSync(path.join(site, file));
  }
  surviveTraps(path.join(bindingsDir, script));
}

/**
 * Bundles one entry point into the site.
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 * @returns {Promise<{ script: string, chunks: string[], wasm: string | undefined, styles: string | undefined }>} the names of the files written
 */
async function bundle(entry, options = {}) {
  const { metafile } = await build({
    entryPoints: [entry],
    assetNames: "[name]-[hash]",
    outdir: site,
    bundle: true,
    format: "esm",
    target: "es2022",
    loader: { ".wasm": "file" },
    define: { WORKER_SCRIPT: JSON.stringify(workerScript) },
    plugins: [textStyles],
    minify: release,
    sourcemap: release ? false : "inline",
    ...options,
    metafile: true,
  }).catch((failure) => {
    // esbuild has already printed its own errors, more clearly than a stack trace would.
    if (failure.errors?.length) process.exit(1);
    throw failure;
  });
  const files = Object.keys(metafile.outputs).map((file) => path.basename(file));
  const [[script, { imports }]] = Object.entries(metafile.outputs).filter(
    ([, file]) => file.entryPoint === entry,
  );
  const chunks = imports
    .filter(({ kind }) => kind === "import-statement")
    .map((chunk) => path.basename(chunk.path));
  const [wasm, styles] = [/^(chart|gilscope).*\.wasm$/, /\.css$/].map((name) =>
    files.find((file) => name.test(file)),
  );
  return { script: path.basename(script), chunks, wasm, styles };
}

/**
 * Points a page's scripts at their bundles, links the styles that they import, and starts the wasm download beside them.
 * @param {string} page
 */
async function linkScripts(page) {
  let html = fs.readFileSync(page, "utf8");
  for (const [tag, source] of html.matchAll(/<script type="module" src="(src\/[^"]+\.ts)">/g)) {
    // What a page imports with `import()` becomes a file of its own, fetched when it is wanted.
    const options = { entryNames: "[name]-[hash]", splitting: true, plugins: pagePlugins };
    const { script, chunks, wasm, styles } = await bundle(`www/${source}`, options);
    const modules = chunks.map((chunk) => `<link rel="modulepreload" href="${chunk}">`).join("");
    const preload = wasm ? `<link rel="preload" href="${wasm}" as="fetch" crossorigin>` : "";
    const sheet = styles ? `<link rel="stylesheet" href="${styles}">` : "";
    html = html.replace(tag, `${sheet}${preload}${modules}<script type="module" src="${script}">`);
  }
  // Most sites that show a link's picture want its whole address.
  const picture = `${process.env.GILSCOPE_SITE?.replace(/\/?$/, "/") ?? ""}screenshot.png`;
  fs.writeFileSync(page, html.replace('content="screenshot.png"', `content="${picture}"`));
}

compile("gilscope-wasm", site, release);
takeBindings("gilscope-wasm", "bindings", "gilscope");
const pagePlugins = [textStyles, ...finishFirstModule(release)];
takeBindings("gilscope-extras", "extras", "extras");
workerScript = (await bundle("www/src/explore/worker.ts", { entryNames: "[name]-[hash]" })).script;
await bundle("www/module/gilscope.ts");
await bundle("www/src/embed/gil-scope.ts", { splitting: true, plugins: pagePlugins });
// A classic script, which another origin may load without CORS.
await bundle("www/src/embed/gil-frame.ts", { format: "iife" });
const extras = await loadExtras();
fs.writeFileSync(path.join(site, extras.schema_name()), extras.schema_text());
const lessons = { outdir: path.join(site, "lessons"), entryNames: "[name]-[hash]" };
publishLessons(extras, lessons.outdir, (await bundle("www/styles/course.css", lessons)).script);
// The declarations cost a native build of the crate, which would slow every development build.
if (release) fs.writeFileSync(path.join(site, "gilscope.d.ts"), moduleDeclarations());
for (const page of fs.readdirSync(site).filter((name) => name.endsWith(".html"))) {
  await linkScripts(path.join(site, page));
}
