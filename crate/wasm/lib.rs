//! What JavaScript needs for `run_scenario` and the first chart. Adapters only: no rule of the model lives here.

mod api;
mod editing;
mod explaining;
mod exporting;
mod linking;
mod playground;
mod pointing;
mod real;

use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Without the hook, a panic reaches the console as a bare "unreachable", as it always does in a release build.
/// Asking for a new instance also makes wasm-bindgen write the code that `tools/glue.js` calls after any trap.
#[wasm_bindgen(start, private)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        if cfg!(debug_assertions) {
            console_error_panic_hook::hook(panic);
        }
        wasm_bindgen::handler::schedule_reinit();
    }));
}

/// The same value as parsing the CLI's JSON gives.
fn plain(value: &impl Serialize) -> JsValue {
    parse(&gilscope::text::json(value))
}

#[wasm_bindgen(js_namespace = JSON)]
extern "C" {
    fn parse(json: &str) -> JsValue;
}
