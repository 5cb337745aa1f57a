//! Sleeping threads as a futex keeps them: by real-time priority, then in order of arrival, whatever
//! their nice values. Waking grants nothing.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::os::{Call, Os};
use crate::events::ThreadId;
use crate::time::Nanos;

#[derive(Default)]
pub struct WaitQueue {
    waiters: RefCell<VecDeque<(ThreadId, u8)>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Woke {
    Signalled,
    /// Its deadline passed, or it was alerted.
    TimedOut,
}

impl WaitQueue {
    pub fn is_empty(&self) -> bool {
        self.waiters.borrow().is_empty()
    }

    /// Sleeps until woken, or until `deadline`.
    #[inline]
    pub fn wait(&self, os: &Os, deadline: Option<Nanos>) -> impl Future<Output = Woke> {
        self.join(os);
        self.sleep(os, deadline)
    }

    /// A futex wait: enters the kernel, and sleeps only if the reason to `still_holds` by then.
    #[inline]
    pub(super) async fn wait_if(
        &self,
        os: &Os,
        still_holds: impl Fn() -> bool,
        deadline: Option<Nanos>,
    ) -> Woke {
        os.spend_about(os.costs.futex_wait).await;
        if still_holds() { self.wait(os, deadline).await } else { Woke::Signalled }
    }

    #[inline]
    pub(super) fn join(&self, os: &Os) {
        let (mut waiters, priority) = (self.waiters.borrow_mut(), os.realtime_priority());
        if priority == 0 {
            return waiters.push_back((os.thread, 0));
        }
        let place = waiters.partition_point(|&(_, other)| other >= priority);
        waiters.insert(place, (os.thread, priority));
    }

    /// A thread can be picked from when it joins until it runs again, even after its timer has fired.
    #[inline]
    pub(super) async fn sleep(&self, os: &Os, deadline: Option<Nanos>) -> Woke {
        if let Some(deadline) = deadline {
            os.arm_timer(deadline).await;
        }
        if os.take_signal() {
            return Woke::Signalled;
        }
        os.block(deadline).await;
        if os.take_signal() {
            return Woke::Signalled;
        }
        let mut waiters = self.waiters.borrow_mut();
        if let Some(place) = waiters.iter().position(|&(waiter, _)| waiter == os.thread) {
            waiters.remove(place);
        }
        Woke::TimedOut
    }

    /// A futex wake: a system call even when nobody is asleep.
    pub fn wake_one(&self, os: &Os) -> Call {
        match self.waiters.borrow_mut().pop_front() {
            Some((thread, _)) => os.signal(thread, false),
            None => os.spend_about(os.costs.syscall),
        }
    }

    pub async fn wake_all(&self, os: &Os) {
        let waiters = self.waiters.take();
        // All are picked at once, so that none takes a timeout for the reason that it woke.
        let cost = waiters.into_iter().map(|(thread, _)| os.pick(thread, false)).sum();
        os.spend(cost).await;
    }

    /// The wake-up inside a socket send, which hints that the sender will soon sleep.
    pub fn hand_over(&self, os: &Os) -> Call {
        self.waiters.borrow_mut().pop_front().map_or(Call::DONE, |(thread, _)| os.signal(thread, true))
    }
}
