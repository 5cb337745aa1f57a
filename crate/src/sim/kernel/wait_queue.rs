//! Sleeping threads as a futex keeps them: by real-time priority, then in order of arrival, whatever
//! their nice values. Waking grants nothing.

use std::cell::{Cell, RefCell};

use super::line::{Line, Place};
use super::os::{Call, Os};
use super::{Kernel, Thread};
use crate::events::ThreadId;
use crate::time::Nanos;

#[derive(Default)]
pub struct WaitQueue {
    /// A waiter's key is its priority, inverted, and then its number in order of arrival.
    waiters: RefCell<Line>,
    arrivals: Cell<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Woke {
    Signalled,
    /// Its deadline passed, or it was alerted.
    TimedOut,
}

impl WaitQueue {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.waiters.borrow().is_empty()
    }

    /// Sleeps until woken, or until `deadline`.
    #[inline]
    pub fn wait<'a>(&'a self, os: &'a Os, deadline: Option<Nanos>) -> impl Future<Output = Woke> {
        self.enrol(os);
        self.sleep(os, deadline)
    }

    /// A thread can be picked from now until it runs again after its `sleep`, even after its timer has fired.
    pub(super) fn enrol(&self, os: &Os) {
        self.join(os.thread, &mut os.kernel().threads[os.thread as usize]);
    }

    #[inline]
    pub(super) fn sleep<'a>(&'a self, os: &'a Os, deadline: Option<Nanos>) -> impl Future<Output = Woke> {
        os.sleep(deadline).then(|| self.outcome(os).unwrap_or(Woke::Signalled))
    }

    #[inline(always)]
    pub(super) fn join(&self, thread: ThreadId, task: &mut Thread) {
        let key = u64::from(!task.priority.realtime) << 56 | self.arrivals.replace(self.arrivals.get() + 1);
        self.waiters.borrow_mut().insert(Place { key, thread });
        task.place = Some(Place { key, thread });
    }

    #[inline(never)]
    pub(super) fn outcome(&self, os: &Os) -> Option<Woke> {
        self.leave(&mut os.kernel().threads[os.thread as usize])
    }

    /// How the thread's wait ended, if it joined.
    #[inline(always)]
    pub(super) fn leave(&self, task: &mut Thread) -> Option<Woke> {
        let place = task.place.take()?;
        if std::mem::take(&mut task.signalled) {
            return Some(Woke::Signalled);
        }
        self.waiters.borrow_mut().remove(place);
        Some(Woke::TimedOut)
    }

    /// A futex wake: a system call even when nobody is asleep.
    pub fn wake_one(&self, os: &Os) -> Call {
        let first = self.waiters.borrow_mut().pop();
        os.call(|kernel, thread| {
            let cost = match first {
                Some(first) => kernel.pick(thread, first, false),
                None => kernel.jitter.call(kernel.costs.syscall),
            };
            kernel.spend(thread, cost)
        })
    }

    pub fn wake_all(&self, os: &Os) -> Call {
        // All are picked at once, so that none takes a timeout for the reason that it woke.
        let all = std::iter::from_fn(|| self.waiters.borrow_mut().pop());
        os.spend(all.map(|waiter| os.pick(waiter, false)).sum())
    }

    /// The wake-up inside a socket send, which hints that the sender will soon sleep.
    pub fn hand_over(&self, os: &Os) -> Call {
        let first = self.waiters.borrow_mut().pop();
        first.map_or(Call::DONE, |first| os.spend(os.pick(first, true)))
    }
}

impl Os {
    /// Sleeps on a futex of the thread's own, until `unpark`. It must not be in a wait that `alert` ends.
    pub fn park(&self) -> impl Future<Output = ()> {
        self.sleep(None).then(|| self.kernel().threads[self.thread as usize].signalled = false)
    }

    pub fn unpark(&self, thread: ThreadId) -> Call {
        self.spend(self.pick(thread, false))
    }

    fn pick(&self, waiter: ThreadId, handing_over: bool) -> Nanos {
        self.kernel().pick(self.thread, waiter, handing_over)
    }
}

impl Kernel {
    /// Marks the waiter as picked, wakes it if it is asleep, and returns what that costs `waker`.
    #[inline(always)]
    fn pick(&mut self, waker: ThreadId, waiter: ThreadId, handing_over: bool) -> Nanos {
        self.threads[waiter as usize].signalled = true;
        self.wake_from_thread(waker, waiter, handing_over)
    }
}
