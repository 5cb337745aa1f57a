//! A run in Chrome's trace format, kept to the part of it that Perfetto and speedscope both read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::spans::{Kind, Span, Spans, check_size};
use crate::chart::look::doing;
use crate::chart::mark_name;
use crate::events::ThreadState;
use crate::scenario::{Diagnostics, Scenario, link};
use crate::time::{MICROSECOND, Nanos};

/// The key in `otherData` that tells such a trace from a recording of real Python.
pub const SIMULATED: &str = "gilscope_simulation";
/// Above every process id: Perfetto takes a thread with its process's id for the main one.
const FIRST_TID: usize = 10_000;

#[derive(Clone, Copy, Serialize)]
struct Ids {
    pid: usize,
    tid: usize,
}

#[derive(Serialize)]
struct Event<'a> {
    ph: &'a str,
    name: &'a str,
    cat: &'a str,
    pid: usize,
    tid: usize,
    ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Value>,
}

impl<'a> Event<'a> {
    fn new(ph: &'a str, name: &'a str, cat: &'a str, Ids { pid, tid }: Ids, at: Nanos) -> Self {
        Self { ph, name, cat, pid, tid, ts: micros(at), dur: None, args: None }
    }

    fn naming(what: &'a str, ids: Ids, name: &str) -> Self {
        Self { args: Some(json!({ "name": name })), ..Self::new("M", what, "__metadata", ids, 0) }
    }
}

fn micros(time: Nanos) -> f64 {
    time as f64 / MICROSECOND as f64
}

/// speedscope adds it to the start in floating point, and garbles the track if that passes the next start.
/// A tenth of a nanosecond less prevents that, and Perfetto rounds it back to the true length.
fn duration(span: Span) -> f64 {
    (10 * (span.end - span.start) - 1) as f64 / (10 * MICROSECOND) as f64
}

pub fn trace(scenario: &Scenario, spans: &Spans) -> Result<String, Diagnostics> {
    let (cast, link) = (&spans.cast, link::encode(scenario));
    let about = json!({ SIMULATED: { "gilscope": env!("CARGO_PKG_VERSION"), "scenario": link } });
    let mut file = Vec::from(r#"{"traceEvents":["#);
    let mut add = |event: Event| {
        file.extend(if file.ends_with(b"[") { &b"\n"[..] } else { b",\n" });
        serde_json::to_writer(&mut file, &event).expect("it goes to memory");
        check_size(file.len())
    };
    let (mut pids, mut homes) = (BTreeMap::new(), BTreeMap::new());
    for (track, tid) in spans.tracks().zip(FIRST_TID..) {
        // The flag keeps a process that the user called "Cores" apart from ours.
        let (process, name, cat) = match track.kind {
            Kind::Thread(at) => ((true, &*cast.threads[at].process), cast.threads[at].name.clone(), "state"),
            Kind::Steps(at) => {
                ((true, &*cast.threads[at].process), format!("{}: steps", cast.threads[at].name), "step")
            }
            Kind::Gil(gil) => ((false, "GILs"), format!("{} GIL", cast.gils[gil]), "gil"),
            Kind::Core(core) => ((false, "Cores"), format!("core {core}"), "core"),
        };
        let unused = pids.len() + 1;
        let ids = Ids { pid: *pids.entry(process).or_insert(unused), tid };
        if ids.pid == unused {
            add(Event::naming("process_name", ids, process.1))?;
        }
        add(Event::naming("thread_name", ids, &name))?;
        if let Kind::Thread(thread) = track.kind {
            homes.insert(thread, ids);
        }
        for &span in &track.spans {
            let name = match track.kind {
                Kind::Thread(at) => doing(ThreadState::ALL[span.what], cast.threads[at].gil.is_some())[0],
                Kind::Steps(thread) => &spans.step_names(thread)[span.what],
                Kind::Gil(_) | Kind::Core(_) => &cast.threads[span.what].name,
            };
            add(Event { dur: Some(duration(span)), ..Event::new("X", name, cat, ids, span.start) })?;
        }
    }
    for &(at, thread, mark) in &spans.marks {
        if let Some(&ids) = homes.get(&thread.into()) {
            add(Event::new("i", mark_name(mark), "marker", ids, at))?;
        }
    }
    file.extend(format!("\n],\"displayTimeUnit\":\"ms\",\"otherData\":{about}}}\n").bytes());
    Ok(String::from_utf8(file).expect("JSON is text"))
}
