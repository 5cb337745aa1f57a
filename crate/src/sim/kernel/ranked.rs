//! Scheduling by rank, from one queue for the whole machine: real-time threads, and every thread under
//! a textbook scheduler. Any ranked thread runs before any fair one.

use super::{CoreSet, Kernel, Priority};
use crate::events::ThreadId;
use crate::scenario::Scheduler;
use crate::time::Nanos;

/// The rank of a thread that the fair scheduler looks after.
pub const FAIR: u8 = 0;
const ORDINARY: u8 = 21;
const REALTIME: u8 = 100;

pub fn rank(priority: Priority, scheduler: Scheduler) -> u8 {
    match scheduler {
        _ if priority.realtime > 0 => REALTIME + priority.realtime,
        Scheduler::Fair => FAIR,
        Scheduler::Fcfs | Scheduler::RoundRobin => ORDINARY,
        Scheduler::Priority => ORDINARY.saturating_add_signed(priority.favour),
    }
}

impl Kernel {
    pub(super) fn rank_of(&self, thread: ThreadId) -> u8 {
        self.threads[thread as usize].rank
    }

    #[inline]
    pub(super) fn running_rank(&self, core: usize) -> u8 {
        self.cores[core].running.map_or(FAIR, |thread| self.rank_of(thread))
    }

    /// The rank of the thread that has the core, or that it has been told to fetch.
    #[inline]
    pub(super) fn rank_in_use(&self, core: usize) -> u8 {
        self.running_rank(core).max(self.cores[core].claimed_by_rank)
    }

    /// A thread that was `preempted` keeps its place ahead of its equals.
    pub(super) fn queue_ranked(&mut self, thread: ThreadId, preempted: bool) {
        let rank = self.rank_of(thread) + u8::from(preempted);
        let place = self.ranked.partition_point(|&other| self.rank_of(other) >= rank);
        self.ranked.insert(place, thread);
        self.tell_queued(thread, None);
    }

    /// Queues a thread that has woken, and returns the core that should fetch it, if any.
    pub(super) fn admit_ranked(&mut self, thread: ThreadId) -> Option<usize> {
        self.queue_ranked(thread, false);
        self.claim_core(thread)
    }

    /// Reserves the core whose work matters least, if the thread outranks that work.
    pub(super) fn claim_core(&mut self, thread: ThreadId) -> Option<usize> {
        let task = &self.threads[thread as usize];
        let allowed = (0..self.cores.len()).filter(|&core| self.may_use(thread, core));
        let core = allowed
            .min_by_key(|&core| (self.rank_in_use(core), self.cores[core].runnable > 0, core != task.core))?;
        (self.rank_in_use(core) < task.rank)
            .then(|| self.cores[core].claimed_by_rank = self.threads[thread as usize].rank)?;
        Some(core)
    }

    /// The ranked thread that should have the core, which may be the one that does.
    pub(super) fn choose_ranked(&mut self, core: usize) -> Option<ThreadId> {
        let running_rank = self.running_rank(core);
        let slice_over = self.cores[core].slice_ends <= self.now;
        let best = self.ranked.iter().position(|&thread| self.may_use(thread, core));
        let wins = |&place: &usize| self.rank_of(self.ranked[place]) + u8::from(slice_over) > running_rank;
        let Some(thread) = best.filter(wins).and_then(|place| self.ranked.remove(place)) else {
            if slice_over {
                self.cores[core].slice_ends = self.now + self.costs.time_slice;
            }
            return self.cores[core].running.filter(|_| running_rank != FAIR);
        };
        if let Some(previous) = self.cores[core].running.filter(|_| running_rank != FAIR) {
            self.count_out(core);
            self.queue_ranked(previous, !slice_over);
        }
        self.fair.put_running_aside(core);
        self.count_in(core, thread);
        Some(thread)
    }

    /// After a ranked thread has taken a core, those still queued may be able to take others.
    pub(super) fn spread_ranked(&mut self) {
        if self.ranked.is_empty() {
            return;
        }
        // The cores whose work is below a rank, which saves each thread of that rank a look at them all.
        let (mut open, mut below) = (CoreSet::of(0..self.cores.len()), u8::MAX);
        for place in 0..self.ranked.len().min(self.cores.len() - 1) {
            let (thread, rank) = (self.ranked[place], self.rank_of(self.ranked[place]));
            if std::mem::replace(&mut below, rank) != rank {
                open = CoreSet::of(open.starting_at(0).filter(|&core| self.rank_in_use(core) < rank));
            }
            if open.is_empty() {
                return;
            }
            if !open.is_within(&self.threads[thread as usize].spec.barred)
                && let Some(core) = self.claim_core(thread)
            {
                open.remove(core);
                let latency = self.cores[core].interrupt_latency(self.now, &self.costs, &mut self.jitter);
                self.request_reschedule(core, latency);
            }
        }
    }

    /// When the thread must offer its core to its equals, if it starts a turn now.
    pub(super) fn end_of_slice(&self, thread: ThreadId) -> Nanos {
        let sliced = self.scheduler == Scheduler::RoundRobin && self.rank_of(thread) == ORDINARY;
        if sliced { self.now + self.costs.time_slice } else { super::NEVER }
    }
}
