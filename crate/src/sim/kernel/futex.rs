//! A word that threads can sleep on. The mutex, the condition variable and the semaphore are made of these.

use std::cell::Cell;
use std::rc::Rc;

use super::os::{Call, Os};
use super::wait_queue::{WaitQueue, Woke};
use crate::time::Nanos;

#[derive(Default)]
pub struct Futex {
    pub word: Cell<u64>,
    pub sleepers: WaitQueue,
}

impl Futex {
    /// Enters the kernel, and sleeps only if the word is still `expected` by then. `None` if it is not.
    #[inline(always)]
    pub fn wait<'a>(
        self: &'a Rc<Self>,
        os: &'a Os,
        expected: u64,
        deadline: Option<Nanos>,
    ) -> impl Future<Output = Option<Woke>> {
        self.enter(os, expected, deadline).then(|| self.sleepers.outcome(os))
    }

    #[inline(never)]
    fn enter(self: &Rc<Self>, os: &Os, expected: u64, deadline: Option<Nanos>) -> Call {
        os.call(|kernel, thread| kernel.futex_wait(thread, self, expected, deadline))
    }
}
