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
pub enum FileKind {
    Scenario = "scenario",
    Machine = "machine",
    Recording = "recording",
}

#[wasm_bindgen]
pub struct OpenedFile(Opened);

/// A file on its way in. It comes a piece at a time, so that the page never holds a second copy.
#[wasm_bindgen]
pub struct IncomingFile(Vec<u8>);

#[wasm_bindgen]
impl IncomingFile {
    #[wasm_bindgen(constructor)]
    pub fn new(size: f64) -> Result<Self, String> {
        recording::check_size(size as u64).map_err(thrown)?;
        Ok(Self(Vec::with_capacity(size as usize)))
    }

    pub fn append(&mut self, piece: &[u8]) {
        self.0.extend_from_slice(piece);
    }

    pub fn open(&self, current_scenario: &str) -> Result<OpenedFile, String> {
        read(current_scenario).and_then(|current| open(&self.0, &current)).map(OpenedFile).map_err(thrown)
    }
}

#[wasm_bindgen]
impl OpenedFile {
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

    pub fn heading(&self) -> String {
        self.recording().map(comparison::heading).unwrap_or_default()
    }

    pub fn thread_names(&self) -> Vec<String> {
        self.recording().map(|recording| recording.logs.keys().cloned().collect()).unwrap_or_default()
    }

    /// Hands a thread's log over, for the module that draws it.
    pub fn take_log(&mut self, name: &str) -> Vec<u64> {
        let Opened::Recording(recording) = &mut self.0 else { return Vec::new() };
        recording.logs.remove(name).unwrap_or_default().0
    }

    /// A `Comparison` with this result, or null if the file is no recording.
    pub fn compare(&self, scenario: &str, result: &str) -> Result<String, String> {
        let (scenario, result) = (read(scenario).map_err(thrown)?, parsed(result));
        Ok(json!(self.recording().map(|recording| comparison::compare(&scenario, &result, recording)))
            .to_string())
    }
}
