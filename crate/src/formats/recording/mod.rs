//! Reads the trace that a generated script saves: what each real thread did, and the run's figures.

mod log;
mod trace;

use std::collections::BTreeMap;

use serde_json::Value;

pub use self::log::Log;
use self::trace::{Fault, Trace};
use crate::scenario::{Diagnostics, Scenario, limits, link};
use crate::time::{MICROSECOND, Nanos, three_digits};

pub const MOST_BYTES: u64 = 200_000_000;
const VERSION: u64 = 1;
const UTF_16_STARTS: [&[u8]; 4] = [b"\xff\xfe", b"\xfe\xff", b"{\0", b"\0{"];

/// A span's `cat`, and its class in a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Python,
    NativeHeld,
    IoHeld,
    /// Time that no step accounts for. The script cannot see whether the GIL or a core was lacking.
    Inferred,
    Native,
    Io,
    Lock,
    Peer,
    /// The thread's log was full.
    Unrecorded,
    Absent,
}

impl Activity {
    pub const ALL: [Self; 10] = [
        Self::Python,
        Self::NativeHeld,
        Self::IoHeld,
        Self::Inferred,
        Self::Native,
        Self::Io,
        Self::Lock,
        Self::Peer,
        Self::Unrecorded,
        Self::Absent,
    ];

    fn named(cat: &[u8]) -> Self {
        match cat {
            b"python" => Self::Python,
            b"native_held" => Self::NativeHeld,
            b"io_held" => Self::IoHeld,
            b"inferred" => Self::Inferred,
            b"native" => Self::Native,
            b"io" => Self::Io,
            b"lock" => Self::Lock,
            b"peer" => Self::Peer,
            b"unrecorded" => Self::Unrecorded,
            _ => Self::Absent,
        }
    }
}

#[derive(Debug)]
pub struct Recording {
    pub scenario: Scenario,
    /// The measured figures, shaped like a result, with `python`, `cores` and `warnings` besides.
    pub result: Value,
    /// Each thread's log, by its name.
    pub logs: BTreeMap<String, Log>,
    pub end: Nanos,
}

impl Recording {
    pub fn has_gil(&self) -> bool {
        !self.result["python"].as_str().is_some_and(|version| version.ends_with('t'))
    }
}

/// Lets a file be refused before it is read.
pub fn check_size(bytes: u64) -> Result<(), Diagnostics> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    let [size, limit] = [bytes, MOST_BYTES].map(|bytes| three_digits(bytes.div_ceil(1_000_000) as f64));
    Err(Diagnostics::of(format!("The file is too large: {size} MB, where the limit is {limit} MB.")))
}

fn foreign(what: &str) -> Diagnostics {
    Diagnostics::of(format!(
        "This is not a gilscope recording: {what}. The script saves one as gilscope-recording.json."
    ))
}

pub fn read(bytes: &[u8]) -> Result<Recording, Diagnostics> {
    check_size(bytes.len() as u64)?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Trace { threads, mut other_data } = trace::read(bytes).map_err(|fault| match fault {
        _ if bytes.is_empty() => {
            Diagnostics::of("The file is empty. Run the script again, and let it finish.")
        }
        _ if UTF_16_STARTS.iter().any(|start| bytes.starts_with(start)) => {
            Diagnostics::of("The file looks like UTF-16. Save it as UTF-8.")
        }
        Fault::Truncated => Diagnostics::of(
            "The file is truncated: it stops part of the way through. Copy it or record it again.",
        ),
        Fault::OtherJson => foreign("it is JSON of some other kind"),
        Fault::NotJson => foreign("it is not JSON"),
    })?;
    if other_data.get(super::trace::SIMULATED).is_some() {
        return Err(foreign("it is a trace of a simulated run, for Perfetto"));
    }
    let about = other_data.get_mut("gilscope").filter(|about| about.is_object());
    let about = about.ok_or_else(|| foreign("it is a trace from another program"))?;
    if about["version"] != VERSION {
        return Err(Diagnostics::of(
            "The recording is from another version of gilscope. Make a new script and run that.",
        ));
    }
    let (Some(link), Some(elapsed_ms)) = (about["scenario"].as_str(), about["result"]["elapsed_ms"].as_f64())
    else {
        return Err(Diagnostics::of("The recording is damaged: its scenario or its figures are missing."));
    };
    let scenario = link::decode(link)
        .map_err(|faults| Diagnostics::of(format!("The recording's scenario cannot be read. {faults}")))?;
    if threads.len() > limits::THREADS as usize {
        return Err(foreign("it has more threads than a scenario can"));
    }
    let end = nanos(about["recorded_ms"].as_f64().unwrap_or(elapsed_ms) * 1_000.0);
    Ok(Recording { scenario, result: about["result"].take(), logs: threads.into_values().collect(), end })
}

fn nanos(microseconds: f64) -> Nanos {
    // Wasm has no instruction for `round`.
    ((microseconds * MICROSECOND as f64).round_ties_even() as Nanos).min(limits::TIME)
}
