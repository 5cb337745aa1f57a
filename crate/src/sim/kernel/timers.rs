//! Timeouts. A timer fires when its slack runs out, and takes with it the core's others that have expired.

use super::agenda::{Agenda, Kind, NEVER, Slot};
use super::line::{Line, Place};
use super::wake::Waker;
use super::{Kernel, Status};
use crate::events::ThreadId;
use crate::time::Nanos;

/// One core's timers.
pub struct Timers {
    /// Sleeping threads by the latest time that each may wake.
    sleepers: Line,
    /// One has expired and its interrupt is on the way.
    interrupt_pending: bool,
    slot: Slot,
}

impl Timers {
    pub fn new(core: usize) -> Self {
        Self { sleepers: Line::default(), interrupt_pending: false, slot: Slot::new(Kind::Timer, core) }
    }

    #[inline(always)]
    pub fn start(&mut self, thread: ThreadId, expiry: Nanos, now: Nanos, agenda: &mut Agenda) {
        self.sleepers.insert(Place { key: expiry, thread });
        if expiry < self.slot.due() && !self.interrupt_pending {
            agenda.set(&mut self.slot, expiry.max(now));
        }
    }

    #[inline(always)]
    pub fn cancel(&mut self, thread: ThreadId, expiry: Nanos, now: Nanos, agenda: &mut Agenda) {
        if self.sleepers.remove(Place { key: expiry, thread }) && !self.interrupt_pending {
            self.arm(now, agenda);
        }
    }

    #[inline(always)]
    fn first_expiry(&self) -> Nanos {
        self.sleepers.first().map_or(NEVER, |first| first.key)
    }

    #[inline(always)]
    fn arm(&mut self, now: Nanos, agenda: &mut Agenda) {
        let due = self.first_expiry().max(now);
        agenda.set(&mut self.slot, due);
    }
}

impl Kernel {
    #[inline(always)]
    pub(super) fn would_fire_next(&self, thread: ThreadId, expiry: Nanos) -> bool {
        if expiry >= self.now + self.costs.scheduler_tick {
            return false;
        }
        let task = &self.threads[thread as usize];
        !task.spec.remote && expiry < self.tick_after_now().min(self.cores[task.core].timers.first_expiry())
    }

    pub(super) fn tick_after_now(&self) -> Nanos {
        let tick = self.costs.scheduler_tick;
        self.now + tick - (self.now + self.tick_phase) % tick
    }

    /// Called twice for each interrupt: when it is raised, and when the core gets to it.
    #[inline(always)]
    pub(super) fn on_timer(&mut self, core: usize) {
        let state = &mut self.cores[core];
        state.timers.slot.mark_done();
        if !std::mem::replace(&mut state.timers.interrupt_pending, true) {
            let latency = state.timer_latency(self.now, &self.costs, &mut self.jitter);
            return self.agenda.set(&mut state.timers.slot, self.now + latency);
        }
        let (mut handling, busy) = (0, state.running.is_some());
        while let Some(Place { thread, .. }) = self.cores[core].timers.sleepers.first() {
            let task = &mut self.threads[thread as usize];
            if !matches!(task.status, Status::AsleepUntil { earliest, .. } if earliest <= self.now) {
                break;
            }
            if handling == 0 && busy {
                // The timer chip is set for its next interrupt on the way into the woken thread.
                task.overhead += self.jitter.vary(self.costs.timer_arm);
            }
            handling += self.wake(Waker { core, handing_over: false }, thread);
        }
        if busy {
            self.steal(core, handling);
        }
        let timers = &mut self.cores[core].timers;
        timers.interrupt_pending = false;
        timers.arm(self.now, &mut self.agenda);
    }
}
