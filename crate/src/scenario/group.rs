//! Who does the work, and who asks for it.

use serde::{Serialize, Serializer};

use super::defaults::{is, is_default, is_main_process};
use super::shape::record;
use super::{Duration, Length, Named, Step, limits};

record! {
    /// A source of requests.
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Client from Client::named("") => {
        /// What steps and figures call it.
        pub name: String => "Name", Required(OwnName(Named::Client));
        /// Callers that each wait for a reply before they ask again.
        #[serde(default, skip_serializing_if = "is::<1>")]
        pub count: u32 => "Callers", Whole(0..=limits::CALLERS);
        /// Each caller's pause between a reply and its next request.
        #[serde(default, skip_serializing_if = "is_default")]
        pub think: Length => "Pause", Drawn;
        /// They arrive at random, whether or not earlier ones were answered. In place of callers.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub rate: Option<f64> => "Requests a second", Optional(Number(0.0..=limits::RATE));
        /// It then uses none of this one's cores.
        #[serde(default, skip_serializing_if = "is_default")]
        pub remote: bool => "On another machine", Flag;
        /// The work that each request needs from a thread that serves it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub steps: Vec<Step> => "Each request", Steps;
    }
}

record! {
    /// A group of like threads.
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Group from Group::new("", Vec::new()) => {
        /// What the chart and the figures call it.
        pub name: String => "Name", Required(OwnName(Named::Group));
        /// How many there are, in each copy of their process.
        #[serde(default, skip_serializing_if = "is::<1>")]
        pub count: u32 => "Threads", Whole(0..=limits::THREADS);
        /// How often each thread runs its steps: a number, or `forever`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub repeat: Repeat => "Passes", Passes;
        /// Divides the passes among the group, so that more threads share the same work.
        #[serde(default, skip_serializing_if = "is_default")]
        pub split: bool => "Share the passes", Flag;
        /// Threads with the same process name share a GIL.
        #[serde(default, skip_serializing_if = "is_main_process")]
        pub process: String => "Process", Name(Named::Process);
        /// OS priority, from -20 (most favoured) to 19.
        #[serde(default, skip_serializing_if = "is_default")]
        pub nice: i8 => "Nice", Whole(-20..=19);
        /// From 1 to 99. The thread runs before every ordinary one.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub realtime: Option<u8> => "Real-time priority", Optional(Whole(1..=99));
        /// The cores that it may use, counting from 0. Empty means all.
        #[serde(default, skip_serializing_if = "is_default")]
        pub affinity: Vec<u32> => "Only on cores", List(Whole(0..=limits::CORES - 1));
        /// It is the one thread of its process that handles signals. Otherwise the first is.
        #[serde(default, skip_serializing_if = "is_default")]
        pub main: bool => "Main thread", Flag;
        /// Each thread runs in its own subinterpreter, with its own GIL.
        #[serde(default, skip_serializing_if = "is_default")]
        pub subinterpreter: bool => "Subinterpreters", Flag;
        /// When the threads come into being.
        #[serde(default, skip_serializing_if = "is_default")]
        pub start: Duration => "Starts at", TimeFrom(0);
        /// A pass begins this often, and the thread sleeps in between.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub period: Option<Duration> => "Period", Optional(TimeFrom(1));
        /// A pass that ends more than this long after it was due to begin is a miss. The default is the period.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub deadline: Option<Duration> => "Deadline", Optional(TimeFrom(1));
        /// What one pass does.
        pub steps: Vec<Step> => "Steps", Required(Steps);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "number | \"forever\""))]
pub enum Repeat {
    Times(u64),
    Forever,
}

impl Client {
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            count: 1,
            think: Length::default(),
            rate: None,
            remote: false,
            steps: Vec::new(),
        }
    }
}

impl Group {
    pub const MAIN_PROCESS: &str = "main";

    pub fn new(name: impl Into<String>, steps: Vec<Step>) -> Self {
        Self {
            name: name.into(),
            count: 1,
            repeat: Repeat::default(),
            split: false,
            process: Self::MAIN_PROCESS.to_owned(),
            nice: 0,
            realtime: None,
            affinity: Vec::new(),
            main: false,
            subinterpreter: false,
            start: Duration(0),
            period: None,
            deadline: None,
            steps,
        }
    }

    /// The passes that the group's `member`th thread makes, counting from 0.
    pub fn passes_of(&self, member: u32) -> Repeat {
        match self.repeat {
            Repeat::Times(total) if self.split => {
                let count = u64::from(self.count);
                Repeat::Times(total / count + u64::from(u64::from(member) < total % count))
            }
            each => each,
        }
    }
}

impl Default for Repeat {
    fn default() -> Self {
        Self::Times(1)
    }
}

impl Serialize for Repeat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Times(times) => serializer.serialize_u64(*times),
            Self::Forever => serializer.serialize_str("forever"),
        }
    }
}
