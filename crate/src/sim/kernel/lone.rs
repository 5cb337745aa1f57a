//! The short way to wake, run and suspend a fair thread that has its core to itself, as most do.
//!
//! Each of these does just what the general code in `wake.rs` and `schedule.rs` would, and nothing if it does not apply.
//! A detailed run always goes the long way, so the test that it is the same run holds the two together.

use super::Kernel;
use super::agenda::NEVER;
use super::ranked::FAIR;
use crate::events::{CoreId, Event, ThreadId};
use crate::time::Nanos;

impl Kernel {
    /// Returns what it costs core `from`.
    #[inline(always)]
    pub(super) fn admit_alone(&mut self, id: usize, thread: ThreadId, from: usize) -> Option<Nanos> {
        let core = &mut self.cores[id];
        if !core.is_idle() || self.detailed || !self.fair.enqueue_alone(id, thread) {
            return None;
        }
        core.runnable = 1;
        self.unwanted.remove(id);
        let (latency, call) = core.notice(id == from, self.now, &self.costs, &mut self.jitter);
        core.reschedule_at = core.reschedule_at.min(self.now + latency);
        self.agenda.set(&mut core.scheduler, core.reschedule_at);
        Some(call)
    }

    /// For an idle core. Returns the thread that now has it.
    #[inline(always)]
    pub(super) fn enter_alone(&mut self, id: usize) -> Option<ThreadId> {
        let core = &mut self.cores[id];
        let thread =
            (self.ranked.is_empty() && !self.detailed).then(|| self.fair.pick_alone(id, self.now))??;
        (core.running, core.reschedule_at, core.claimed_by_rank) = (Some(thread), NEVER, FAIR);
        self.neighbours.core_starts(self.now);
        self.emit(Event::OnCore { thread, core: id as CoreId });
        Some(thread)
    }

    /// True if that left the core idle.
    #[inline(always)]
    pub(super) fn leave_alone(&mut self, id: usize, thread: ThreadId) -> bool {
        let core = &mut self.cores[id];
        let nobody_waits = self.ranked.is_empty() && self.crowded.is_empty();
        if !nobody_waits || self.detailed || !self.fair.stop_alone(id) {
            return false;
        }
        (core.running, core.runnable, core.idle_since) = (None, 0, self.now);
        (core.reschedule_at, core.claimed_by_rank) = (NEVER, FAIR);
        self.agenda.set(&mut core.scheduler, NEVER);
        self.unwanted.insert(id);
        self.neighbours.core_stops(self.now);
        self.emit(Event::OffCore { thread, core: id as CoreId, runnable: false });
        true
    }
}
