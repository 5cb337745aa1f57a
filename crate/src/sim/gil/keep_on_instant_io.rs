//! A proposal from the convoy's bug report: keep the GIL through any system call that will not block.

use super::new::NewGil;
use super::{Design, Reason};
use crate::events::{GilId, Pseudocode, Stage};
use crate::scenario::Scenario;
use crate::sim::kernel::Os;

pub struct KeepingGil(NewGil);

impl Design for KeepingGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call that keeps the GIL", &[Stage::Evaluating, Stage::Calling]),
        ("  if drop_request: drop(); take()", &[Stage::Yielding]),
        ("  for I/O: if it will block, drop() and take() around it", &[Stage::Outside]),
        ("take():", &[]),
        ("  while locked:", &[Stage::Approaching, Stage::WokenInVain]),
        ("    sleep until woken, for one interval at most", &[Stage::Sleeping]),
        ("    if it timed out and switch_number is the same:", &[Stage::TimedOut]),
        ("      drop_request = true", &[Stage::Requesting]),
        ("  locked = true; drop_request = false", &[Stage::Claiming]),
        ("  if the holder changed: switch_number += 1; tell the last one", &[]),
        ("drop():", &[]),
        ("  locked = false; wake one waiter", &[Stage::Dropping]),
        ("  if drop_request: sleep until another has taken it", &[Stage::AwaitingSuccessor]),
    ];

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
