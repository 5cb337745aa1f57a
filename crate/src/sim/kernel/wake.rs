//! Waking a thread: what it costs the waker, and how long until the sleeper runs.

use super::ranked::FAIR;
use super::{Kernel, Status};
use crate::events::{Event, ThreadId};
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub struct Waker {
    pub core: usize,
    /// It hints that it is about to sleep, as a socket send does, so its core may as well be used.
    pub handing_over: bool,
}

impl Kernel {
    /// Wakes `thread` on behalf of `waker`, and returns what the call costs.
    #[inline(always)]
    pub(super) fn wake_from_thread(
        &mut self,
        waker: ThreadId,
        thread: ThreadId,
        handing_over: bool,
    ) -> Nanos {
        let waker = &self.threads[waker as usize];
        // Another machine's message arrives as an interrupt, from outside every core.
        let core = if waker.spec.remote { usize::MAX } else { waker.core };
        self.wake(Waker { core, handing_over: handing_over && !waker.spec.remote }, thread)
    }

    pub(super) fn wake(&mut self, waker: Waker, thread: ThreadId) -> Nanos {
        let task = &mut self.threads[thread as usize];
        let (remote, previous_core) = (task.spec.remote, task.core);
        match task.status {
            Status::Unborn | Status::Awake | Status::Exited => return self.costs.syscall,
            Status::Asleep => self.self_propelled += usize::from(!task.spec.background),
            Status::AsleepUntil { .. } if remote => {}
            Status::AsleepUntil { latest, .. } => {
                self.cores[previous_core].timers.cancel(thread, latest, self.now, &mut self.agenda)
            }
        }
        task.status = Status::Awake;
        if remote {
            self.agenda.set(&mut task.remote_turn, self.now);
            return 0;
        }
        let is_fair = task.rank == FAIR;
        self.emit(Event::Woken { thread });
        let alone = if is_fair { self.admit_alone(previous_core, thread, waker.core) } else { None };
        alone.unwrap_or_else(|| self.place_and_admit(waker, thread))
    }

    #[inline(never)]
    fn place_and_admit(&mut self, waker: Waker, thread: ThreadId) -> Nanos {
        let stays = self.fair.lingers(thread) || self.rank_of(thread) != FAIR;
        let core = if stays { self.threads[thread as usize].core } else { self.place(waker, thread) };
        self.admit(core, thread, waker.core)
    }

    /// Queues the thread, tells the core if it has to act, and returns what that costs core `from`.
    pub(super) fn admit(&mut self, core: usize, thread: ThreadId, from: usize) -> Nanos {
        let to_tell = if self.rank_of(thread) == FAIR {
            self.admit_fair(core, thread)
        } else {
            self.admit_ranked(thread)
        };
        let Some(core) = to_tell else { return self.jitter.vary(self.costs.local_wake) };
        let (latency, call) = self.cores[core].notice(core == from, self.now, &self.costs, &mut self.jitter);
        self.request_reschedule(core, latency);
        call
    }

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
}
