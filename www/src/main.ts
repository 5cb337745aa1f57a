import { init } from "#wasm";
import "./app.ts";

const splash = document.querySelector("#loading");

function explain(problem: string): void {
  const notice = Object.assign(document.createElement("p"), { textContent: problem, role: "alert" });
  notice.className = "notice problem fatal";
  document.body.prepend(notice);
}

// A trap leaves the module unusable, and the page would otherwise just stop answering.
window.addEventListener("error", ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError) {
    explain("gilscope stopped on a bug of its own, or ran out of memory. Reload the page to go on.");
  }
});

try {
  await init();
  document.body.append(document.createElement("gil-app"));
} catch (error) {
  explain(`${(error as Error).message}. Reload the page, and check that this browser allows WebAssembly.`);
} finally {
  splash?.remove();
}
