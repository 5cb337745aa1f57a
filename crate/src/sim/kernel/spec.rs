//! What the kernel is told about a machine and its threads.

use super::CoreSet;
use crate::scenario::{Costs, Scheduler, WakeOrder};
use crate::time::Nanos;

pub struct MachineSpec {
    pub costs: Costs,
    pub cores: usize,
    pub scheduler: Scheduler,
    pub wake_order: WakeOrder,
    pub end: Nanos,
    pub max_events: u64,
    /// Whether to report `Detail`s. They change nothing in the run.
    pub detailed: bool,
}

#[derive(Clone, Copy, Default)]
pub struct ThreadSpec {
    pub priority: Priority,
    /// The cores that it may not use.
    pub barred: CoreSet,
    pub start: Nanos,
    /// The run does not wait for it to finish.
    pub background: bool,
    /// It is on another machine: it needs no core, and its work takes no time.
    pub remote: bool,
}

/// The greater is the more urgent.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// 0 for an ordinary thread.
    pub realtime: u8,
    /// The nice value, negated.
    pub favour: i8,
}
