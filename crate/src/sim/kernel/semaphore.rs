//! A POSIX semaphore. A token is never reserved for the thread that its release wakes.

use std::cell::Cell;

use super::os::{Call, Os};
use super::wait_queue::{WaitQueue, Woke};

pub struct Semaphore {
    tokens: Cell<u32>,
    /// Threads in the slow path, asleep or not. While there are any, each post is a system call.
    registered: Cell<u32>,
    sleepers: WaitQueue,
}

impl Semaphore {
    pub fn new(tokens: u32) -> Self {
        Self { tokens: Cell::new(tokens), registered: Cell::new(0), sleepers: WaitQueue::default() }
    }

    pub fn has_waiters(&self) -> bool {
        self.registered.get() > 0
    }

    pub fn has_sleepers(&self) -> bool {
        !self.sleepers.is_empty()
    }

    pub fn try_wait(&self) -> bool {
        self.tokens.replace(self.tokens.get().saturating_sub(1)) > 0
    }

    /// Takes a token, and calls `on_futile_wake` each time that it wakes to find none. False if the
    /// thread was alerted first.
    pub async fn wait(&self, os: &Os, on_futile_wake: impl Fn()) -> bool {
        let mut alerted = false;
        self.registered.update(|count| count + 1);
        while !alerted && !self.try_wait() {
            let slept = Cell::new(false);
            let is_empty = || {
                slept.set(self.tokens.get() == 0);
                slept.get()
            };
            alerted = self.sleepers.wait_if(os, is_empty, None).await == Woke::TimedOut;
            if slept.get() && self.tokens.get() == 0 {
                on_futile_wake();
            }
        }
        self.registered.update(|count| count - 1);
        !alerted
    }

    pub fn post(&self, os: &Os) -> Call {
        self.tokens.update(|tokens| tokens + 1);
        if self.has_waiters() { self.sleepers.wake_one(os) } else { Call::DONE }
    }
}
