//! What the second module needs from the playground to export what is on screen.

use wasm_bindgen::prelude::*;

use crate::playground::Playground;

#[wasm_bindgen]
impl Playground {
    /// The scenario as it was run, with its work held to what the reader agreed to.
    pub fn scenario_json(&self) -> String {
        self.scenario().to_json()
    }

    /// The stretch on screen, in the form of a link's `view`.
    pub fn stretch(&self) -> String {
        self.chart().view.to_setting()
    }
}
