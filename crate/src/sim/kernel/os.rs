//! A thread's view of the kernel: the calls that it can make and await.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use super::turns::wait_in_place;
use super::{Kernel, Status};
use crate::events::{Detail, Event, ThreadId};
use crate::scenario::{Costs, WakeOrder};
use crate::time::Nanos;

pub struct Os {
    pub thread: ThreadId,
    pub costs: Rc<Costs>,
    pub(super) wake_order: WakeOrder,
    detailed: bool,
    pub(super) kernel: Rc<RefCell<Kernel>>,
}

/// A call that has already been made. Awaiting it waits for the thread's next turn.
#[must_use]
pub struct Call {
    done: bool,
}

impl Future for Call {
    type Output = ();

    #[inline]
    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.done, true) || wait_in_place() {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}

impl Call {
    pub const DONE: Self = Self { done: true };
}

impl Os {
    pub fn new(thread: ThreadId, costs: Rc<Costs>, kernel: Rc<RefCell<Kernel>>) -> Self {
        let (wake_order, detailed) = (kernel.borrow().wake_order, kernel.borrow().detailed);
        Self { thread, costs, wake_order, detailed, kernel }
    }

    pub fn now(&self) -> Nanos {
        self.kernel.borrow().now
    }

    pub fn core(&self) -> usize {
        self.kernel.borrow().threads[self.thread as usize].core
    }

    #[inline]
    pub fn emit(&self, event: Event) {
        self.kernel.borrow_mut().emit(event);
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
        Call { done: self.kernel.borrow_mut().compute(self.thread, time, 0, false) }
    }

    /// As `spend`, with jitter: for short calls whose races decide who goes first.
    pub fn spend_about(&self, time: Nanos) -> Call {
        let mut kernel = self.kernel.borrow_mut();
        let time = kernel.jitter.call(time);
        Call { done: kernel.compute(self.thread, time, 0, false) }
    }

    /// Does work that takes `time` on an otherwise idle machine.
    pub fn work(&self, time: Nanos) -> Call {
        Call { done: self.kernel.borrow_mut().compute(self.thread, 0, time, false) }
    }

    /// As `work`, but stops early if another thread calls `interrupt`. Resolves to the work left.
    #[inline(always)]
    pub fn work_until_interrupted(&self, time: Nanos) -> impl Future<Output = Nanos> {
        let mut call = Call { done: self.kernel.borrow_mut().compute(self.thread, 0, time, true) };
        let left = || std::mem::take(&mut self.kernel.borrow_mut().threads[self.thread as usize].cut_short);
        std::future::poll_fn(move |context| Pin::new(&mut call).poll(context).map(|()| left()))
    }

    /// Does rounds of `work` and `overhead` for as long as no other thread could notice, up to `most`.
    /// Returns how many.
    pub fn work_unobserved(&self, work: Nanos, overhead: Nanos, most: u64) -> u64 {
        self.kernel.borrow_mut().compute_rounds(overhead, work, most)
    }

    pub fn interrupt(&self, thread: ThreadId) {
        self.kernel.borrow_mut().interrupt(thread);
    }

    /// Ends the thread's sleep early, and any that it starts until it calls `clear_alert`.
    pub fn alert(&self, thread: ThreadId) {
        let mut kernel = self.kernel.borrow_mut();
        kernel.threads[thread as usize].alerted = true;
        kernel.wake_from_thread(self.thread, thread, false);
    }

    pub fn clear_alert(&self) {
        self.kernel.borrow_mut().threads[self.thread as usize].alerted = false;
    }

    /// How many other threads are on a core right now and pass `test`.
    pub fn others_running(&self, test: impl Fn(ThreadId) -> bool) -> u64 {
        let kernel = self.kernel.borrow();
        kernel
            .cores
            .iter()
            .filter_map(|core| core.running)
            .filter(|&other| other != self.thread && test(other))
            .count() as u64
    }

    pub(super) fn realtime_priority(&self) -> u8 {
        self.kernel.borrow().threads[self.thread as usize].priority.realtime
    }

    pub async fn sleep_until(&self, expiry: Nanos) {
        self.arm_timer(expiry).await;
        self.block(Some(expiry)).await;
    }

    /// Programming the timer chip is slow, and is needed only for the next timer to fire on this core.
    #[inline]
    pub(super) fn arm_timer(&self, expiry: Nanos) -> Call {
        let is_next = self.kernel.borrow().would_fire_next(self.thread, expiry);
        if is_next { self.spend_about(self.costs.timer_arm) } else { Call::DONE }
    }

    /// Lets any other thread that wants this core have it.
    pub fn yield_core(&self) -> Call {
        self.kernel.borrow_mut().offer_core(self.thread, self.costs.syscall);
        self.spend(self.costs.syscall)
    }

    pub(super) fn block(&self, until: Option<Nanos>) -> Call {
        let mut kernel = self.kernel.borrow_mut();
        let task = &kernel.threads[self.thread as usize];
        if task.alerted {
            return Call::DONE;
        }
        let slack = if task.priority.realtime > 0 || task.spec.remote { 0 } else { kernel.costs.timer_slack };
        let status = until
            .map_or(Status::Asleep, |earliest| Status::AsleepUntil { earliest, latest: earliest + slack });
        kernel.suspend(self.thread, status);
        Call { done: false }
    }

    /// Marks `thread` as picked, wakes it if it is asleep, and returns what that costs.
    #[inline]
    pub(super) fn pick(&self, thread: ThreadId, handing_over: bool) -> Nanos {
        let mut kernel = self.kernel.borrow_mut();
        kernel.threads[thread as usize].signalled = true;
        kernel.wake_from_thread(self.thread, thread, handing_over)
    }

    pub(super) fn signal(&self, thread: ThreadId, handing_over: bool) -> Call {
        self.spend(self.pick(thread, handing_over))
    }

    #[inline]
    pub(super) fn take_signal(&self) -> bool {
        std::mem::take(&mut self.kernel.borrow_mut().threads[self.thread as usize].signalled)
    }
}

/// Keeps a rare wait's code out of its caller, which then is small enough to be inlined.
#[inline(always)]
pub(super) fn seldom<F: Future>(mut wait: Pin<&mut F>) -> impl Future<Output = F::Output> {
    #[cold]
    #[inline(never)]
    fn poll<F: Future>(wait: Pin<&mut F>, context: &mut Context<'_>) -> Poll<F::Output> {
        wait.poll(context)
    }
    std::future::poll_fn(move |context| poll(wait.as_mut(), context))
}
