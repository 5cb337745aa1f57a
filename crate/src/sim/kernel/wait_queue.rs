//! Sleeping threads as a futex keeps them: by real-time priority, then in order of arrival, whatever
//! their nice values. Waking grants nothing.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::os::{Call, Os};
use crate::events::ThreadId;
use crate::time::Nanos;

#[derive(Default)]
pub struct WaitQueue {
    /// Sorted, so that a waiter that times out among thousands is soon found.
    waiters: RefCell<VecDeque<Place>>,
    arrivals: Cell<u64>,
}

/// A waiter's priority, inverted, then its number in order of arrival, then its thread.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(u64);

impl Place {
    fn thread(self) -> ThreadId {
        self.0 as ThreadId
    }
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
        self.sleep(os, self.join(os), deadline)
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
    pub(super) fn join(&self, os: &Os) -> Place {
        let arrival = self.arrivals.replace(self.arrivals.get() + 1);
        let place = Place(u64::from(!os.realtime_priority()) << 56 | arrival << 16 | u64::from(os.thread));
        let mut waiters = self.waiters.borrow_mut();
        if waiters.back().is_none_or(|&last| last < place) {
            waiters.push_back(place);
        } else {
            let ahead = waiters.partition_point(|&other| other < place);
            waiters.insert(ahead, place);
        }
        place
    }

    /// A thread can be picked from when it joins until it runs again, even after its timer has fired.
    #[inline]
    pub(super) async fn sleep(&self, os: &Os, place: Place, deadline: Option<Nanos>) -> Woke {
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
        if let Ok(index) = waiters.binary_search(&place) {
            waiters.remove(index);
        }
        Woke::TimedOut
    }

    /// A futex wake: a system call even when nobody is asleep.
    pub fn wake_one(&self, os: &Os) -> Call {
        match self.waiters.borrow_mut().pop_front() {
            Some(first) => os.signal(first.thread(), false),
            None => os.spend_about(os.costs.syscall),
        }
    }

    pub async fn wake_all(&self, os: &Os) {
        let waiters = self.waiters.take();
        // All are picked at once, so that none takes a timeout for the reason that it woke.
        let cost = waiters.into_iter().map(|place| os.pick(place.thread(), false)).sum();
        os.spend(cost).await;
    }

    /// The wake-up inside a socket send, which hints that the sender will soon sleep.
    pub fn hand_over(&self, os: &Os) -> Call {
        self.waiters.borrow_mut().pop_front().map_or(Call::DONE, |first| os.signal(first.thread(), true))
    }
}
