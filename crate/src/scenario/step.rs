//! The things a thread can do.

use std::fmt;

use serde::Serialize;

use super::duration::Duration;
use crate::time::readable;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Step {
    #[serde(flatten)]
    pub action: Action,
    /// On `recv` and `send`: the socket has a timeout, so the call first polls it.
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
    Python(Duration),
    /// Releases the GIL, needs this long on a core, and retakes it.
    Native(Duration),
    /// Needs this long on a core and keeps the GIL throughout.
    NativeHeld(Duration),
    /// Releases the GIL, blocks for this long, and retakes it.
    Io(Duration),
    /// Takes this client's oldest request, blocking if there is none.
    Recv(String),
    /// Answers the oldest request from this client that the thread holds.
    Send(String),
    Acquire(String),
    Release(String),
    /// Adds an item to this queue. The oldest request that the thread holds travels with it.
    Put(String),
    Get(String),
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, timeout: None, label: None }
    }
}

/// A short form for people, such as `python 20 µs` or `recv web`.
impl fmt::Display for Action {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Python(time) => write!(out, "python {}", readable(time.0)),
            Self::Native(time) => write!(out, "native {}", readable(time.0)),
            Self::NativeHeld(time) => write!(out, "native_held {}", readable(time.0)),
            Self::Io(time) => write!(out, "io {}", readable(time.0)),
            Self::Recv(client) => write!(out, "recv {client}"),
            Self::Send(client) => write!(out, "send {client}"),
            Self::Acquire(lock) => write!(out, "acquire {lock}"),
            Self::Release(lock) => write!(out, "release {lock}"),
            Self::Put(queue) => write!(out, "put {queue}"),
            Self::Get(queue) => write!(out, "get {queue}"),
        }
    }
}
