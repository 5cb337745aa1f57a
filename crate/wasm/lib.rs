//! What JavaScript needs for `run_scenario` and the first chart. Adapters only: no rule of the model lives here.

mod api;
mod editing;
mod explaining;
mod exporting;
mod linking;
mod playground;
mod pointing;
mod real;

use wasm_bindgen::prelude::wasm_bindgen;

/// Without the hook, a panic reaches the console as a bare "unreachable".
#[wasm_bindgen(start, private)]
fn start() {
    console_error_panic_hook::set_once();
}
