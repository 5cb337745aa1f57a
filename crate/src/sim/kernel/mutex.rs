//! A mutex as glibc has it: no spinning, no fairness, and a wake call only if it was contended.

use std::cell::Cell;
use std::pin::pin;

use super::os::{Call, Os, seldom};
use super::wait_queue::WaitQueue;

#[derive(Default)]
pub struct Mutex {
    locked: Cell<bool>,
    contended: Cell<bool>,
    sleepers: WaitQueue,
}

impl Mutex {
    pub fn is_locked(&self) -> bool {
        self.locked.get()
    }

    #[inline]
    pub async fn lock(&self, os: &Os) {
        if self.locked.replace(true) {
            seldom(pin!(self.lock_when_free(os))).await;
        }
    }

    async fn lock_when_free(&self, os: &Os) {
        while self.locked.replace(true) {
            self.mark_contended();
            self.sleepers.wait_if(os, || self.locked.get() && self.contended.get(), None).await;
            // Others may still be asleep behind this thread.
            self.mark_contended();
        }
    }

    pub(super) fn mark_contended(&self) {
        self.contended.set(true);
    }

    #[inline]
    pub fn unlock(&self, os: &Os) -> Call {
        self.locked.set(false);
        if self.contended.take() { self.sleepers.wake_one(os) } else { Call::DONE }
    }
}
