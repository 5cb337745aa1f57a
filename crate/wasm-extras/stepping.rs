//! The playhead, on a detailed replay of its own. Times are nanoseconds.

use gilscope::explain::Stepper;
use gilscope::scenario::read;
use gilscope::text::json;
use gilscope::time::Nanos;
use wasm_bindgen::prelude::*;

use crate::thrown;

#[wasm_bindgen]
pub struct StepReplay(Stepper);

#[wasm_bindgen]
impl StepReplay {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str) -> Result<Self, String> {
        read(scenario).map(|scenario| Self(Stepper::new(&scenario))).map_err(thrown)
    }

    pub fn seek(&mut self, at: f64) {
        self.0.seek(at as Nanos);
    }

    pub fn next_event(&mut self) {
        self.0.next_event();
    }

    pub fn previous_event(&mut self) {
        self.0.previous_event();
    }

    /// True once the playhead is where it was sent.
    pub fn advance(&mut self, events: u32) -> bool {
        self.0.advance(events.into())
    }

    /// A `Moment`.
    pub fn moment(&self) -> String {
        json(&self.0.moment())
    }
}
