//! A run's result, as every interface returns it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::findings::Finding;
use crate::order::set_of;
use crate::scenario::{Instruction, Statement};
use crate::time::Nanos;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Report {
    /// The version of gilscope that made these figures.
    pub gilscope: String,
    pub outcome: Outcome,
    pub elapsed_ms: f64,
    /// What the run shows, most important first. There is always at least one.
    pub findings: Vec<Finding>,
    pub groups: Vec<GroupReport>,
    pub clients: Vec<ClientReport>,
    /// Python threads in listed order, then the clients that run on this machine.
    pub threads: Vec<ThreadReport>,
    /// One for each process and subinterpreter. A free-threaded run has none.
    pub gils: Vec<GilReport>,
    /// Each interpreter's `counter`, if a `statement` step added to it.
    pub counters: Vec<CounterReport>,
    /// The objects of `touch` steps.
    pub objects: Vec<ObjectReport>,
    /// The instructions of each statement that the scenario runs, on its version.
    pub statements: Vec<StatementReport>,
    /// Threads that can never run again. Others may still be running.
    pub deadlock: Option<Deadlock>,
    /// Things to know about the scenario, such as a setting that this version ignores.
    pub notes: Vec<String>,
    /// Readers of the JSON have findings in place of these two.
    #[serde(skip)]
    pub piles: Vec<Pile>,
    #[serde(skip)]
    pub failure: Option<Failure>,
    /// The work done, in the unit of `max_events`.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub events: u64,
    /// A hash of what happened, equal on every platform.
    pub digest: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Every thread finished.
    Finished,
    /// The scenario's `duration` was reached.
    Duration,
    /// No unfinished thread can ever run again.
    Deadlock,
    /// A signal ended the main thread.
    Interrupted,
    /// `max_events` was reached, or the run has not been taken to its end.
    Budget,
}

/// Percentiles are within 1%. The mean and the maximum are exact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Spread {
    pub mean: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GroupReport {
    pub name: String,
    /// Completed passes, summed over the group.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub loops: u64,
    /// A periodic thread's pass counts from when it was due to begin.
    pub loop_ms: Option<Spread>,
    /// For periodic threads: passes that ended late, or are still not done and already late.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub deadline_misses: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ClientReport {
    pub name: String,
    /// Replies over elapsed time.
    pub per_second: f64,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub replies: u64,
    /// Requests still without a reply when the run ended.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub unanswered: u64,
    /// From sending a request to having read its reply.
    pub latency_ms: Option<Spread>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ThreadReport {
    pub name: String,
    /// The name of its group, or of its client.
    pub group: String,
    /// A client may have the same name as a group.
    #[serde(skip)]
    pub is_client: bool,
    pub process: String,
    /// From its start to its end, or to the end of the run. The states add up to this.
    pub lifetime_ms: f64,
    pub state_ms: StateTimes,
    /// Its longest unbroken wait for the GIL, a core, a lock or another thread.
    pub longest_wait: Option<Wait>,
    /// Its longest unbroken wait for the GIL.
    pub longest_gil_wait: Option<Wait>,
}

impl ThreadReport {
    /// `None` for a client.
    pub fn group_name(&self) -> Option<&str> {
        (!self.is_client).then_some(&self.group)
    }

    pub fn shares_group_with(&self, other: &Self) -> bool {
        !self.is_client && self.group_name() == other.group_name()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StateTimes {
    pub holding: f64,
    pub holding_no_core: f64,
    pub holding_blocked: f64,
    pub waiting_gil: f64,
    pub running: f64,
    pub waiting_core: f64,
    pub blocked_io: f64,
    pub blocked_lock: f64,
    pub blocked_peer: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wait {
    pub state: crate::events::ThreadState,
    pub start_ms: f64,
    pub length_ms: f64,
    /// False when the run ended in the middle of it.
    pub finished: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GilReport {
    /// The name of its process or subinterpreter.
    pub name: String,
    pub held_ms: f64,
    /// Times that it went to a different thread.
    pub switches: u32,
    /// Times that a waiter's switch interval ran out.
    pub timeouts: u32,
    pub drop_requests: u32,
    /// Times that a waiter was woken only to find it taken again.
    pub futile_wakeups: u32,
    /// Times that the first thread to ask for a drop saw another get the GIL.
    pub unfair_handoffs: u32,
}

/// A queue with no capacity that has items left at the end.
#[derive(Clone, Debug, PartialEq)]
pub struct Pile {
    pub queue: String,
    pub puts: u64,
    pub gets: u64,
    /// The thread that made the last put.
    pub producer: usize,
    pub last_put: Nanos,
}

/// The first thread to end with an error.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub thread: usize,
    pub at: Nanos,
    /// The step, and what was wrong with it.
    pub what: String,
    /// How many ended so, this one included.
    pub threads: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Deadlock {
    /// Each thread waits for the next, and the last for the first. Empty when they wait for nobody.
    pub cycle: Vec<Stuck>,
    pub text: String,
}

impl Deadlock {
    pub fn names_in_cycle(&self) -> BTreeSet<&str> {
        set_of(self.cycle.iter().map(|stuck| stuck.thread.as_str()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stuck {
    pub thread: String,
    /// Such as `lock "a"`.
    pub waits_for: String,
    pub held_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CounterReport {
    pub process: String,
    /// The additions that were made.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub expected: u64,
    /// The value that the counter has.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub actual: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ObjectReport {
    pub name: String,
    pub process: String,
    pub fate: Fate,
    /// The object's own count, at the end or when it was freed.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub refcount: i64,
    /// How many references there really were then.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub references: i64,
    pub freed_at_ms: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Intact,
    /// Its count is too high, so it will never be freed.
    Leaked,
    /// Its count is too low, so it will be freed too soon.
    Undercounted,
    /// It was freed while in use. A real program would crash.
    Freed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StatementReport {
    pub statement: Statement,
    /// One pass of its loop.
    pub instructions: Vec<Instruction>,
}
