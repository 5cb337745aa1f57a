//! The GIL from Python 3.2 on. A waiter that times out asks the holder to drop it, and the holder
//! then waits until somebody else has taken it.

use std::cell::Cell;

use super::Design;
use crate::events::{Event, GilId, ThreadId};
use crate::scenario::Scenario;
use crate::sim::kernel::{Condvar, Mutex, Os, Woke};
use crate::time::{MICROSECOND, Nanos};

#[derive(Default)]
pub struct NewGil {
    id: GilId,
    interval: Nanos,
    locked: Cell<bool>,
    last_holder: Cell<Option<ThreadId>>,
    switch_number: Cell<u64>,
    drop_request: Cell<bool>,
    mutex: Mutex,
    freed: Condvar,
    switch_mutex: Mutex,
    switched: Condvar,
}

impl Design for NewGil {
    fn new(id: GilId, scenario: &Scenario) -> Self {
        // CPython keeps the interval in whole microseconds.
        let interval = scenario.interpreter.switch_interval.0 / MICROSECOND * MICROSECOND;
        Self { id, interval, ..Self::default() }
    }

    async fn take(&self, os: &Os) {
        let thread = os.thread;
        if self.locked.get() || self.mutex.is_locked() {
            os.emit(Event::GilWanted { thread });
        }
        self.mutex.lock(os).await;
        while self.locked.get() {
            let switch_number = self.switch_number.get();
            match self.freed.wait(os, &self.mutex, Some(os.now() + self.interval)).await {
                Woke::TimedOut => {
                    os.emit(Event::GilTimedOut { thread });
                    if self.locked.get() && self.switch_number.get() == switch_number {
                        self.request_drop(os);
                    }
                }
                Woke::Signalled if self.locked.get() => os.emit(Event::FutileWake { thread }),
                Woke::Signalled => {}
            }
        }
        self.switch_mutex.lock(os).await;
        self.locked.set(true);
        os.emit(Event::GilTaken { thread, gil: self.id });
        if self.last_holder.replace(Some(thread)) != Some(thread) {
            self.switch_number.update(|number| number + 1);
        }
        self.switched.signal(os).await;
        self.switch_mutex.unlock(os).await;
        self.drop_request.set(false);
        self.mutex.unlock(os).await;
    }

    async fn release(&self, os: &Os) {
        let thread = os.thread;
        self.leave(os).await;
        if !self.drop_request.get() {
            return;
        }
        // Forced switching: without it, this thread would usually win the GIL straight back.
        os.emit(Event::GilWanted { thread });
        self.switch_mutex.lock(os).await;
        if self.last_holder.get() == Some(thread) {
            self.drop_request.set(false);
            self.switched.wait(os, &self.switch_mutex, None).await;
        }
        self.switch_mutex.unlock(os).await;
        os.emit(Event::SwitchAcknowledged { thread });
    }

    async fn leave(&self, os: &Os) {
        self.mutex.lock(os).await;
        self.locked.set(false);
        os.emit(Event::GilDropped { thread: os.thread, gil: self.id });
        self.freed.signal(os).await;
        self.mutex.unlock(os).await;
    }

    async fn run_python(&self, os: &Os, mut work: Nanos) {
        loop {
            if self.drop_request.get() {
                self.release(os).await;
                self.take(os).await;
            }
            if work == 0 {
                return;
            }
            work = os.work_until_interrupted(work).await;
        }
    }
}

impl NewGil {
    fn request_drop(&self, os: &Os) {
        os.emit(Event::DropRequested { thread: os.thread });
        self.drop_request.set(true);
        if let Some(holder) = self.last_holder.get() {
            os.interrupt(holder);
        }
    }
}
