//! What a link holds besides its scenario.

use wasm_bindgen::prelude::*;

use crate::plain;
use crate::playground::Playground;
use gilscope::scenario::link;

/// The link's `settings`, and `remarks` for its reader.
#[wasm_bindgen]
pub fn link_extras(link: &str) -> JsValue {
    plain(&link::extras(link))
}

#[wasm_bindgen]
pub fn link_holds_scenario(link: &str) -> bool {
    link::holds_scenario(link)
}

#[wasm_bindgen]
pub fn link_fragment(scenario_pair: &str, keys: Vec<String>, values: Vec<String>) -> String {
    link::fragment(scenario_pair, &link::settings(keys, values))
}

#[wasm_bindgen]
impl Playground {
    /// The settings that bring back what the reader has selected, measured and opened, and the playhead.
    pub fn bookmark(&self) -> JsValue {
        plain(&self.chart().bookmark(&self.pages))
    }

    /// Follows such settings, once the run is over. The view stays where it is.
    pub fn go_to_bookmark(&mut self, keys: Vec<String>, values: Vec<String>) {
        let settings = link::settings(keys, values);
        self.camera.overlay.go_to_bookmark(&settings, self.study.timeline(), &mut self.pages);
    }
}
