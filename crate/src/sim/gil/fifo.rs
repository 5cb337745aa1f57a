//! A fair queue, as in Ruby: each release hands the GIL to the longest waiter, and a holder yields once
//! it has kept somebody waiting for a slice. The slice is the switch interval.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Design, Reason};
use crate::events::{Detail, Event, GilId, Pseudocode, Stage, ThreadId};
use crate::scenario::Scenario;
use crate::sim::kernel::Os;
use crate::time::Nanos;

#[derive(Default)]
pub struct FifoGil {
    id: GilId,
    slice: Nanos,
    /// The holder, or the thread that it has been handed to.
    owner: Cell<Option<ThreadId>>,
    /// Each waiter sleeps on its own futex, so that the OS has no say in the order.
    line: RefCell<VecDeque<ThreadId>>,
    slice_ends: Cell<Nanos>,
}

impl Design for FifoGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call that keeps the GIL", &[Stage::Evaluating, Stage::Calling]),
        ("  if someone has waited for a slice: drop(); take()", &[Stage::Yielding]),
        ("  for I/O or any wait: drop(); the call; take()", &[Stage::Outside]),
        ("take():", &[]),
        ("  if it has an owner: join the line", &[Stage::Approaching]),
        ("    sleep until it is handed to me", &[Stage::Sleeping]),
        ("  start my slice", &[Stage::Claiming]),
        ("drop():", &[]),
        ("  hand it to the first in line, and wake that thread", &[Stage::Dropping]),
    ];

    fn new(id: GilId, scenario: &Scenario) -> Self {
        Self { id, slice: scenario.interpreter.switch_interval.0, ..Self::default() }
    }

    async fn take(&self, os: &Os) {
        let thread = os.thread;
        if let Some(owner) = self.owner.get() {
            os.emit(Event::GilWanted { thread });
            if self.line.borrow().is_empty() {
                self.slice_ends.set(os.now() + self.slice);
                os.interrupt(owner);
            }
            self.line.borrow_mut().push_back(thread);
            os.tell(|| Detail::SleepsForGil);
            os.park().await;
        }
        self.owner.set(Some(thread));
        self.slice_ends.set(os.now() + self.slice);
        os.emit(Event::GilTaken { thread, gil: self.id });
    }

    async fn release(&self, os: &Os, _: Reason) {
        os.emit(Event::GilDropped { thread: os.thread, gil: self.id });
        let next = self.line.borrow_mut().pop_front();
        self.owner.set(next);
        if let Some(next) = next {
            os.unpark(next).await;
        }
    }

    fn must_yield(&self, os: &Os) -> bool {
        !self.line.borrow().is_empty() && os.now() >= self.slice_ends.get()
    }

    async fn run(&self, os: &Os, work: Nanos) -> Nanos {
        let alone = self.line.borrow().is_empty();
        let stretch = if alone { work } else { work.min(self.slice_ends.get().saturating_sub(os.now())) };
        work - stretch + os.work_until_interrupted(stretch).await
    }
}
