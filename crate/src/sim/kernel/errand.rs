//! System calls of several steps. The kernel sees them through, and the thread is polled only at the end.
//!
//! Each step returns true if the whole call is over. If not, it has left the next step as the thread's errand.

use std::rc::Rc;

use super::futex::Futex;
use super::mutex::{CONTENDED, FREE};
use super::{Kernel, Status};
use crate::events::ThreadId;
use crate::time::Nanos;

/// What is left of a call, to be done when the thread next has its turn.
pub enum Errand {
    /// Sleep, if the futex still holds `expected`.
    Compare { futex: Rc<Futex>, expected: u64, deadline: Option<Nanos> },
    /// Its timer is set, so sleep.
    Block { deadline: Nanos },
    /// Sleep, if the mutex is still contended.
    WaitForMutex(Rc<Futex>),
    /// It has slept, so try for the mutex again.
    RetryMutex(Rc<Futex>),
}

impl Kernel {
    #[inline(never)]
    pub(super) fn run_errand(&mut self, thread: ThreadId) -> bool {
        let Some(errand) = self.threads[thread as usize].errand.take() else { return true };
        match errand {
            Errand::Compare { futex, expected, deadline } => self.compare(thread, &futex, expected, deadline),
            Errand::Block { deadline } => self.block(thread, Some(deadline)),
            Errand::WaitForMutex(futex) => self.wait_for_mutex(thread, &futex) && self.lock(thread, &futex),
            Errand::RetryMutex(futex) => {
                futex.sleepers.leave(&mut self.threads[thread as usize]);
                self.lock(thread, &futex)
            }
        }
    }

    #[inline(always)]
    fn put_off(&mut self, thread: ThreadId, errand: Errand) -> bool {
        self.threads[thread as usize].errand = Some(errand);
        false
    }

    #[inline(always)]
    pub(super) fn futex_wait(
        &mut self,
        thread: ThreadId,
        futex: &Rc<Futex>,
        expected: u64,
        deadline: Option<Nanos>,
    ) -> bool {
        if self.spend_about(thread, self.costs.futex_wait) {
            return self.compare(thread, futex, expected, deadline);
        }
        self.put_off(thread, Errand::Compare { futex: futex.clone(), expected, deadline })
    }

    fn compare(&mut self, thread: ThreadId, futex: &Futex, expected: u64, deadline: Option<Nanos>) -> bool {
        if futex.word.get() != expected {
            return true;
        }
        futex.sleepers.join(thread, &mut self.threads[thread as usize]);
        self.sleep(thread, deadline)
    }

    /// Programming the timer chip is slow, and is needed only for the next timer to fire on this core.
    pub(super) fn sleep(&mut self, thread: ThreadId, deadline: Option<Nanos>) -> bool {
        match deadline.filter(|&deadline| self.would_fire_next(thread, deadline)) {
            Some(deadline) if !self.spend_about(thread, self.costs.timer_arm) => {
                self.put_off(thread, Errand::Block { deadline })
            }
            _ => self.block(thread, deadline),
        }
    }

    fn block(&mut self, thread: ThreadId, deadline: Option<Nanos>) -> bool {
        let task = &self.threads[thread as usize];
        if task.signalled || task.alerted {
            return true;
        }
        let slack = if task.priority.realtime > 0 || task.spec.remote { 0 } else { self.costs.timer_slack };
        let until = |earliest| Status::AsleepUntil { earliest, latest: earliest + slack };
        self.suspend(thread, deadline.map_or(Status::Asleep, until));
        false
    }

    /// A mutex's slow path. Others may be asleep behind this thread, so it leaves the mutex marked as contended.
    pub(super) fn lock(&mut self, thread: ThreadId, futex: &Rc<Futex>) -> bool {
        while futex.word.replace(CONTENDED) != FREE {
            if !self.spend_about(thread, self.costs.futex_wait) {
                return self.put_off(thread, Errand::WaitForMutex(futex.clone()));
            }
            if !self.wait_for_mutex(thread, futex) {
                return false;
            }
        }
        true
    }

    fn wait_for_mutex(&mut self, thread: ThreadId, futex: &Rc<Futex>) -> bool {
        if !self.compare(thread, futex, CONTENDED, None) {
            return self.put_off(thread, Errand::RetryMutex(futex.clone()));
        }
        futex.sleepers.leave(&mut self.threads[thread as usize]);
        true
    }
}
