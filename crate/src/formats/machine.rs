//! A machine of the user's own, as the calibration script describes it.

use crate::scenario::{Diagnostics, Scenario, limits, read, read_machine};

pub const CALIBRATION: &str = include_str!("calibration.py");

/// The scenario on the machine in `json`, which is an object with a `machine` field.
pub fn apply(scenario: &Scenario, json: &str) -> Result<Scenario, Diagnostics> {
    let advice = "It should be what the calibration script saved.";
    if json.len() > limits::TEXT_BYTES {
        return Err(Diagnostics::of(format!("The machine's file is over the limit of 1 MB. {advice}")));
    }
    if json.trim_start_matches('\u{feff}').trim().is_empty() {
        return Err(Diagnostics::of(format!("The machine's file is empty. {advice}")));
    }
    let machine = read_machine(json)?
        .ok_or_else(|| Diagnostics::of(format!("The file has no \"machine\". {advice}")))?;
    // Reading the whole again checks the machine against the rest, such as a thread's choice of cores.
    read(&crate::text::json(&Scenario { machine, ..scenario.clone() }))
}
