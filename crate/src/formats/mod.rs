//! Files that leave gilscope or come back to it.

pub mod comparison;
pub mod csv;
pub mod machine;
pub mod python;
pub mod recording;
pub mod snippets;
pub mod spans;
pub mod svg;
pub mod trace;

use self::recording::Recording;
use crate::scenario::{Diagnostics, Scenario, limits, read};

/// What the result's JSON calls a state, a marker or a kind of finding.
fn word_for(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// What a file that the user gives the page turns out to be.
pub enum Opened {
    Scenario(Scenario),
    /// The current scenario, on the file's machine.
    Machine(Scenario),
    Recording(Recording),
}

/// The kind of file is told by its keys without parsing it, so that a broken one gets its own kind's message.
pub fn open(bytes: &[u8], current: &Scenario) -> Result<Opened, Diagnostics> {
    let text = str::from_utf8(bytes).ok().filter(|text| text.len() <= limits::TEXT_BYTES).unwrap_or("");
    let has = |key: &str| text.contains(&format!("\"{key}\"")) && !text.contains("\"traceEvents\"");
    if has("threads") && has("steps") {
        read(text).map(Opened::Scenario)
    } else if has("machine") {
        machine::apply(current, text).map(Opened::Machine)
    } else {
        recording::read(bytes).map(Opened::Recording)
    }
}
