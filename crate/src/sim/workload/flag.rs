//! A flag that threads wait for: a `threading.Event`, or the end of a thread for `join`.

use std::cell::Cell;

use super::{Awaited, Thread};
use crate::sim::kernel::{Os, WaitQueue};
use crate::time::Nanos;

pub struct Flag {
    pub name: String,
    is_set: Cell<bool>,
    /// Counts the times that it was set, so that a waiter cannot miss one that is cleared again at once.
    settings: Cell<u64>,
    waiters: WaitQueue,
}

impl Flag {
    pub fn new(name: &str, is_set: bool) -> Self {
        Self {
            name: name.to_owned(),
            is_set: Cell::new(is_set),
            settings: Cell::new(0),
            waiters: WaitQueue::default(),
        }
    }

    pub fn is_set(&self) -> bool {
        self.is_set.get()
    }

    pub async fn set(&self, os: &Os) {
        self.is_set.set(true);
        self.settings.update(|count| count + 1);
        self.waiters.wake_all(os).await;
    }

    pub fn clear(&self) {
        self.is_set.set(false);
    }

    pub async fn wait(&self, os: &Os, deadline: Option<Nanos>) {
        self.waiters.wait(os, deadline).await;
    }

    /// Releases the GIL only if it has to wait.
    pub(super) async fn wait_in_python(
        &self,
        thread: &Thread<'_>,
        awaited: Awaited,
        deadline: Option<Nanos>,
    ) {
        if self.is_set() {
            return;
        }
        let settings = self.settings.get();
        let wait = async || {
            if self.settings.get() == settings {
                thread.blocked_on(awaited, async || self.wait(thread.os, deadline).await).await;
            }
        };
        thread.without_gil(wait).await;
    }
}
