//! The things a thread can do.

use std::fmt;

use serde::Serialize;

use super::{Duration, Length, Statement};
use crate::time::three_digits;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Step {
    #[serde(flatten)]
    pub action: Action,
    /// On a socket step, the call first polls the socket. On `wait`, the thread gives up after this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Duration>,
    /// The author's own name for this step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Needs this long on a core with the GIL, and can be switched out.
    Python(Length),
    /// Releases the GIL, needs this long on a core, and retakes it.
    Native(Length),
    /// Needs this long on a core and keeps the GIL throughout.
    NativeHeld(Length),
    /// Releases the GIL, blocks for this long, and retakes it. `0ms` is a system call that returns at once.
    Io(Length),
    /// Blocks for this long and keeps the GIL throughout.
    IoHeld(Length),
    /// `time.sleep`. It differs from `io` only at `0ms`, which from 3.11 is a real sleep.
    Sleep(Length),
    /// Takes this client's oldest request, blocking if there is none.
    Recv(String),
    /// Answers the oldest request from this client that the thread holds.
    Send(String),
    /// Takes the oldest request of any of these clients, runs that client's steps, and answers it.
    Serve(Vec<String>),
    Acquire(String),
    Release(String),
    /// Adds an item to this queue. The oldest request that the thread holds travels with it.
    Put(String),
    Get(String),
    /// Sets this `threading.Event`, which wakes all that wait for it.
    Set(String),
    Clear(String),
    Wait(String),
    /// Waits for this group's threads to finish.
    Join(String),
    /// Runs `steps` this many times.
    #[serde(untagged)]
    Repeat {
        #[cfg_attr(feature = "typescript", ts(type = "number"))]
        repeat: u64,
        steps: Vec<Step>,
    },
    /// Runs a statement in a loop, as its real instructions.
    #[serde(untagged)]
    Statement {
        statement: Statement,
        #[cfg_attr(feature = "typescript", ts(as = "Option<f64>", optional))]
        times: u64,
    },
    /// Takes a reference to these objects, works on them for `each`, and drops it, again and again.
    #[serde(untagged)]
    Touch {
        #[cfg_attr(feature = "typescript", ts(type = "string | string[]"))]
        touch: Vec<String>,
        #[cfg_attr(feature = "typescript", ts(as = "Option<f64>", optional))]
        times: u64,
        #[cfg_attr(feature = "typescript", ts(as = "Option<Duration>", optional))]
        each: Duration,
    },
}

impl Action {
    /// What one store to a list took on a free-threaded 3.14.
    pub const DEFAULT_TOUCH: Duration = Duration(30);

    /// The key that names it in a scenario.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Python(_) => "python",
            Self::Native(_) => "native",
            Self::NativeHeld(_) => "native_held",
            Self::Io(_) => "io",
            Self::IoHeld(_) => "io_held",
            Self::Sleep(_) => "sleep",
            Self::Recv(_) => "recv",
            Self::Send(_) => "send",
            Self::Serve(_) => "serve",
            Self::Acquire(_) => "acquire",
            Self::Release(_) => "release",
            Self::Put(_) => "put",
            Self::Get(_) => "get",
            Self::Set(_) => "set",
            Self::Clear(_) => "clear",
            Self::Wait(_) => "wait",
            Self::Join(_) => "join",
            Self::Repeat { .. } => "repeat",
            Self::Statement { .. } => "statement",
            Self::Touch { .. } => "touch",
        }
    }

    /// The clients, locks, queues, events, groups or objects that it names.
    pub fn names(&self) -> &[String] {
        match self {
            Self::Recv(name)
            | Self::Send(name)
            | Self::Acquire(name)
            | Self::Release(name)
            | Self::Put(name)
            | Self::Get(name)
            | Self::Set(name)
            | Self::Clear(name)
            | Self::Wait(name)
            | Self::Join(name) => std::slice::from_ref(name),
            Self::Serve(names) | Self::Touch { touch: names, .. } => names,
            _ => &[],
        }
    }
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, timeout: None, label: None }
    }
}

/// Every step in order, nested ones included.
pub fn all_steps(steps: &[Step]) -> std::vec::IntoIter<&Step> {
    let mut all = Vec::new();
    gather(steps, &mut all);
    all.into_iter()
}

pub(super) fn gather<'a>(steps: &'a [Step], all: &mut Vec<&'a Step>) {
    for step in steps {
        all.push(step);
        if let Action::Repeat { steps, .. } = &step.action {
            gather(steps, all);
        }
    }
}

/// A short form for people, such as `python 20 µs` or `recv web`.
impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (key, names) = (self.key(), self.names().join(", "));
        let count = |times: &u64| three_digits(*times as f64);
        match self {
            Self::Python(length)
            | Self::Native(length)
            | Self::NativeHeld(length)
            | Self::Io(length)
            | Self::IoHeld(length)
            | Self::Sleep(length) => write!(out, "{key} {length}"),
            Self::Repeat { repeat, steps } => {
                let steps: Vec<String> = steps.iter().map(|step| step.action.to_string()).collect();
                write!(out, "{} × ({})", count(repeat), steps.join(", "))
            }
            Self::Statement { statement, times } => {
                write!(out, "{} × {}", count(times), super::Keyword::word(*statement))
            }
            Self::Touch { times, .. } => write!(out, "{} × touch {names}", count(times)),
            _ => write!(out, "{key} {names}"),
        }
    }
}
