//! Waking a thread: what it costs the waker, and how long until the sleeper runs.

use super::ranked::FAIR;
use super::{Kernel, Status};
use crate::events::{Event, ThreadId};
use crate::time::{MICROSECOND, MILLISECOND, Nanos};

/// The idle times at which a profile gives latencies.
const DEPTHS: [Nanos; 4] = [0, 50 * MICROSECOND, MILLISECOND, 5 * MILLISECOND];

#[derive(Clone, Copy)]
pub struct Waker {
    pub core: usize,
    /// It hints that it is about to sleep, as a socket send does, so its core may as well be used.
    pub handing_over: bool,
}

impl Kernel {
    /// Wakes `thread` on behalf of `waker`, and returns what the call costs.
    pub(super) fn wake_from_thread(
        &mut self,
        waker: ThreadId,
        thread: ThreadId,
        handing_over: bool,
    ) -> Nanos {
        let waker = &self.threads[waker as usize];
        if !waker.spec.remote {
            return self.wake(Waker { core: waker.core, handing_over }, thread);
        }
        // Another machine's message arrives as an interrupt, from outside every core.
        self.wake(Waker { core: usize::MAX, handing_over: false }, thread)
    }

    pub(super) fn wake(&mut self, waker: Waker, thread: ThreadId) -> Nanos {
        let task = &mut self.threads[thread as usize];
        let (background, remote, previous_core) = (task.spec.background, task.spec.remote, task.core);
        match task.status {
            Status::Unborn | Status::Awake | Status::Exited => return self.costs.syscall,
            Status::Asleep => self.self_propelled += usize::from(!background),
            Status::AsleepUntil { latest, .. } => self.cancel_timer(thread, latest),
        }
        self.threads[thread as usize].status = Status::Awake;
        if remote {
            self.agenda.set(previous_core, self.now);
            return 0;
        }
        self.emit(Event::Woken { thread });
        let stays = self.fair.lingers(thread) || self.rank_of(thread) != FAIR;
        let core = if stays { previous_core } else { self.place(waker, thread) };
        self.admit(core, thread, waker.core)
    }

    /// Queues the thread, tells the core if it has to act, and returns what that costs core `from`.
    pub(super) fn admit(&mut self, core: usize, thread: ThreadId, from: usize) -> Nanos {
        let to_tell = if self.rank_of(thread) == FAIR {
            self.admit_fair(core, thread)
        } else {
            self.admit_ranked(thread)
        };
        match to_tell {
            Some(core) => self.notify(core, from),
            None => self.jitter.vary(self.costs.local_wake),
        }
    }

    #[inline(always)]
    fn admit_fair(&mut self, core: usize, thread: ThreadId) -> Option<usize> {
        let was_idle = self.cores[core].runnable == 0;
        let turn_over = self.enqueue(core, thread);
        let runs_fair = || self.cores[core].running.is_some() && self.running_rank(core) == FAIR;
        if was_idle || runs_fair() && (turn_over || self.fair.preempts(core, thread)) {
            return Some(core);
        }
        self.arm_scheduler(core);
        None
    }

    /// Has `core` run its scheduler, and returns what that costs core `from`.
    #[inline(always)]
    fn notify(&mut self, core: usize, from: usize) -> Nanos {
        let (costs, idle) = (&self.costs, self.now - self.cores[core].idle_since);
        let (latency, call) = if core == from {
            let call = self.jitter.vary(costs.local_wake);
            (call, call)
        } else if self.cores[core].running.is_none()
            && (costs.context_switch..costs.idle_entry).contains(&idle)
        {
            // On its way to sleep the core still looks for work, so it needs no interrupt, but it cannot turn back.
            (self.jitter.latency(costs.wake_latency_before_sleep), self.jitter.vary(costs.local_wake))
        } else {
            (self.interrupt_latency(core), self.jitter.vary(self.costs.remote_wake))
        };
        self.request_reschedule(core, latency);
        call
    }

    /// How long the core takes to answer an interrupt from another.
    pub(super) fn interrupt_latency(&mut self, core: usize) -> Nanos {
        let costs = &self.costs;
        if self.cores[core].running.is_some() {
            return self.jitter.latency(costs.preempt_latency);
        }
        let by_depth = [
            costs.wake_latency,
            costs.wake_latency_after_50us,
            costs.wake_latency_after_1ms,
            costs.wake_latency_after_5ms,
        ];
        self.latency_by_depth(core, by_depth)
    }

    /// The longer a core has been idle, the deeper it sleeps. `by_depth` has the latency at each of `DEPTHS`.
    pub(super) fn latency_by_depth(&mut self, core: usize, by_depth: [Nanos; 4]) -> Nanos {
        let idle =
            if self.cores[core].running.is_some() { 0 } else { self.now - self.cores[core].idle_since };
        let deeper = 1 + usize::from(idle >= DEPTHS[1]) + usize::from(idle >= DEPTHS[2]);
        let (from, to) = (DEPTHS[deeper - 1], DEPTHS[deeper]);
        let median = match idle {
            0 => by_depth[0],
            _ if idle >= to => by_depth[deeper],
            _ => (by_depth[deeper - 1] * (to - idle) + by_depth[deeper] * (idle - from)) / (to - from),
        };
        self.jitter.latency(median)
    }
}
