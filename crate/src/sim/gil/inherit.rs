//! The textbook cure for priority inversion: the holder runs at its most urgent waiter's OS priority.

use super::new::NewGil;
use super::{Design, Reason};
use crate::events::GilId;
use crate::scenario::Scenario;
use crate::sim::kernel::{Inheritance, Os};

pub struct InheritGil {
    gil: NewGil,
    inheritance: Inheritance,
}

impl Design for InheritGil {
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
