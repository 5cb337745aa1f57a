//! What the kernel keeps for each thread and each core.

use std::collections::VecDeque;

use super::ranked::rank;
use super::{Priority, ThreadSpec};
use crate::events::ThreadId;
use crate::scenario::Scheduler;
use crate::time::Nanos;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Unborn,
    Awake,
    Asleep,
    /// Asleep until another thread wakes it, or else until its timer fires somewhere in this range.
    AsleepUntil {
        earliest: Nanos,
        latest: Nanos,
    },
    Exited,
}

#[derive(Default)]
pub struct Thread {
    pub spec: ThreadSpec,
    pub status: Status,
    /// The core that it is on or was last on. For a remote thread, its agenda slot.
    pub core: usize,
    pub left_core_at: Nanos,
    /// Kernel time that it must spend on a core before its work goes on.
    pub overhead: Nanos,
    pub work: Nanos,
    pub interruptible: bool,
    /// The work that was left when it was interrupted.
    pub cut_short: Nanos,
    /// A wait queue picked it.
    pub signalled: bool,
    /// A signal has come for it, so it does not go to sleep.
    pub alerted: bool,
    /// Its own, or a higher one that it has inherited.
    pub priority: Priority,
    pub rank: u8,
    pub lends_through: Option<usize>,
    pub borrows_through: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Core {
    pub running: Option<ThreadId>,
    /// Threads that want this core, the running one included.
    pub runnable: u32,
    /// When the running thread's progress was last worked out, and `Kernel::shared_time` then.
    pub settled_at: Nanos,
    pub settled_shared: Nanos,
    pub idle_since: Nanos,
    /// When the scheduler next runs here because of a wake-up.
    pub reschedule_at: Nanos,
    pub next_tick: Nanos,
    pub slice_ends: Nanos,
    /// The rank of a queued thread that this core has been told to fetch.
    pub claimed_by_rank: u8,
    /// Sleeping threads by the latest time that each may wake.
    pub timers: VecDeque<(Nanos, ThreadId)>,
    /// A timer has expired and its interrupt is on the way.
    pub interrupt_pending: bool,
}

impl Thread {
    pub fn new(spec: ThreadSpec, scheduler: Scheduler) -> Self {
        Self { spec, priority: spec.priority, rank: rank(spec.priority, scheduler), ..Self::default() }
    }
}
