//! The GIL from Python 3.2 on. A waiter that times out asks the holder to drop it, and the holder
//! then waits until somebody else has taken it.

use std::cell::Cell;

use super::{Design, Reason};
use crate::events::{Detail, Event, GilId, Pseudocode, Stage, ThreadId};
use crate::scenario::Scenario;
use crate::sim::kernel::{Condvar, Mutex, Os, Woke};
use crate::time::{MICROSECOND, Nanos};

#[derive(Default)]
pub struct NewGil {
    id: GilId,
    interval: Nanos,
    pub(super) locked: Cell<bool>,
    pub(super) last_holder: Cell<Option<ThreadId>>,
    switch_number: Cell<u64>,
    drop_request: Cell<bool>,
    mutex: Mutex,
    pub(super) freed: Condvar,
    switch_mutex: Mutex,
    switched: Condvar,
    /// Who first asked for the coming switch. CPython does not know: it is kept only to report on.
    asked_by: Cell<Option<ThreadId>>,
}

impl Design for NewGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call that keeps the GIL", &[Stage::Evaluating, Stage::Calling]),
        ("  if drop_request: drop(); take()", &[Stage::Yielding]),
        ("  for I/O or any wait: drop(); the call; take()", &[Stage::Outside]),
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

    fn new(id: GilId, scenario: &Scenario) -> Self {
        // CPython keeps the interval in whole microseconds.
        let interval = scenario.interpreter.switch_interval.0 / MICROSECOND * MICROSECOND;
        Self { id, interval, ..Self::default() }
    }

    fn take(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            self.approach(os).await;
            while self.locked.get() {
                self.wait_one_interval(os, &self.freed).await;
            }
            self.claim(os).await;
        }
    }

    fn release(&self, os: &Os, reason: Reason) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            self.unlock(os, || &self.freed).await;
            self.await_successor(os, reason).await;
        }
    }

    fn must_yield(&self, _: &Os) -> bool {
        self.drop_request.get()
    }
}

impl NewGil {
    #[inline(always)]
    pub(super) fn approach(&self, os: &Os) -> impl Future<Output = ()> {
        if self.locked.get() || self.mutex.is_locked() {
            os.emit(Event::GilWanted { thread: os.thread });
        }
        self.mutex.lock(os)
    }

    pub(super) fn wait_one_interval(&self, os: &Os, freed: &Condvar) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            let switch_number = self.switch_number.get();
            let timeout = os.now() + self.interval;
            os.tell(|| Detail::SleepsForGilUntil(timeout));
            match freed.wait(os, &self.mutex, Some(timeout)).await {
                Woke::TimedOut => {
                    os.emit(Event::GilTimedOut { thread: os.thread });
                    if self.locked.get() && self.switch_number.get() == switch_number {
                        self.request_drop(os);
                    }
                }
                Woke::Signalled if self.locked.get() => os.emit(Event::FutileWake { thread: os.thread }),
                Woke::Signalled => {}
            }
        }
    }

    pub(super) fn request_drop(&self, os: &Os) {
        os.emit(Event::DropRequested { thread: os.thread });
        self.asked_by.update(|earlier| earlier.or(Some(os.thread)));
        self.drop_request.set(true);
        if let Some(holder) = self.last_holder.get() {
            os.interrupt(holder);
        }
    }

    #[inline]
    fn clear_request(&self, os: &Os) {
        if self.drop_request.take() {
            os.tell(|| Detail::RequestCleared);
        }
    }

    pub(super) fn claim(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            let thread = os.thread;
            self.switch_mutex.lock(os).await;
            self.locked.set(true);
            os.emit(Event::GilTaken { thread, gil: self.id });
            if let Some(asker) = self.asked_by.take().filter(|&asker| asker != thread) {
                os.emit(Event::HandOffLost { thread: asker });
            }
            if self.last_holder.replace(Some(thread)) != Some(thread) {
                self.switch_number.update(|number| number + 1);
            }
            self.switched.signal(os).await;
            self.switch_mutex.unlock(os).await;
            self.clear_request(os);
            self.mutex.unlock(os).await;
        }
    }

    /// Frees the GIL and wakes one of `waiters`. No successor is chosen.
    pub(super) fn unlock<'a>(
        &self,
        os: &Os,
        waiters: impl FnOnce() -> &'a Condvar,
    ) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            self.mutex.lock(os).await;
            self.locked.set(false);
            os.emit(Event::GilDropped { thread: os.thread, gil: self.id });
            waiters().signal(os).await;
            self.mutex.unlock(os).await;
        }
    }

    /// Forced switching: without it, this thread would usually win the GIL straight back.
    pub(super) fn await_successor(&self, os: &Os, reason: Reason) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            let thread = os.thread;
            if !self.drop_request.get() || reason == Reason::Exit {
                return;
            }
            os.emit(Event::GilWanted { thread });
            os.tell(|| Detail::AwaitsSuccessor);
            self.switch_mutex.lock(os).await;
            if self.last_holder.get() == Some(thread) {
                self.clear_request(os);
                self.switched.wait(os, &self.switch_mutex, None).await;
            }
            self.switch_mutex.unlock(os).await;
            os.emit(Event::SwitchAcknowledged { thread });
        }
    }
}
