//! A free-threaded build: there is nothing to take.

use super::{Design, Reason};
use crate::events::GilId;
use crate::scenario::Scenario;
use crate::sim::kernel::Os;

pub struct NoGil;

impl Design for NoGil {
    fn new(_: GilId, _: &Scenario) -> Self {
        Self
    }

    async fn take(&self, _: &Os) {}

    async fn release(&self, _: &Os, _: Reason) {}

    fn must_yield(&self, _: &Os) -> bool {
        false
    }
}
