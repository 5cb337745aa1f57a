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
use crate::scenario::{Diagnostics, Scenario, limits, read, too_long};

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

/// Every file is UTF-8. `name` is what the fault calls it.
pub fn text_of<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str, Diagnostics> {
    str::from_utf8(bytes).map_err(|_| {
        Diagnostics::of(format!("{name} is not UTF-8; it may be UTF-16 or Latin-1. Save it as UTF-8."))
    })
}

/// The kind of file is told by its keys without parsing it, so that a broken one gets its own kind's message.
pub fn open(bytes: &[u8], current: &Scenario) -> Result<Opened, Diagnostics> {
    // Without its zeros, UTF-16 shows its keys too.
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(limits::TEXT_BYTES)]).replace('\0', "");
    let is_key =
        |after: &str| after.trim_start_matches(['"', '\'', '“', '”', '’', ' ', '\t']).starts_with(':');
    let has = |key: &str| !start.contains("\"traceEvents\"") && start.split(key).skip(1).any(is_key);
    if has("threads") || has("steps") {
        if bytes.len() > limits::TEXT_BYTES {
            return Err(too_long());
        }
        read(text_of(bytes, "The file")?).map(Opened::Scenario)
    } else if has("machine") {
        machine::apply(current, text_of(bytes, "The file")?).map(Opened::Machine)
    } else {
        recording::read(bytes).map(Opened::Recording)
    }
}
