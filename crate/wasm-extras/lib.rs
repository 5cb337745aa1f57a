//! What the page loads once the first chart is drawn and something more is wanted. Scenarios and results
//! cross as JSON text, and faults are thrown as the JSON text of a list of `Diagnostic`s.

mod accuracy;
mod batches;
mod comparing;
mod drawing;
mod editor;
mod exports;
mod files;
mod lessons;
mod plots;
mod snippets;
mod stepping;

use gilscope::scenario::Diagnostics;
use wasm_bindgen::prelude::wasm_bindgen;

/// As in the first module, this makes wasm-bindgen write the code that replaces a trapped instance.
#[wasm_bindgen(start, private)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        wasm_bindgen::handler::schedule_reinit();
    }));
}

fn thrown(faults: Diagnostics) -> String {
    serde_json::json!(faults).to_string()
}
