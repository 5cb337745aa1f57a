//! Options for the things that threads name, and the signals that they receive.

use serde::Serialize;

use super::defaults::{is, is_default};
use super::shape::record;
use super::{Duration, Named};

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

record! {
    /// A `Process`, with every field written out.
    pub struct ProcessOptions from ProcessOptions { count: 1, startup: Duration(0) } => {
        /// They share the clients.
        pub count: u32 => "Copies", COPIES;
        /// CPU time that each copy needs before its threads begin.
        pub startup: Duration => "Start-up", TimeFrom(0);
    }
}

impl From<ProcessOptions> for Process {
    fn from(ProcessOptions { count, startup }: ProcessOptions) -> Self {
        if startup.0 == 0 { Self::Copies(count) } else { Self::WithStartup { count, startup } }
    }
}

record! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct LockOptions from LockOptions::default() => {
        /// The owner runs at the highest priority among the threads that wait for it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub inherit: bool => "Inherits priority", Flag;
    }
}

record! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
    pub struct QueueOptions from QueueOptions::default() => {
        /// `put` blocks while the queue has this many items.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub capacity: Option<u32> => "Capacity", Optional(Whole(1..=u32::MAX));
        /// Between processes: the time to pickle an item, and again to unpickle it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub pickle: Option<Duration> => "Pickling", Optional(TimeFrom(0));
    }
}

record! {
    /// A Ctrl-C.
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
    pub struct Signal from Signal { at: Duration(0), process: None } => {
        /// When it is sent.
        pub at: Duration => "At", Required(TimeFrom(0));
        /// Who gets it, if not the first listed thread's process.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub process: Option<String> => "Process", Optional(Name(Named::Process));
    }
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
