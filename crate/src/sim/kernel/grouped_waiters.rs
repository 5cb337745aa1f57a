//! How glibc's condition variable picks a waiter. New waiters join the newer of two groups, and
//! signals go to the older one until it is used up.
//!
//! A signal belongs to the group, not to the thread that it wakes: a member that has not yet fallen
//! asleep takes it first, and the woken thread goes back to sleep. So the thread that has just asked
//! for the GIL usually gets it, and one that is asleep in the queue can starve.

use std::cell::Cell;
use std::rc::Rc;

use super::futex::Futex;
use super::os::{Call, Os};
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
    in_kernel: Cell<u32>,
    /// Its signals, and above them its generation. That goes up when the group is closed, which tells its
    /// stragglers that they were all signalled.
    futex: Rc<Futex>,
}

const GENERATION: u64 = 1 << 32;

impl Group {
    /// Its word, were it to have no signals.
    #[inline(always)]
    fn generation(&self) -> u64 {
        self.futex.word.get() / GENERATION * GENERATION
    }
}

#[derive(Clone, Copy)]
pub struct Ticket<'a> {
    group: &'a Group,
    generation: u64,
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
    pub fn join(&self) -> Ticket<'_> {
        let group = self.group(!self.older.get());
        group.unsignalled.update(|count| count + 1);
        Ticket { group, generation: group.generation() }
    }

    pub fn wait(
        &self,
        os: &Os,
        Ticket { group, generation }: Ticket<'_>,
        deadline: Option<Nanos>,
    ) -> impl Future<Output = Woke> {
        #[inline(always)]
        async move {
            let mut woke = Woke::Signalled;
            while woke == Woke::Signalled && group.futex.word.get() == generation {
                group.in_kernel.update(|count| count + 1);
                woke = group.futex.wait(os, generation, deadline).await.unwrap_or(Woke::Signalled);
                if group.in_kernel.replace(group.in_kernel.get() - 1) == 1 && !self.closers.is_empty() {
                    self.closers.wake_all(os).await;
                }
            }
            let is_open = group.generation() == generation;
            if woke == Woke::TimedOut && is_open && group.unsignalled.get() > 0 {
                group.unsignalled.update(|count| count - 1);
                return woke;
            }
            if is_open {
                group.futex.word.update(|word| word - 1);
            }
            if woke == Woke::TimedOut {
                // A signal was counted for this thread just as it gave up, and must not be lost.
                self.signal(os).await;
            }
            woke
        }
    }

    pub fn signal(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            match self.try_signal(os) {
                Some(call) => call.await,
                None => self.signal_once_empty(os).await,
            }
        }
    }

    #[cold]
    async fn signal_once_empty(&self, os: &Os) {
        loop {
            self.closers.wait(os, None).await;
            if let Some(call) = self.try_signal(os) {
                return call.await;
            }
        }
    }

    /// `None` if the older group is used up, and has to be empty before the two can change places.
    #[inline(never)]
    fn try_signal(&self, os: &Os) -> Option<Call> {
        while self.any_unsignalled() {
            let older = self.group(self.older.get());
            if older.unsignalled.get() > 0 {
                older.unsignalled.update(|count| count - 1);
                older.futex.word.update(|word| word + 1);
                return Some(older.futex.sleepers.wake_one(os));
            }
            older.futex.word.set(older.generation().wrapping_add(GENERATION));
            if older.in_kernel.get() > 0 {
                return None;
            }
            self.older.set(!self.older.get());
        }
        Some(Call::DONE)
    }
}
