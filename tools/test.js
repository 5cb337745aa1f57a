/** Installs what is missing, then runs every test: Cargo's, the scripts' on real CPython, then the browser's and the installers' on a release build. */
import { installBuildTools, npm, run, runPackage, trunk } from "./toolchain.js";

installBuildTools();
// This module needs the packages that were only just installed.
const { executablePath } = await import("./browser.js");
if (!executablePath) runPackage("@playwright/test", "playwright", ["install", "--only-shell", "chromium"]);

run("cargo", ["test"]);
run(process.execPath, ["--test", "tests/python/scripts.test.js"]);
trunk(["build", "--release"]);
run(process.execPath, ["--test", "tests/lessons/lessons.test.js"]);
runPackage("@playwright/test", "playwright", ["test"]);
npm(["run", "test:firefox"]);
npm(["run", "test:install"]);
