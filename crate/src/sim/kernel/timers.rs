//! Timeouts. A timer fires when its slack runs out, and takes with it the core's others that have expired.

use super::agenda::NEVER;
use super::wake::Waker;
use super::{Kernel, Slot, Status};
use crate::events::ThreadId;
use crate::time::Nanos;

impl Kernel {
    pub(super) fn would_fire_next(&self, thread: ThreadId, expiry: Nanos) -> bool {
        let task = &self.threads[thread as usize];
        let soon = expiry < self.now + self.costs.scheduler_tick && !task.spec.remote;
        soon && expiry < self.tick_after_now()
            && self.cores[task.core].timers.front().is_none_or(|&(first, _)| expiry < first)
    }

    pub(super) fn tick_after_now(&self) -> Nanos {
        let tick = self.costs.scheduler_tick;
        self.now + tick - (self.now + self.tick_phase) % tick
    }

    pub(super) fn start_timer(&mut self, thread: ThreadId, expiry: Nanos) {
        let task = &self.threads[thread as usize];
        let core = task.core;
        if task.spec.remote {
            return self.agenda.set(core, expiry.max(self.now));
        }
        let timers = &mut self.cores[core].timers;
        if timers.back().is_none_or(|&(last, _)| last <= expiry) {
            timers.push_back((expiry, thread));
        } else {
            timers.insert(timers.partition_point(|&(other, _)| other <= expiry), (expiry, thread));
        }
        self.arm_timer(core);
    }

    pub(super) fn cancel_timer(&mut self, thread: ThreadId, expiry: Nanos) {
        let task = &self.threads[thread as usize];
        let core = task.core;
        if task.spec.remote {
            return;
        }
        let timers = &mut self.cores[core].timers;
        if timers.front() == Some(&(expiry, thread)) {
            timers.pop_front();
            return self.arm_timer(core);
        }
        let first = timers.partition_point(|&(other, _)| other < expiry);
        if let Some(offset) = timers.range(first..).position(|&(_, other)| other == thread) {
            timers.remove(first + offset);
        }
    }

    #[inline(always)]
    fn arm_timer(&mut self, core: usize) {
        if !self.cores[core].interrupt_pending {
            let due = self.cores[core].timers.front().map_or(NEVER, |&(expiry, _)| expiry);
            self.set_slot(core, Slot::Timer, due.max(self.now));
        }
    }

    fn may_fire(&self, thread: ThreadId) -> bool {
        matches!(self.threads[thread as usize].status, Status::AsleepUntil { earliest, .. } if earliest <= self.now)
    }

    /// Called twice for each interrupt: when it is raised, and when the core gets to it.
    pub(super) fn on_timer(&mut self, core: usize) {
        if !self.cores[core].interrupt_pending {
            self.cores[core].interrupt_pending = true;
            let costs = &self.costs;
            let by_depth = [
                costs.timer_latency,
                costs.timer_latency_after_50us,
                costs.timer_latency_after_1ms,
                costs.timer_latency_after_5ms,
            ];
            let latency = self.latency_by_depth(core, by_depth);
            return self.set_slot(core, Slot::Timer, self.now + latency);
        }
        let mut handling = 0;
        while let Some(&(_, thread)) = self.cores[core].timers.front().filter(|timer| self.may_fire(timer.1))
        {
            if handling == 0 && self.cores[core].running.is_some() {
                // The timer chip is set for its next interrupt on the way into the woken thread.
                self.threads[thread as usize].overhead += self.jitter.vary(self.costs.timer_arm);
            }
            handling += self.wake(Waker { core, handing_over: false }, thread);
        }
        self.steal(core, handling);
        self.cores[core].interrupt_pending = false;
        self.arm_timer(core);
    }
}
