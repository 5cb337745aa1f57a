//! A thread's view of the kernel: the calls that it can make and await.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::{Kernel, Status};
use crate::events::{Event, ThreadId};
use crate::scenario::Costs;
use crate::time::Nanos;

pub struct Os {
    pub thread: ThreadId,
    pub costs: Rc<Costs>,
    kernel: Rc<RefCell<Kernel>>,
}

/// A call that has already been made. Awaiting it waits until the kernel next polls the thread.
#[must_use]
pub struct Call {
    done: bool,
}

impl Future for Call {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.done, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Call {
    pub(super) const DONE: Self = Self { done: true };
}

impl Os {
    pub fn new(thread: ThreadId, costs: Rc<Costs>, kernel: Rc<RefCell<Kernel>>) -> Self {
        Self { thread, costs, kernel }
    }

    pub fn now(&self) -> Nanos {
        self.kernel.borrow().now
    }

    pub fn emit(&self, event: Event) {
        self.kernel.borrow_mut().emit(event);
    }

    /// Uses a core for `time` in the kernel or the C library.
    pub fn spend(&self, time: Nanos) -> Call {
        Call { done: self.kernel.borrow_mut().compute(self.thread, time, 0, false) }
    }

    /// Does work that takes `time` on an otherwise idle machine.
    pub fn work(&self, time: Nanos) -> Call {
        Call { done: self.kernel.borrow_mut().compute(self.thread, 0, time, false) }
    }

    /// As `work`, but stops early if another thread calls `interrupt`. Returns the work left.
    pub async fn work_until_interrupted(&self, time: Nanos) -> Nanos {
        if self.kernel.borrow_mut().compute(self.thread, 0, time, true) {
            return 0;
        }
        Call { done: false }.await;
        std::mem::take(&mut self.kernel.borrow_mut().threads[self.thread as usize].cut_short)
    }

    /// Does rounds of `work` and `overhead` for as long as no other thread could notice, up to `most`.
    /// Returns how many.
    pub fn work_unobserved(&self, work: Nanos, overhead: Nanos, most: u64) -> u64 {
        self.kernel.borrow_mut().compute_rounds(overhead, work, most)
    }

    pub fn interrupt(&self, thread: ThreadId) {
        self.kernel.borrow_mut().interrupt(thread);
    }

    pub fn sleep(&self, time: Nanos) -> Call {
        self.block(Some(self.now() + time))
    }

    /// Lets any other thread that wants this core have it.
    pub fn yield_core(&self) -> Call {
        self.kernel.borrow_mut().offer_core(self.thread, self.costs.syscall);
        self.spend(self.costs.syscall)
    }

    pub(super) fn block(&self, until: Option<Nanos>) -> Call {
        self.kernel.borrow_mut().suspend(self.thread, until.map_or(Status::Asleep, Status::AsleepUntil));
        Call { done: false }
    }

    /// Marks `thread` as picked, wakes it if it is asleep, and pays for the call.
    pub(super) fn signal(&self, thread: ThreadId, handing_over: bool) -> Call {
        let mut kernel = self.kernel.borrow_mut();
        kernel.threads[thread as usize].signalled = true;
        let cost = kernel.wake_from_thread(self.thread, thread, handing_over);
        Call { done: kernel.compute(self.thread, cost, 0, false) }
    }

    pub(super) fn take_signal(&self) -> bool {
        std::mem::take(&mut self.kernel.borrow_mut().threads[self.thread as usize].signalled)
    }
}
