//! A POSIX semaphore. A token is never reserved for the thread that its release wakes.

use std::cell::Cell;
use std::rc::Rc;

use super::futex::Futex;
use super::os::{Call, Os};
use super::wait_queue::Woke;

pub struct Semaphore {
    tokens: Rc<Futex>,
    /// Threads in the slow path, asleep or not. While there are any, each post is a system call.
    registered: Cell<u32>,
}

impl Semaphore {
    pub fn new(tokens: u64) -> Self {
        Self {
            tokens: Rc::new(Futex { word: Cell::new(tokens), ..Futex::default() }),
            registered: Cell::new(0),
        }
    }

    pub fn has_waiters(&self) -> bool {
        self.registered.get() > 0
    }

    pub fn has_sleepers(&self) -> bool {
        !self.tokens.sleepers.is_empty()
    }

    #[inline]
    pub fn try_wait(&self) -> bool {
        self.tokens.word.replace(self.tokens.word.get().saturating_sub(1)) > 0
    }

    /// Takes a token, and calls `on_futile_wake` each time that it wakes to find none. False if the
    /// thread was alerted first.
    pub fn wait(&self, os: &Os, on_futile_wake: impl Fn()) -> impl Future<Output = bool> {
        #[inline(always)]
        async move {
            let mut woke = None;
            self.registered.update(|count| count + 1);
            while woke != Some(Woke::TimedOut) && !self.try_wait() {
                woke = self.tokens.wait(os, 0, None).await;
                if woke.is_some() && self.tokens.word.get() == 0 {
                    on_futile_wake();
                }
            }
            self.registered.update(|count| count - 1);
            woke != Some(Woke::TimedOut)
        }
    }

    #[inline]
    pub fn post(&self, os: &Os) -> Call {
        self.tokens.word.update(|tokens| tokens + 1);
        if self.has_waiters() { self.tokens.sleepers.wake_one(os) } else { Call::DONE }
    }
}
