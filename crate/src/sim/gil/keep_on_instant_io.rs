//! A proposal from the convoy's bug report: keep the GIL through any system call that will not block.

use super::new::NewGil;
use super::{Design, Reason};
use crate::events::GilId;
use crate::scenario::Scenario;
use crate::sim::kernel::Os;

pub struct KeepingGil(NewGil);

impl Design for KeepingGil {
    const KEPT_FOR_INSTANT_CALLS: bool = true;

    fn new(id: GilId, scenario: &Scenario) -> Self {
        Self(NewGil::new(id, scenario))
    }

    fn take(&self, os: &Os) -> impl Future<Output = ()> {
        self.0.take(os)
    }

    fn release(&self, os: &Os, reason: Reason) -> impl Future<Output = ()> {
        self.0.release(os, reason)
    }

    fn must_yield(&self, os: &Os) -> bool {
        self.0.must_yield(os)
    }
}
