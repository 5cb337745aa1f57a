//! A mutex as glibc has it: no spinning, no fairness, and a wake call only if it was contended.

use std::rc::Rc;

use super::futex::Futex;
use super::os::{Call, Os};

pub(super) const FREE: u64 = 0;
const LOCKED: u64 = 1;
pub(super) const CONTENDED: u64 = 2;

#[derive(Default)]
pub struct Mutex(Rc<Futex>);

impl Mutex {
    #[inline(always)]
    pub fn is_locked(&self) -> bool {
        self.0.word.get() != FREE
    }

    #[inline(always)]
    pub fn lock(&self, os: &Os) -> Call {
        self.lock_as(os, LOCKED)
    }

    /// After a wait, glibc cannot tell whether other waiters are queued on the mutex, so it assumes that they are.
    #[inline(always)]
    pub(super) fn relock(&self, os: &Os) -> Call {
        self.lock_as(os, CONTENDED)
    }

    #[inline(always)]
    fn lock_as(&self, os: &Os, word: u64) -> Call {
        if self.is_locked() {
            return self.lock_when_free(os);
        }
        self.0.word.set(word);
        Call::DONE
    }

    #[inline(never)]
    fn lock_when_free(&self, os: &Os) -> Call {
        os.call(|kernel, thread| kernel.lock(thread, &self.0))
    }

    #[inline(always)]
    pub fn unlock(&self, os: &Os) -> Call {
        if self.0.word.replace(FREE) == CONTENDED { self.0.sleepers.wake_one(os) } else { Call::DONE }
    }
}
