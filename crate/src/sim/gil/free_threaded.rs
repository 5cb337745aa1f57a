//! A free-threaded build: there is nothing to take.

use super::Design;
use crate::events::GilId;
use crate::scenario::Scenario;
use crate::sim::kernel::Os;
use crate::time::Nanos;

pub struct NoGil;

impl Design for NoGil {
    fn new(_: GilId, _: &Scenario) -> Self {
        Self
    }

    async fn take(&self, _: &Os) {}

    async fn release(&self, _: &Os) {}

    async fn run_python(&self, os: &Os, work: Nanos) {
        os.work(work).await;
    }
}
