//! Sleeping threads in order of arrival, as a futex or a socket keeps them. Waking grants nothing.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::os::{Call, Os};
use crate::events::ThreadId;
use crate::time::Nanos;

#[derive(Default)]
pub struct WaitQueue {
    waiters: RefCell<VecDeque<ThreadId>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Woke {
    Signalled,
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

    #[inline]
    pub(super) fn join(&self, os: &Os) {
        self.waiters.borrow_mut().push_back(os.thread);
    }

    /// A thread can be picked from when it joins until it runs again, even after its timer has fired.
    #[inline]
    pub(super) async fn sleep(&self, os: &Os, deadline: Option<Nanos>) -> Woke {
        if os.take_signal() {
            return Woke::Signalled;
        }
        os.block(deadline).await;
        if os.take_signal() {
            return Woke::Signalled;
        }
        let mut waiters = self.waiters.borrow_mut();
        if let Some(place) = waiters.iter().position(|&waiter| waiter == os.thread) {
            waiters.remove(place);
        }
        Woke::TimedOut
    }

    /// A futex wake: a system call even when nobody is asleep.
    pub fn wake_one(&self, os: &Os) -> Call {
        match self.waiters.borrow_mut().pop_front() {
            Some(thread) => os.signal(thread, false),
            None => os.spend(os.costs.syscall),
        }
    }

    /// The wake-up inside a socket send, which hints that the sender will soon sleep.
    pub fn hand_over(&self, os: &Os) -> Call {
        self.waiters.borrow_mut().pop_front().map_or(Call::DONE, |thread| os.signal(thread, true))
    }
}
