//! Reads Chrome's trace JSON an event at a time, so that a million of them are never held at once.

use std::collections::BTreeMap;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, NumberAny, NumberInt};
use serde::Deserialize;
use serde_json::Value;

use super::{Activity, Log, nanos};
use crate::scenario::limits;

pub enum Fault {
    Truncated,
    OtherJson,
    NotJson,
}

impl From<JiterError> for Fault {
    #[cold]
    fn from(error: JiterError) -> Self {
        use JsonErrorType::*;
        match error.error_type {
            JiterErrorType::WrongType { .. } => Self::OtherJson,
            JiterErrorType::JsonError(
                EofWhileParsingList | EofWhileParsingObject | EofWhileParsingString | EofWhileParsingValue,
            ) => Self::Truncated,
            JiterErrorType::JsonError(_) => Self::NotJson,
        }
    }
}

#[derive(Default)]
pub struct Trace {
    /// Each thread's name and log, by its id. Any beyond the first one too many are left out.
    pub threads: BTreeMap<u32, (String, Log)>,
    pub other_data: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    name: String,
}

#[derive(Clone, Copy)]
struct Event {
    thread: u32,
    activity: Activity,
    start: f64,
    length: f64,
}

const BLANK: Event = Event { thread: 0, activity: Activity::Absent, start: 0.0, length: 0.0 };
/// About as many kinds of step as one thread has.
const HEADS_KEPT: usize = 8;

#[derive(Default)]
struct Reader<'a> {
    trace: Trace,
    /// The text of recent events as far as `"ts":`, and what it said. A thread repeats a few of these
    /// over and over, and they are most of the file, so each is parsed only once.
    heads: Vec<(&'a [u8], Event)>,
}

pub fn read(mut text: &[u8]) -> Result<Trace, Fault> {
    let (mut json, mut reader, mut has_events) = (Jiter::new(text), Reader::default(), false);
    let mut key = json.next_object_bytes()?;
    while let Some(name) = key {
        match name {
            b"traceEvents" => {
                has_events = true;
                let mut next = json.next_array()?;
                while next.is_some() {
                    // A `Jiter` keeps no stack, so a new one can go on from any token.
                    text = reader.read_event(&text[json.current_index()..])?;
                    json = Jiter::new(text);
                    next = json.array_step()?;
                }
            }
            b"otherData" => reader.trace.other_data = whole(&mut json)?,
            _ => json.next_skip()?,
        }
        key = json.next_key_bytes()?;
    }
    json.finish()?;
    if has_events { Ok(reader.trace) } else { Err(Fault::OtherJson) }
}

impl<'a> Reader<'a> {
    /// Returns the text after the event.
    // A browser optimises a function between its calls, so this must not become part of the one long loop.
    #[inline(never)]
    fn read_event(&mut self, text: &'a [u8]) -> Result<&'a [u8], Fault> {
        let known = self.heads.iter().find(|(head, _)| begins_with(text, head)).copied();
        let (text, mut event) = known.map_or((text, BLANK), |(head, event)| (&text[head.len()..], event));
        let (mut json, mut args) = (Jiter::new(text), None::<Named>);
        let mut key = if known.is_some() { Some(&b"ts"[..]) } else { json.next_object_bytes()? };
        while let Some(name) = key {
            match name {
                b"tid" => event.thread = number(&mut json)? as u32,
                b"cat" => event.activity = Activity::named(json.next_bytes()?),
                b"ts" => {
                    if known.is_none() && args.is_none() {
                        self.heads.truncate(HEADS_KEPT - 1);
                        self.heads.insert(0, (&text[..json.current_index()], event));
                    }
                    event.start = number(&mut json)?;
                }
                b"dur" => event.length = number(&mut json)?,
                b"args" => args = whole(&mut json)?,
                _ => json.next_skip()?,
            }
            key = json.next_key_bytes()?;
        }
        if self.trace.threads.len() <= limits::THREADS as usize {
            let (name, log) = self.trace.threads.entry(event.thread).or_default();
            match args {
                // A thread's own name comes after its process's.
                Some(args) => *name = args.name,
                None => log.push(nanos(event.start)..nanos(event.start + event.length), event.activity),
            }
        }
        Ok(&text[json.current_index()..])
    }
}

/// In wasm, `starts_with` compares a byte at a time.
fn begins_with(text: &[u8], head: &[u8]) -> bool {
    let Some(start) = text.get(..head.len()) else { return false };
    let ((words, rest), (head_words, head_rest)) = (start.as_chunks(), head.as_chunks());
    words.iter().zip(head_words).all(|(&a, &b)| u64::from_ne_bytes(a) == u64::from_ne_bytes(b))
        && rest == head_rest
}

/// Whole numbers are the usual ones, and much quicker to read as such.
fn number(json: &mut Jiter) -> Result<f64, Fault> {
    Ok(match json.next_number()? {
        NumberAny::Int(NumberInt::Int(whole)) => whole as f64,
        NumberAny::Float(number) => number,
    })
}

fn whole<'a, T: Deserialize<'a>>(json: &mut Jiter<'a>) -> Result<T, Fault> {
    let start = json.current_index();
    json.next_skip()?;
    serde_json::from_slice(json.slice_to_current(start)).map_err(|_| Fault::OtherJson)
}
