/** Runs Trunk with the given arguments, after installing what it needs. */
import { installBuildTools, run } from "./toolchain.js";

installBuildTools();
// Trunk reads NO_COLOR as a flag, and refuses the customary value 1.
if (process.env.NO_COLOR) process.env.NO_COLOR = "true";
run("trunk", ["--skip-version-check", ...process.argv.slice(2)]);
