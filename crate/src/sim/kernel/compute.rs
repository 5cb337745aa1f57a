//! Time on a core: a thread's work, and the kernel's overhead around it.

use super::agenda::{Agenda, NEVER};
use super::neighbours::Neighbours;
use super::{Core, Kernel, Thread};
use crate::events::ThreadId;
use crate::time::Nanos;

/// Work shorter than this is not worth slowing down again for a busy neighbour.
const SHORTEST_STRETCH: Nanos = 1_000;

impl Kernel {
    /// Starts `time` of overhead. True if nothing else was due first, and so it is done.
    #[inline(always)]
    pub(super) fn spend(&mut self, thread: ThreadId, time: Nanos) -> bool {
        self.skip_ahead(time) || self.spend_later(thread, time)
    }

    #[inline(always)]
    pub(super) fn spend_about(&mut self, thread: ThreadId, time: Nanos) -> bool {
        let time = self.jitter.call(time);
        self.spend(thread, time)
    }

    /// As `spend`, for work that a busy neighbour slows down.
    #[inline(always)]
    pub(super) fn work(&mut self, thread: ThreadId, work: Nanos, interruptible: bool) -> bool {
        self.skip_ahead(self.neighbours.stretched(work)) || self.begin(thread, 0, work, interruptible)
    }

    /// Moves the clock on, if nothing else is due meanwhile.
    #[inline(always)]
    fn skip_ahead(&mut self, time: Nanos) -> bool {
        let done_at = self.now + time;
        let is_clear = (done_at < self.agenda.soonest().due() || time == 0) && self.events < self.streak_ends;
        if is_clear {
            (self.now, self.events) = (done_at, self.events + 1);
        }
        is_clear
    }

    #[inline(never)]
    fn spend_later(&mut self, thread: ThreadId, time: Nanos) -> bool {
        self.begin(thread, time, 0, false)
    }

    #[inline(always)]
    fn begin(&mut self, thread: ThreadId, overhead: Nanos, work: Nanos, interruptible: bool) -> bool {
        let task = &mut self.threads[thread as usize];
        if task.spec.remote {
            self.agenda.set(&mut task.remote_turn, self.now);
        } else {
            (task.overhead, task.work, task.interruptible) = (overhead, work, interruptible);
            self.cores[task.core].resume(task, self.now, &self.neighbours, &mut self.agenda);
        }
        false
    }

    /// Does up to `most` rounds of `work` and `overhead` at once: as many as end before anything else is due.
    pub(super) fn compute_rounds(&mut self, overhead: Nanos, work: Nanos, most: u64) -> u64 {
        let round = overhead + self.neighbours.stretched(work);
        let rounds = most.min((self.agenda.soonest().due() - self.now).saturating_sub(1) / round);
        self.now += rounds * round;
        rounds
    }

    /// Cuts short the thread's work, if it is the kind that looks up between instructions.
    pub(super) fn interrupt(&mut self, thread: ThreadId) {
        let task = &mut self.threads[thread as usize];
        if !task.interruptible {
            return;
        }
        let core = &mut self.cores[task.core];
        let running = core.running == Some(thread);
        if running {
            core.settle(task, self.now, &self.neighbours);
        }
        let before_noticing = self.jitter.call(self.costs.poll_latency).min(task.work);
        (task.cut_short, task.work, task.interruptible) =
            (task.work - before_noticing, before_noticing, false);
        if running {
            core.resume(task, self.now, &self.neighbours, &mut self.agenda);
        }
    }

    /// An interrupt handler takes `time` from whichever thread has the core.
    #[inline(never)]
    pub(super) fn steal(&mut self, core: usize, time: Nanos) {
        let core = &mut self.cores[core];
        if let Some(thread) = core.running {
            let task = &mut self.threads[thread as usize];
            core.settle(task, self.now, &self.neighbours);
            task.overhead += time;
            core.resume(task, self.now, &self.neighbours, &mut self.agenda);
        }
    }

    /// The thread to poll, if it really is done: a busy neighbour may have held it back.
    #[inline(always)]
    pub(super) fn on_compute(&mut self, core: usize) -> Option<ThreadId> {
        let core = &mut self.cores[core];
        core.compute.mark_done();
        let thread = core.running?;
        let task = &mut self.threads[thread as usize];
        if task.work >= SHORTEST_STRETCH {
            core.settle(task, self.now, &self.neighbours);
            if task.work > 0 {
                core.resume(task, self.now, &self.neighbours, &mut self.agenda);
                return None;
            }
        }
        (task.overhead, task.work, task.interruptible) = (0, 0, false);
        Some(thread)
    }

    /// As `on_compute`, ahead of its place on the agenda.
    pub(super) fn finish_compute(&mut self, core: usize) -> Option<ThreadId> {
        self.agenda.set(&mut self.cores[core].compute, NEVER);
        self.on_compute(core)
    }

    #[inline(never)]
    pub(super) fn resume(&mut self, core: usize, thread: ThreadId) {
        self.cores[core].resume(&self.threads[thread as usize], self.now, &self.neighbours, &mut self.agenda);
    }
}

impl Core {
    /// Lets the running thread go on, to finish at the soonest that it could.
    #[inline(always)]
    fn resume(&mut self, task: &Thread, now: Nanos, neighbours: &Neighbours, agenda: &mut Agenda) {
        let work = if task.work < SHORTEST_STRETCH { neighbours.stretched(task.work) } else { task.work };
        (self.settled_at, self.settled_shared) = (now, neighbours.shared_time(now));
        agenda.set(&mut self.compute, now + task.overhead + work);
    }

    /// Credits the running thread with its progress since it was resumed.
    #[inline]
    pub(super) fn settle(&self, task: &mut Thread, now: Nanos, neighbours: &Neighbours) {
        let (elapsed, shared) = (now - self.settled_at, neighbours.shared_time(now) - self.settled_shared);
        let worked = elapsed.saturating_sub(task.overhead);
        task.overhead = task.overhead.saturating_sub(elapsed);
        let lost = if task.work < SHORTEST_STRETCH { 0 } else { neighbours.work_lost_in(shared.min(worked)) };
        task.work = task.work.saturating_sub(worked - lost);
    }
}
