//! The textbook cure for priority inversion: the holder runs at its most urgent waiter's OS priority.

use super::new::NewGil;
use super::{Design, Reason};
use crate::events::{GilId, Pseudocode, Stage};
use crate::scenario::Scenario;
use crate::sim::kernel::{Inheritance, Os};

pub struct InheritGil {
    gil: NewGil,
    inheritance: Inheritance,
}

impl Design for InheritGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call that keeps the GIL", &[Stage::Evaluating, Stage::Calling]),
        ("  if drop_request: drop(); take()", &[Stage::Yielding]),
        ("  for I/O or any wait: drop(); the call; take()", &[Stage::Outside]),
        ("take():", &[]),
        ("  lend my priority to the holder", &[]),
        ("  while locked:", &[Stage::Approaching, Stage::WokenInVain]),
        ("    sleep until woken, for one interval at most", &[Stage::Sleeping]),
        ("    if it timed out and switch_number is the same:", &[Stage::TimedOut]),
        ("      drop_request = true", &[Stage::Requesting]),
        ("  locked = true; drop_request = false", &[Stage::Claiming]),
        ("  if the holder changed: switch_number += 1; tell the last one", &[]),
        ("drop():", &[]),
        ("  locked = false; wake one waiter", &[Stage::Dropping]),
        ("  if drop_request: sleep until another has taken it", &[Stage::AwaitingSuccessor]),
        ("  go back to my own priority", &[]),
    ];

    fn new(id: GilId, scenario: &Scenario) -> Self {
        Self { gil: NewGil::new(id, scenario), inheritance: Inheritance::default() }
    }

    async fn take(&self, os: &Os) {
        self.inheritance.wait_begins(os);
        self.gil.approach(os).await;
        while self.gil.locked.get() {
            self.gil.wait_one_interval(os, &self.gil.freed).await;
        }
        // Before the claim, whose wake call is a chance to be preempted.
        self.inheritance.acquired(os);
        self.gil.claim(os).await;
    }

    async fn release(&self, os: &Os, reason: Reason) {
        self.gil.release(os, reason).await;
        self.inheritance.released(os);
    }

    fn must_yield(&self, os: &Os) -> bool {
        self.gil.must_yield(os)
    }
}
