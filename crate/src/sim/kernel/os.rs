//! A thread's view of the kernel: the calls that it can make and await.

use std::cell::RefMut;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use super::{Kernel, Turns};
use crate::events::{Detail, Event, ThreadId};
use crate::scenario::{Costs, WakeOrder};
use crate::time::Nanos;

pub struct Os {
    pub thread: ThreadId,
    pub costs: Rc<Costs>,
    pub(super) wake_order: WakeOrder,
    detailed: bool,
    turns: Rc<Turns>,
}

/// A call that has been made, and must be awaited at once: other threads may have had their turns during it.
#[must_use]
pub struct Call {
    done: bool,
}

impl Future for Call {
    type Output = ();

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.done, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

impl Call {
    pub const DONE: Self = Self { done: true };

    /// Resolves to what `answer` finds once the call is over.
    #[inline(always)]
    pub(super) fn then<T, Answer: Fn() -> T + Unpin>(self, answer: Answer) -> impl Future<Output = T> {
        Then(self, answer)
    }
}

struct Then<Answer>(Call, Answer);

impl<T, Answer: Fn() -> T + Unpin> Future for Then<Answer> {
    type Output = T;

    #[inline(always)]
    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        ready!(Pin::new(&mut self.0).poll(context));
        Poll::Ready(self.1())
    }
}

impl Os {
    pub fn new(thread: ThreadId, costs: Rc<Costs>, turns: Rc<Turns>) -> Self {
        let (wake_order, detailed) = (turns.kernel.borrow().wake_order, turns.kernel.borrow().detailed);
        Self { thread, costs, wake_order, detailed, turns }
    }

    #[inline(always)]
    pub(super) fn kernel(&self) -> RefMut<'_, Kernel> {
        self.turns.kernel.borrow_mut()
    }

    /// `start` returns true if the call is over already.
    #[inline(always)]
    pub(super) fn call(&self, start: impl FnOnce(&mut Kernel, ThreadId) -> bool) -> Call {
        let done = start(&mut self.kernel(), self.thread);
        Call { done: done || self.turns.wait(self.thread) }
    }

    #[inline(always)]
    pub fn now(&self) -> Nanos {
        self.kernel().now
    }

    #[inline(always)]
    pub fn core(&self) -> usize {
        self.kernel().threads[self.thread as usize].core
    }

    #[inline(always)]
    pub fn emit(&self, event: Event) {
        self.kernel().emit(event);
    }

    /// Reports a detail about this thread, if anyone wants details.
    #[inline]
    pub fn tell(&self, detail: impl FnOnce() -> Detail) {
        self.tell_of(self.thread, detail);
    }

    #[inline]
    pub fn tell_of(&self, thread: ThreadId, detail: impl FnOnce() -> Detail) {
        if self.detailed {
            self.emit(Event::Detail { thread, detail: detail() });
        }
    }

    /// Uses a core for `time` in the kernel or the C library.
    pub fn spend(&self, time: Nanos) -> Call {
        self.call(|kernel, thread| kernel.spend(thread, time))
    }

    /// As `spend`, with jitter: for short calls whose races decide who goes first.
    pub fn spend_about(&self, time: Nanos) -> Call {
        self.call(|kernel, thread| kernel.spend_about(thread, time))
    }

    /// Does work that takes `time` on an otherwise idle machine.
    pub fn work(&self, time: Nanos) -> Call {
        self.start_work(time, false)
    }

    /// As `work`, but stops early if another thread calls `interrupt`. Resolves to the work left.
    #[inline(always)]
    pub fn work_until_interrupted(&self, time: Nanos) -> impl Future<Output = Nanos> {
        self.start_work(time, true).then(
            #[inline(always)]
            || std::mem::take(&mut self.kernel().threads[self.thread as usize].cut_short),
        )
    }

    #[inline(never)]
    fn start_work(&self, time: Nanos, interruptible: bool) -> Call {
        self.call(|kernel, thread| kernel.work(thread, time, interruptible))
    }

    /// Does rounds of `work` and `overhead` for as long as no other thread could notice, up to `most`.
    /// Returns how many.
    pub fn work_unobserved(&self, work: Nanos, overhead: Nanos, most: u64) -> u64 {
        self.kernel().compute_rounds(overhead, work, most)
    }

    pub fn interrupt(&self, thread: ThreadId) {
        self.kernel().interrupt(thread);
    }

    /// Ends the thread's sleep early, and any that it starts until it calls `clear_alert`.
    pub fn alert(&self, thread: ThreadId) {
        let mut kernel = self.kernel();
        kernel.threads[thread as usize].alerted = true;
        kernel.wake_from_thread(self.thread, thread, false);
    }

    pub fn clear_alert(&self) {
        self.kernel().threads[self.thread as usize].alerted = false;
    }

    /// Adds up `count` for the other threads that are on a core right now.
    pub fn sum_over_others_running(&self, count: impl Fn(ThreadId) -> u64) -> u64 {
        let kernel = self.kernel();
        let running = kernel.cores.iter().filter_map(|core| core.running);
        running.filter(|&other| other != self.thread).map(count).sum()
    }

    pub fn sleep_until(&self, expiry: Nanos) -> Call {
        self.sleep(Some(expiry))
    }

    pub(super) fn sleep(&self, deadline: Option<Nanos>) -> Call {
        self.call(|kernel, thread| kernel.sleep(thread, deadline))
    }

    /// Lets any other thread that wants this core have it.
    pub fn yield_core(&self) -> Call {
        self.kernel().offer_core(self.thread, self.costs.syscall);
        self.spend(self.costs.syscall)
    }
}
