//! The GIL up to Python 3.1. The holder counts ticks, and at each check releases the lock and at once
//! tries to take it back.

use std::cell::Cell;

use super::Design;
use crate::events::{Event, GilId, ThreadId};
use crate::scenario::{OldLock, Scenario};
use crate::sim::kernel::{Condvar, Mutex, Os, Semaphore};
use crate::time::Nanos;

pub struct OldGil {
    id: GilId,
    lock: Lock,
    holder: Cell<Option<ThreadId>>,
    /// Threads that found the lock taken and do not have it yet.
    contenders: Cell<u32>,
    /// Python time from one check to the next.
    period: Nanos,
    /// The process's one tick countdown, as Python time. The next holder inherits what is left.
    until_check: Cell<Nanos>,
}

enum Lock {
    Semaphore(Semaphore),
    Flag { locked: Cell<bool>, mutex: Mutex, freed: Condvar },
}

impl Design for OldGil {
    fn new(id: GilId, scenario: &Scenario) -> Self {
        let machine = &scenario.machine;
        let lock = match machine.old_lock.unwrap_or(machine.profile.old_lock()) {
            OldLock::Semaphore => Lock::Semaphore(Semaphore::new(1)),
            OldLock::Condvar => {
                Lock::Flag { locked: Cell::new(false), mutex: Mutex::default(), freed: Condvar::default() }
            }
        };
        // The check comes when the countdown goes below zero, so one tick after the interval.
        let ticks = u64::from(scenario.interpreter.check_interval) + 1;
        let period = ticks * machine.resolved_costs().hundred_ticks / 100;
        Self {
            id,
            lock,
            holder: Cell::new(None),
            contenders: Cell::new(0),
            period,
            until_check: Cell::new(period),
        }
    }

    async fn take(&self, os: &Os) {
        if !self.lock.try_acquire() {
            os.emit(Event::GilWanted { thread: os.thread });
            self.contenders.update(|count| count + 1);
            if let Some(holder) = self.holder.get() {
                os.interrupt(holder);
            }
            self.lock.acquire(os).await;
            self.contenders.update(|count| count - 1);
        }
        self.holder.set(Some(os.thread));
        os.emit(Event::GilTaken { thread: os.thread, gil: self.id });
    }

    async fn release(&self, os: &Os) {
        self.holder.set(None);
        os.emit(Event::GilDropped { thread: os.thread, gil: self.id });
        self.lock.release(os).await;
    }

    async fn run_python(&self, os: &Os, mut work: Nanos) {
        while work > 0 {
            if self.contenders.get() == 0 {
                // Checks change nothing until a contender turns up and interrupts.
                let left = os.work_until_interrupted(work).await;
                self.count_down(work - left);
                work = left;
                continue;
            }
            if let Some(check) = self.lock.cost_of_waking_nobody(os) {
                work -= self.period * os.work_unobserved(self.period, check, work / self.period);
            }
            let stretch = work.min(self.until_check.get());
            os.work(stretch).await;
            work -= stretch;
            if self.count_down(stretch) {
                self.release(os).await;
                self.take(os).await;
            }
        }
    }
}

impl OldGil {
    /// True if that reached a check.
    fn count_down(&self, work: Nanos) -> bool {
        let until_check = self.until_check.get();
        self.until_check.set(match work.checked_sub(until_check) {
            None => until_check - work,
            Some(0) => self.period,
            Some(beyond) => self.period - beyond % self.period,
        });
        work >= until_check
    }
}

impl Lock {
    fn try_acquire(&self) -> bool {
        match self {
            Self::Semaphore(semaphore) => semaphore.try_wait(),
            Self::Flag { locked, mutex, .. } => !mutex.is_locked() && !locked.replace(true),
        }
    }

    async fn acquire(&self, os: &Os) {
        let futile = || os.emit(Event::FutileWake { thread: os.thread });
        match self {
            Self::Semaphore(semaphore) => semaphore.wait(os, futile).await,
            Self::Flag { locked, mutex, freed } => {
                mutex.lock(os).await;
                while locked.replace(true) {
                    freed.wait(os, mutex, None).await;
                    if locked.get() {
                        futile();
                    }
                }
                mutex.unlock(os).await;
            }
        }
    }

    async fn release(&self, os: &Os) {
        match self {
            Self::Semaphore(semaphore) => semaphore.post(os).await,
            Self::Flag { locked, mutex, freed } => {
                mutex.lock(os).await;
                locked.set(false);
                mutex.unlock(os).await;
                freed.signal(os).await;
                os.spend(os.costs.atomic).await;
            }
        }
    }

    /// What a release costs when every contender has been woken already. `None` if one is asleep.
    fn cost_of_waking_nobody(&self, os: &Os) -> Option<Nanos> {
        match self {
            Self::Semaphore(semaphore) => (!semaphore.has_sleepers()).then_some(os.costs.syscall),
            Self::Flag { mutex, freed, .. } => {
                (!freed.has_waiters() && !mutex.is_locked()).then_some(os.costs.atomic)
            }
        }
    }
}
