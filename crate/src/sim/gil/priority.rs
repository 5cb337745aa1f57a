//! David Beazley's proposal: a thread that does I/O takes the GIL from one that only computes, at once.

use std::cell::RefCell;

use super::new::NewGil;
use super::{Design, Reason};
use crate::events::{GilId, Pseudocode, Stage, ThreadId};
use crate::order::SmallMap;
use crate::scenario::Scenario;
use crate::sim::kernel::{Condvar, Os};

pub struct PriorityGil {
    gil: NewGil,
    /// Whether each thread's last release was forced. Every thread starts as I/O-bound.
    cpu_bound: RefCell<SmallMap<ThreadId, bool>>,
    /// I/O-bound threads wait here, and are woken first.
    favoured: Condvar,
}

impl Design for PriorityGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call that keeps the GIL", &[Stage::Evaluating, Stage::Calling]),
        ("  if drop_request: drop(); take()", &[Stage::Yielding]),
        ("  for I/O or any wait: drop(); the call; take()", &[Stage::Outside]),
        ("take():", &[]),
        ("  while locked:", &[Stage::Approaching, Stage::WokenInVain]),
        ("    if I do I/O and the holder only computes: drop_request = true", &[]),
        ("    sleep until woken, for one interval at most", &[Stage::Sleeping]),
        ("    if it timed out and switch_number is the same:", &[Stage::TimedOut]),
        ("      drop_request = true", &[Stage::Requesting]),
        ("  locked = true; drop_request = false", &[Stage::Claiming]),
        ("  if the holder changed: switch_number += 1; tell the last one", &[]),
        ("drop():", &[]),
        ("  locked = false; wake a waiter, one that does I/O first", &[Stage::Dropping]),
        ("  if drop_request: sleep until another has taken it", &[Stage::AwaitingSuccessor]),
        ("  I only compute if this drop was forced", &[]),
    ];

    fn new(id: GilId, scenario: &Scenario) -> Self {
        Self { gil: NewGil::new(id, scenario), cpu_bound: RefCell::default(), favoured: Condvar::default() }
    }

    async fn take(&self, os: &Os) {
        let is_cpu_bound = |thread| self.cpu_bound.borrow().get(&thread) == Some(&true);
        self.gil.approach(os).await;
        while self.gil.locked.get() {
            if is_cpu_bound(os.thread) {
                self.gil.wait_one_interval(os, &self.gil.freed).await;
                continue;
            }
            if self.gil.last_holder.get().is_some_and(is_cpu_bound) {
                self.gil.request_drop(os);
            }
            self.gil.wait_one_interval(os, &self.favoured).await;
        }
        self.gil.claim(os).await;
    }

    async fn release(&self, os: &Os, reason: Reason) {
        *self.cpu_bound.borrow_mut().entry(os.thread) = reason == Reason::Forced;
        self.gil
            .unlock(os, || if self.favoured.has_waiters() { &self.favoured } else { &self.gil.freed })
            .await;
        self.gil.await_successor(os, reason).await;
    }

    fn must_yield(&self, os: &Os) -> bool {
        self.gil.must_yield(os)
    }
}
