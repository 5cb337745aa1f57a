//! A machine of the user's own, as the calibration script describes it.

use serde_json::Value;

use crate::scenario::{Diagnostics, Scenario, limits, read};

pub const CALIBRATION: &str = include_str!("calibration.py");

/// The scenario on the machine in `json`, which is an object with a `machine` field.
pub fn apply(scenario: &Scenario, json: &str) -> Result<Scenario, Diagnostics> {
    let advice = "It should be what the calibration script saved.";
    if json.len() > limits::TEXT_BYTES {
        return Err(Diagnostics::of(format!("The machine's file is over the limit of 1 MB. {advice}")));
    }
    let file: Value = serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
        let fault = if error.is_eof() { "is cut short" } else { "is not JSON" };
        Diagnostics::of(format!("The machine's file {fault}. {advice}"))
    })?;
    let machine = file
        .get("machine")
        .ok_or_else(|| Diagnostics::of(format!("The file has no \"machine\". {advice}")))?;
    // Reading the whole again checks the machine against the rest, such as a thread's choice of cores.
    let mut whole: Value = serde_json::from_str(&scenario.to_json()).expect("a scenario writes JSON");
    whole["machine"] = machine.clone();
    read(&whole.to_string())
}
