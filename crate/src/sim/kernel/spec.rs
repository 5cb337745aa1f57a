//! What the kernel is told about a machine and its threads.

use crate::scenario::{Costs, Scheduler, WakeOrder, limits};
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
    pub affinity: Affinity,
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

/// The cores that a thread may use. The default is all of them.
#[derive(Clone, Copy, Default)]
pub struct Affinity {
    barred: [u64; limits::CORES as usize / 64],
}

impl Affinity {
    /// An empty list allows every core.
    pub fn only(cores: &[u32]) -> Self {
        let mut barred = [if cores.is_empty() { 0 } else { u64::MAX }; _];
        cores.iter().for_each(|&core| barred[core as usize / 64] &= !(1 << (core % 64)));
        Self { barred }
    }

    #[inline]
    pub fn allows(&self, core: usize) -> bool {
        self.barred[core / 64] >> (core % 64) & 1 == 0
    }
}
