//! Options for the things that threads name, and the signals that they receive.

use serde::Serialize;

use super::Duration;
use super::defaults::{is, is_default};

/// A number of copies, or that and what each costs to start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Process {
    Copies(u32),
    WithStartup {
        #[serde(default, skip_serializing_if = "is::<1>")]
        count: u32,
        /// CPU time that each copy needs before its threads begin.
        #[serde(default, skip_serializing_if = "is_default")]
        startup: Duration,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LockOptions {
    /// The owner runs at the highest priority among the threads that wait for it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub inherit: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct QueueOptions {
    /// `put` blocks while the queue has this many items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub capacity: Option<u32>,
    /// Between processes: the time to pickle an item, and again to unpickle it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickle: Option<Duration>,
}

/// A Ctrl-C.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Signal {
    pub at: Duration,
    /// Who gets it, if not the first listed thread's process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process: Option<String>,
}

impl Process {
    pub fn copies(self) -> u32 {
        let (Self::Copies(count) | Self::WithStartup { count, .. }) = self;
        count
    }

    pub fn startup(self) -> Duration {
        if let Self::WithStartup { startup, .. } = self { startup } else { Duration(0) }
    }
}
