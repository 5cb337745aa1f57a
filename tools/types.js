/** Generates TypeScript declarations from the Rust types. */
import fs from "node:fs";
import path from "node:path";
import { bindingsDir, root, run, runPackage } from "./toolchain.js";

/** Writes public.d.ts for the module, and types.d.ts, which `#types` imports find. */
export function generateTypes() {
  fs.mkdirSync(bindingsDir, { recursive: true });
  const example = ["--example", "typescript", "--features", "typescript", "--profile", "types"];
  run("cargo", ["run", ...example, "--", bindingsDir]);
}

/** The text of gilscope.d.ts: the Rust types, then the signatures in www/module/gilscope.ts. */
export function moduleDeclarations() {
  generateTypes();
  runPackage("typescript", "tsc", ["--project", "www/module"]);
  const signatures = fs.readFileSync(path.join(root, "target/declarations/gilscope.d.ts"), "utf8");
  const types = fs.readFileSync(path.join(bindingsDir, "public.d.ts"), "utf8");
  return types + signatures.replace(/^.* from "#types";\r?\n/gm, "");
}

/** The text of gil-scope.d.ts, which takes its types from gilscope.d.ts. Those must have been generated. */
export function elementDeclarations() {
  runPackage("typescript", "tsc", ["--project", "www/module/tsconfig.element.json"]);
  const signatures = fs.readFileSync(path.join(root, "target/declarations/src/embed/gil-scope.d.ts"), "utf8");
  return signatures.replace('"#types"', '"./gilscope.js"');
}

if (import.meta.main) generateTypes();
