//! A free-threaded build: there is nothing to take.

use super::{Design, Reason};
use crate::events::{GilId, Pseudocode, Stage};
use crate::scenario::Scenario;
use crate::sim::kernel::Os;

pub struct NoGil;

impl Design for NoGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, whenever there is a core", &[Stage::Evaluating]),
        ("  C calls and I/O, with nothing to drop or take", &[Stage::Calling, Stage::Outside]),
    ];

    fn new(_: GilId, _: &Scenario) -> Self {
        Self
    }

    async fn take(&self, _: &Os) {}

    async fn release(&self, _: &Os, _: Reason) {}

    fn must_yield(&self, _: &Os) -> bool {
        false
    }
}
