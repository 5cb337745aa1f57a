//! How glibc's condition variable picks a waiter. New waiters join the newer of two groups, and
//! signals go to the older one until it is used up.
//!
//! A signal belongs to the group, not to the thread that it wakes: a member that has not yet fallen
//! asleep takes it first, and the woken thread goes back to sleep. So the thread that has just asked
//! for the GIL usually gets it, and one that is asleep in the queue can starve.

use std::cell::Cell;

use super::os::Os;
use super::wait_queue::{WaitQueue, Woke};
use crate::time::Nanos;

#[derive(Default)]
pub struct GroupedWaiters {
    groups: [Group; 2],
    older: Cell<bool>,
    /// Signallers that wait for the last threads to leave a closed group, so that it can be used again.
    closers: WaitQueue,
}

#[derive(Default)]
struct Group {
    unsignalled: Cell<u32>,
    signals: Cell<u32>,
    /// Goes up when the group is closed, which tells its stragglers that they were all signalled.
    generation: Cell<u32>,
    in_kernel: Cell<u32>,
    futex: WaitQueue,
}

#[derive(Clone, Copy)]
pub struct Ticket {
    group: bool,
    generation: u32,
}

impl GroupedWaiters {
    fn group(&self, which: bool) -> &Group {
        &self.groups[usize::from(which)]
    }

    #[inline]
    pub fn any_unsignalled(&self) -> bool {
        self.groups[0].unsignalled.get() + self.groups[1].unsignalled.get() > 0
    }

    #[inline]
    pub fn join(&self) -> Ticket {
        let newer = self.group(!self.older.get());
        newer.unsignalled.update(|count| count + 1);
        Ticket { group: !self.older.get(), generation: newer.generation.get() }
    }

    #[inline]
    pub async fn wait(&self, os: &Os, ticket: Ticket, deadline: Option<Nanos>) -> Woke {
        let group = self.group(ticket.group);
        let is_closed = || group.generation.get() != ticket.generation;
        let must_sleep = || !is_closed() && group.signals.get() == 0;
        let mut woke = Woke::Signalled;
        while woke == Woke::Signalled && must_sleep() {
            group.in_kernel.update(|count| count + 1);
            woke = group.futex.wait_if(os, must_sleep, deadline).await;
            group.in_kernel.update(|count| count - 1);
            if group.in_kernel.get() == 0 && !self.closers.is_empty() {
                self.closers.wake_all(os).await;
            }
        }
        if woke == Woke::TimedOut && !is_closed() && group.unsignalled.get() > 0 {
            group.unsignalled.update(|count| count - 1);
            return woke;
        }
        if !is_closed() {
            group.signals.update(|count| count - 1);
        }
        if woke == Woke::TimedOut {
            // A signal was counted for this thread just as it gave up, and must not be lost.
            self.signal(os).await;
        }
        woke
    }

    #[inline]
    pub async fn signal(&self, os: &Os) {
        while self.any_unsignalled() {
            let older = self.group(self.older.get());
            if older.unsignalled.get() > 0 {
                older.unsignalled.update(|count| count - 1);
                older.signals.update(|count| count + 1);
                return older.futex.wake_one(os).await;
            }
            older.generation.update(|generation| generation.wrapping_add(1));
            older.signals.set(0);
            if older.in_kernel.get() == 0 {
                self.older.set(!self.older.get());
            } else {
                self.closers.wait(os, None).await;
            }
        }
    }
}
