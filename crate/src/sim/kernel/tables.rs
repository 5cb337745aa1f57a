//! What the kernel keeps for each thread and each core.

use super::agenda::{Kind, NEVER, Slot};
use super::errand::Errand;
use super::line::Place;
use super::ranked::{FAIR, rank};
use super::timers::Timers;
use super::{Priority, ThreadSpec};
use crate::events::ThreadId;
use crate::scenario::Scheduler;
use crate::time::Nanos;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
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

pub struct Thread {
    pub spec: ThreadSpec,
    pub status: Status,
    /// The core that it is on or was last on.
    pub core: usize,
    /// When it next acts, if it is on another machine.
    pub remote_turn: Slot,
    pub errand: Option<Errand>,
    pub left_core_at: Nanos,
    /// Kernel time that it must spend on a core before its work goes on.
    pub overhead: Nanos,
    pub work: Nanos,
    pub interruptible: bool,
    /// The work that was left when it was interrupted.
    pub cut_short: Nanos,
    /// Where it is in a wait queue.
    pub place: Option<Place>,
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

pub struct Core {
    pub running: Option<ThreadId>,
    /// Threads that want this core, the running one included.
    pub runnable: u32,
    /// When the running thread's progress was last worked out, and `Neighbours::shared_time` then.
    pub settled_at: Nanos,
    pub settled_shared: Nanos,
    pub idle_since: Nanos,
    /// When the scheduler next runs here because of a wake-up.
    pub reschedule_at: Nanos,
    pub next_tick: Nanos,
    pub slice_ends: Nanos,
    /// The rank of a queued thread that this core has been told to fetch.
    pub claimed_by_rank: u8,
    pub timers: Timers,
    pub scheduler: Slot,
    /// When the running thread could be done.
    pub compute: Slot,
}

impl Thread {
    pub fn new(id: usize, spec: ThreadSpec, scheduler: Scheduler) -> Self {
        Self {
            spec,
            status: Status::Unborn,
            core: 0,
            remote_turn: Slot::new(Kind::Remote, id),
            errand: None,
            left_core_at: 0,
            overhead: 0,
            work: 0,
            interruptible: false,
            cut_short: 0,
            place: None,
            signalled: false,
            alerted: false,
            priority: spec.priority,
            rank: rank(spec.priority, scheduler),
            lends_through: None,
            borrows_through: Vec::new(),
        }
    }
}

impl Core {
    pub fn new(id: usize) -> Self {
        Self {
            running: None,
            runnable: 0,
            settled_at: 0,
            settled_shared: 0,
            idle_since: 0,
            reschedule_at: NEVER,
            next_tick: 0,
            slice_ends: NEVER,
            claimed_by_rank: FAIR,
            timers: Timers::new(id),
            scheduler: Slot::new(Kind::Scheduler, id),
            compute: Slot::new(Kind::Compute, id),
        }
    }

    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        self.runnable == 0 && self.claimed_by_rank == FAIR
    }
}
