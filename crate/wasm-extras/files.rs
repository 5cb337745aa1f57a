//! Writes scripts for real Python, and opens the files that a reader drops on the page.

use gilscope::formats::{Opened, comparison, open, python, recording};
use gilscope::scenario::read;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::thrown;

fn parsed(result: &str) -> Value {
    serde_json::from_str(result).expect("the page passes on a result as it got it")
}

#[wasm_bindgen]
pub fn python_script(scenario: &str, result: &str) -> Result<String, String> {
    read(scenario).and_then(|scenario| python::script(&scenario, &parsed(result))).map_err(thrown)
}

#[wasm_bindgen]
pub fn calibration_script() -> String {
    gilscope::formats::machine::CALIBRATION.to_owned()
}

#[wasm_bindgen]
pub fn check_file_size(bytes: f64) -> Result<(), String> {
    recording::check_size(bytes as u64).map_err(thrown)
}

#[wasm_bindgen]
pub enum FileKind {
    Scenario = "scenario",
    Machine = "machine",
    Recording = "recording",
}

#[wasm_bindgen]
pub struct OpenedFile(Opened);

#[wasm_bindgen(getter_with_clone)]
pub struct RecordedLane {
    pub name: String,
    /// Each span as its start in nanoseconds, and then its class.
    pub spans: Vec<f64>,
}

#[wasm_bindgen]
impl OpenedFile {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], current_scenario: &str) -> Result<Self, String> {
        read(current_scenario).and_then(|current| open(bytes, &current)).map(Self).map_err(thrown)
    }

    pub fn kind(&self) -> FileKind {
        match self.0 {
            Opened::Scenario(_) => FileKind::Scenario,
            Opened::Machine(_) => FileKind::Machine,
            Opened::Recording(_) => FileKind::Recording,
        }
    }

    /// The scenario to go on with.
    pub fn scenario(&self) -> String {
        match &self.0 {
            Opened::Scenario(scenario) | Opened::Machine(scenario) => scenario.to_json(),
            Opened::Recording(recording) => recording.scenario.to_json(),
        }
    }

    fn recording(&self) -> Option<&recording::Recording> {
        if let Opened::Recording(recording) = &self.0 { Some(recording) } else { None }
    }

    /// How long the real run took, in nanoseconds.
    pub fn end(&self) -> f64 {
        self.recording().map_or(0.0, |recording| recording.end as f64)
    }

    pub fn has_gil(&self) -> bool {
        self.recording().is_some_and(recording::Recording::has_gil)
    }

    pub fn lanes(&self) -> Vec<RecordedLane> {
        let lanes = self.recording().into_iter().flat_map(|recording| &recording.lanes);
        let flattened = lanes.map(|(name, lane)| RecordedLane {
            name: name.clone(),
            spans: lane.spans().flat_map(|span| [span.start as f64, span.class as f64]).collect(),
        });
        flattened.collect()
    }

    /// A `Comparison` with this result, or null if the file is no recording.
    pub fn compare(&self, scenario: &str, result: &str) -> Result<String, String> {
        let (scenario, result) = (read(scenario).map_err(thrown)?, parsed(result));
        Ok(json!(self.recording().map(|recording| comparison::compare(&scenario, &result, recording)))
            .to_string())
    }
}
