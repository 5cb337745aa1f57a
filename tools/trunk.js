/** Runs Trunk with the given arguments, after installing what it needs. */
import { installBuildTools, trunk } from "./toolchain.js";

installBuildTools();
trunk(process.argv.slice(2));
