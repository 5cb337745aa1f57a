//! Time on a core: a thread's work, and the kernel's overhead around it.

use super::agenda::NEVER;
use super::{Kernel, Slot};
use crate::events::ThreadId;
use crate::time::Nanos;

/// Work shorter than this is not worth slowing down again for a busy neighbour.
const SHORTEST_STRETCH: Nanos = 1_000;

impl Kernel {
    /// Starts `overhead` and then `work`. True if nothing else was due first, and so both are done.
    #[inline(always)]
    pub(super) fn compute(
        &mut self,
        thread: ThreadId,
        overhead: Nanos,
        work: Nanos,
        interruptible: bool,
    ) -> bool {
        let done_at = self.now + overhead + self.stretched(work);
        if (done_at < self.agenda.next().0 || done_at == self.now) && self.events < self.streak_ends {
            self.now = done_at;
            self.events += 1;
            return true;
        }
        self.compute_later(thread, overhead, work, interruptible);
        false
    }

    #[inline(never)]
    fn compute_later(&mut self, thread: ThreadId, overhead: Nanos, work: Nanos, interruptible: bool) {
        let task = &mut self.threads[thread as usize];
        let core = task.core;
        if task.spec.remote {
            return self.agenda.set(core, self.now);
        }
        (task.overhead, task.work, task.interruptible) = (overhead, work, interruptible);
        self.resume(core, thread);
    }

    /// Does up to `most` rounds of `work` and `overhead` at once: as many as end before anything else is due.
    pub(super) fn compute_rounds(&mut self, overhead: Nanos, work: Nanos, most: u64) -> u64 {
        let round = overhead + self.stretched(work);
        let rounds = most.min((self.agenda.next().0 - self.now).saturating_sub(1) / round);
        self.now += rounds * round;
        rounds
    }

    /// Cuts short the thread's work, if it is the kind that looks up between instructions.
    pub(super) fn interrupt(&mut self, thread: ThreadId) {
        let task = &self.threads[thread as usize];
        if !task.interruptible {
            return;
        }
        let core = task.core;
        let running = self.cores[core].running == Some(thread);
        if running {
            self.settle(core, thread);
        }
        let task = &mut self.threads[thread as usize];
        let before_noticing = self.jitter.call(self.costs.poll_latency).min(task.work);
        (task.cut_short, task.work, task.interruptible) =
            (task.work - before_noticing, before_noticing, false);
        if running {
            self.resume(core, thread);
        }
    }

    /// An interrupt handler takes `time` from whichever thread has the core.
    pub(super) fn steal(&mut self, core: usize, time: Nanos) {
        if let Some(thread) = self.cores[core].running {
            self.settle(core, thread);
            self.threads[thread as usize].overhead += time;
            self.resume(core, thread);
        }
    }

    /// The thread to poll, if it really is done: a busy neighbour may have held it back.
    #[inline(always)]
    pub(super) fn on_compute(&mut self, core: usize) -> Option<ThreadId> {
        let thread = self.cores[core].running?;
        if self.threads[thread as usize].work >= SHORTEST_STRETCH {
            self.settle(core, thread);
            if self.threads[thread as usize].work > 0 {
                self.resume(core, thread);
                return None;
            }
        }
        let task = &mut self.threads[thread as usize];
        (task.overhead, task.work, task.interruptible) = (0, 0, false);
        self.set_slot(core, Slot::Compute, NEVER);
        Some(thread)
    }

    /// Lets the running thread go on, to finish at the soonest that it could.
    #[inline(always)]
    pub(super) fn resume(&mut self, core: usize, thread: ThreadId) {
        let task = &self.threads[thread as usize];
        let work = if task.work < SHORTEST_STRETCH { self.stretched(task.work) } else { task.work };
        let done_at = self.now + task.overhead + work;
        (self.cores[core].settled_at, self.cores[core].settled_shared) = (self.now, self.shared_time());
        self.set_slot(core, Slot::Compute, done_at);
    }

    /// Credits the running thread with its progress since it was resumed.
    #[inline]
    pub(super) fn settle(&mut self, core: usize, thread: ThreadId) {
        let shared = self.shared_time() - self.cores[core].settled_shared;
        let elapsed = self.now - self.cores[core].settled_at;
        let task = &mut self.threads[thread as usize];
        let worked = elapsed.saturating_sub(task.overhead);
        task.overhead = task.overhead.saturating_sub(elapsed);
        let slowdown = self.costs.busy_neighbour_slowdown;
        let lost = match task.work < SHORTEST_STRETCH {
            true => 0,
            false => scale(shared.min(worked), slowdown / (1.0 + slowdown)),
        };
        task.work = task.work.saturating_sub(worked - lost);
    }

    /// How long `work` takes while the other cores stay as they are.
    #[inline]
    fn stretched(&self, work: Nanos) -> Nanos {
        if work > 0 && self.busy_cores > 1 {
            work + scale(work, self.costs.busy_neighbour_slowdown)
        } else {
            work
        }
    }

    #[inline]
    fn shared_time(&self) -> Nanos {
        self.shared_time + if self.busy_cores > 1 { self.now - self.shared_since } else { 0 }
    }

    #[inline]
    pub(super) fn set_busy_cores(&mut self, busy_cores: usize) {
        (self.shared_time, self.shared_since) = (self.shared_time(), self.now);
        self.busy_cores = busy_cores;
    }
}

#[inline]
fn scale(time: Nanos, factor: f64) -> Nanos {
    // Signed conversions are single instructions.
    (time as i64 as f64 * factor) as i64 as Nanos
}
