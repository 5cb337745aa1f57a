//! Reads the trace that a generated script saves: what each real thread did, and the run's figures.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::scenario::{Diagnostics, Scenario, limits, link};
use crate::time::{MICROSECOND, Nanos, three_digits};
use crate::timeline::Lane;

pub const MOST_BYTES: u64 = 200_000_000;
const VERSION: u64 = 1;
const UTF_16_STARTS: [&[u8]; 4] = [b"\xff\xfe", b"\xfe\xff", b"{\0", b"\0{"];

/// A span's `cat`, and its class in a [`Lane`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    #[default]
    #[serde(other)]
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
}

#[derive(Debug)]
pub struct Recording {
    pub scenario: Scenario,
    /// The measured figures, shaped like a result, with `python`, `cores` and `warnings` besides.
    pub result: Value,
    /// Each thread's lane, by its name.
    pub lanes: BTreeMap<String, Lane>,
    pub end: Nanos,
}

impl Recording {
    pub fn has_gil(&self) -> bool {
        !self.result["python"].as_str().is_some_and(|version| version.ends_with('t'))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    trace_events: Vec<Event>,
    #[serde(default)]
    other_data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    tid: u32,
    cat: Activity,
    ts: f64,
    dur: f64,
    args: Option<Box<Named>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    name: String,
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
    let Trace { trace_events, mut other_data } =
        serde_json::from_slice(bytes).map_err(|error| match error {
            _ if bytes.is_empty() => {
                Diagnostics::of("The file is empty. Run the script again, and let it finish.")
            }
            _ if UTF_16_STARTS.iter().any(|start| bytes.starts_with(start)) => {
                Diagnostics::of("The file looks like UTF-16. Save it as UTF-8.")
            }
            _ if error.is_eof() => Diagnostics::of(
                "The file is truncated: it stops part of the way through. Copy it or record it again.",
            ),
            _ if error.is_data() => foreign("it is JSON of some other kind"),
            _ => foreign("it is not JSON"),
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
    let end = nanos(about["recorded_ms"].as_f64().unwrap_or(elapsed_ms) * 1_000.0);
    Ok(Recording { scenario, result: about["result"].take(), lanes: lanes(trace_events, end)?, end })
}

fn nanos(microseconds: f64) -> Nanos {
    ((microseconds * MICROSECOND as f64).round() as Nanos).min(limits::TIME)
}

fn lanes(events: Vec<Event>, end: Nanos) -> Result<BTreeMap<String, Lane>, Diagnostics> {
    let mut threads: BTreeMap<u32, (String, Lane, Nanos)> = BTreeMap::new();
    for Event { tid, cat, ts, dur, args } in events {
        let (name, lane, reached) =
            threads.entry(tid).or_insert_with(|| (String::new(), Lane::new(Activity::Absent as usize, 0), 0));
        if let Some(args) = args {
            // A thread's own name comes after its process's.
            *name = args.name;
        } else if nanos(ts + dur) > nanos(ts).max(*reached) {
            lane.push(nanos(ts).max(*reached), cat as usize, 0);
            *reached = nanos(ts + dur);
            lane.push(*reached, Activity::Absent as usize, 0);
        }
        if threads.len() > limits::THREADS as usize {
            return Err(foreign("it has more threads than a scenario can"));
        }
    }
    let finish = |(name, mut lane, _): (String, Lane, Nanos)| {
        lane.extend_to(end);
        (name, lane)
    };
    Ok(threads.into_values().map(finish).collect())
}
