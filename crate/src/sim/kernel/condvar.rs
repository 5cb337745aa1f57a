//! A condition variable. Waiters are signalled in the order of their current wait.

use super::mutex::Mutex;
use super::os::{Call, Os};
use super::wait_queue::{WaitQueue, Woke};
use crate::time::Nanos;

#[derive(Default)]
pub struct Condvar {
    waiters: WaitQueue,
}

impl Condvar {
    pub fn has_waiters(&self) -> bool {
        !self.waiters.is_empty()
    }

    /// Unlocks `mutex`, sleeps until signalled or until `deadline`, and locks it again.
    pub async fn wait(&self, os: &Os, mutex: &Mutex, deadline: Option<Nanos>) -> Woke {
        self.waiters.join(os);
        mutex.unlock(os).await;
        let woke = self.waiters.sleep(os, deadline).await;
        mutex.lock(os).await;
        woke
    }

    /// Costs nothing when nobody waits.
    #[inline]
    pub fn signal(&self, os: &Os) -> Call {
        if self.has_waiters() { self.waiters.wake_one(os) } else { Call::DONE }
    }
}
