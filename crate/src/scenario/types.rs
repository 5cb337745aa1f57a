//! A scenario's fields and their defaults. Defaults are frozen, and left out when it is written.

use serde::{Serialize, Serializer};

use super::duration::Duration;
use super::profile::{CostOverrides, Costs, OldLock, Profile};
use super::python::Python;
use super::step::Step;
use crate::time::{MILLISECOND, SECOND};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scenario {
    /// The format's version.
    #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub title: Option<String>,
    /// The most simulated time. A run ends sooner when every thread has finished.
    #[serde(default, skip_serializing_if = "lasts::<SECOND>")]
    pub duration: Duration,
    /// The most work, in simulated events.
    #[serde(default, skip_serializing_if = "is::<{ Scenario::DEFAULT_MAX_EVENTS }>")]
    pub max_events: u64,
    /// All randomness follows from it.
    #[serde(default, skip_serializing_if = "is::<1>")]
    pub seed: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interpreter: Interpreter,
    #[serde(default, skip_serializing_if = "is_default")]
    pub machine: Machine,
    #[serde(default, skip_serializing_if = "is_default")]
    pub clients: Vec<Client>,
    pub threads: Vec<Group>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Interpreter {
    /// Picks the GIL and the version's rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub python: Python,
    /// `sys.setswitchinterval`, from 3.2.
    #[serde(default, skip_serializing_if = "lasts::<{ 5 * MILLISECOND }>")]
    pub switch_interval: Duration,
    /// `sys.setcheckinterval`, up to 3.1.
    #[serde(default, skip_serializing_if = "is::<100>")]
    pub check_interval: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Machine {
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: Profile,
    #[serde(default, skip_serializing_if = "is::<2>")]
    pub cores: u32,
    /// What the old GIL is made of, if not what the profile's OS uses.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub old_lock: Option<OldLock>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub costs: CostOverrides,
}

/// A source of requests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Client {
    pub name: String,
    /// Callers that each wait for a reply before they ask again.
    #[serde(default, skip_serializing_if = "is::<1>")]
    pub count: u32,
    /// Each caller's pause between a reply and its next request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub think: Duration,
    /// Poisson arrivals a second, in place of callers.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub rate: Option<f64>,
    /// The client runs on another machine, and uses none of this one's cores.
    #[serde(default, skip_serializing_if = "is_default")]
    pub remote: bool,
}

/// A group of like threads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Group {
    pub name: String,
    #[serde(default, skip_serializing_if = "is::<1>")]
    pub count: u32,
    /// How many passes each thread makes over its steps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: Repeat,
    /// Divides the passes among the group, so that more threads share the same work.
    #[serde(default, skip_serializing_if = "is_default")]
    pub split: bool,
    /// Threads with the same process name share a GIL.
    #[serde(default, skip_serializing_if = "is_main_process")]
    pub process: String,
    /// OS priority, from -20 (most favoured) to 19.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nice: i8,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "number | \"forever\""))]
pub enum Repeat {
    Times(u64),
    Forever,
}

impl Scenario {
    pub const FORMAT_VERSION: u32 = 1;
    pub const DEFAULT_MAX_EVENTS: u64 = 100_000_000;

    /// JSON as a person would lay it out.
    pub fn to_json(&self) -> String {
        super::tidy_json::tidy(self)
    }
}

impl Machine {
    /// The profile's costs with this machine's overrides.
    pub fn resolved_costs(&self) -> Costs {
        self.costs.over(self.profile.costs())
    }
}

impl Client {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), count: 1, think: Duration(0), rate: None, remote: false }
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

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: Self::FORMAT_VERSION,
            title: None,
            duration: Duration(SECOND),
            max_events: Self::DEFAULT_MAX_EVENTS,
            seed: 1,
            interpreter: Interpreter::default(),
            machine: Machine::default(),
            clients: Vec::new(),
            threads: Vec::new(),
        }
    }
}

impl Default for Interpreter {
    fn default() -> Self {
        Self { python: Python::default(), switch_interval: Duration(5 * MILLISECOND), check_interval: 100 }
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self { profile: Profile::default(), cores: 2, old_lock: None, costs: CostOverrides::default() }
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

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn is<const DEFAULT: u64>(value: &(impl Copy + Into<u64>)) -> bool {
    (*value).into() == DEFAULT
}

fn lasts<const DEFAULT: u64>(value: &Duration) -> bool {
    value.0 == DEFAULT
}

fn is_main_process(name: &str) -> bool {
    name == Group::MAIN_PROCESS
}
