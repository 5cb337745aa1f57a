/** Compiles the first module. Trunk compiles the second, but cannot give the two different flags. */
import path from "node:path";
import { installBindgen, root, run, WASM_TARGET } from "../toolchain.js";

/** They would slow the second module's readers by a third or more. In the first, what is busy is inlined by hand. */
const FOR_SIZE = [
  // Even when it optimises for size, LLVM inlines whatever a library asks it to. These hold that to small functions.
  "-Cllvm-args=-inline-threshold=0",
  "-Cllvm-args=-inlinehint-threshold=90",
  // Copies take fewer instructions. Every browser that has the page's CSS has this too.
  "-Ctarget-feature=+simd128",
];

/**
 * Leaves wasm-bindgen's files in `folder`, with names that begin with the package's.
 * @param {string} name The package.
 * @param {string} folder
 * @param {boolean} release
 */
export function compile(name, folder, release) {
  installBindgen();
  const forSize = [
    "--profile",
    "wasm",
    "--config",
    `target.${WASM_TARGET}.rustflags=${JSON.stringify(FOR_SIZE)}`,
  ];
  run("cargo", ["build", "--package", name, "--target", WASM_TARGET, ...(release ? forSize : [])]);
  const target = path.resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const built = path.join(
    target,
    WASM_TARGET,
    release ? "wasm" : "debug",
    `${name.replaceAll("-", "_")}.wasm`,
  );
  run("wasm-bindgen", ["--target", "web", "--out-dir", folder, "--out-name", name, built]);
}
