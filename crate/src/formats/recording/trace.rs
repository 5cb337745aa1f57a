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

pub fn read(bytes: &[u8]) -> Result<Trace, Fault> {
    let (mut json, mut trace, mut has_events) = (Jiter::new(bytes), Trace::default(), false);
    let mut key = json.next_object_bytes()?;
    while let Some(name) = key {
        match name {
            b"traceEvents" => {
                has_events = true;
                let mut next = json.next_array()?;
                while next.is_some() {
                    trace.read_event(&mut json)?;
                    next = json.array_step()?;
                }
            }
            b"otherData" => trace.other_data = whole(&mut json)?,
            _ => json.next_skip()?,
        }
        key = json.next_key_bytes()?;
    }
    json.finish()?;
    if has_events { Ok(trace) } else { Err(Fault::OtherJson) }
}

impl Trace {
    /// A browser optimises a function between its calls, so this must not become part of the one long loop.
    #[inline(never)]
    fn read_event(&mut self, json: &mut Jiter) -> Result<(), Fault> {
        let (mut thread, mut activity, mut start, mut length) = (0, Activity::Absent, 0.0, 0.0);
        let mut args: Option<Named> = None;
        let mut key = json.next_object_bytes()?;
        while let Some(name) = key {
            match name {
                b"tid" => thread = number(json)? as u32,
                b"cat" => activity = Activity::named(json.next_bytes()?),
                b"ts" => start = number(json)?,
                b"dur" => length = number(json)?,
                b"args" => args = whole(json)?,
                _ => json.next_skip()?,
            }
            key = json.next_key_bytes()?;
        }
        if self.threads.len() <= limits::THREADS as usize {
            let (name, log) = self.threads.entry(thread).or_default();
            match args {
                // A thread's own name comes after its process's.
                Some(args) => *name = args.name,
                None => log.push(nanos(start)..nanos(start + length), activity),
            }
        }
        Ok(())
    }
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
