import { html, render } from "lit";
// "#wasm" has `init` and every export of crate/src/web; "#types" has the scenario and result types.
import { init, version } from "#wasm";

await init();
render(html`<h1>gilscope ${version()}</h1>`, document.body);
