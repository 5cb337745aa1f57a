//! The GIL up to Python 3.1. The holder counts ticks, and at each check releases the lock and at once
//! tries to take it back.

use std::cell::Cell;

use super::{Design, Reason};
use crate::events::{Detail, Event, GilId, Pseudocode, Stage, ThreadId};
use crate::scenario::{OldLock, Scenario};
use crate::sim::kernel::{Condvar, Mutex, Os, Semaphore};
use crate::time::Nanos;

pub struct OldGil {
    id: GilId,
    lock: Lock,
    holder: Cell<Option<ThreadId>>,
    last_core: Cell<Option<usize>>,
    /// Threads that found the lock taken and do not have it yet.
    contenders: Cell<u32>,
    /// Python time from one check to the next.
    period: Cell<Nanos>,
    /// The process's one tick countdown, as Python time. The next holder inherits what is left.
    until_check: Cell<Nanos>,
    check_due: Cell<bool>,
    /// What each check costs beyond the Python time. Only a pending signal makes them frequent enough to count.
    check_cost: Cell<Nanos>,
}

#[allow(clippy::large_enum_variant, reason = "there is one to a process, and a box would slow every use")]
enum Lock {
    Semaphore(Semaphore),
    Flag { locked: Cell<bool>, mutex: Mutex, freed: Condvar },
}

impl Design for OldGil {
    const PSEUDOCODE: Pseudocode = &[
        ("run:", &[]),
        ("  bytecode, or a C call; each tick: ticks -= 1", &[Stage::Evaluating, Stage::Calling]),
        ("  if ticks < 0: ticks = interval; drop(); take()", &[Stage::Yielding]),
        ("  for I/O or any wait: drop(); the call; take()", &[Stage::Outside]),
        ("take():", &[]),
        ("  while locked:", &[Stage::Approaching, Stage::WokenInVain]),
        ("    sleep until woken", &[Stage::Sleeping]),
        ("  locked = true", &[Stage::Claiming]),
        ("drop():", &[]),
        ("  locked = false; wake one waiter", &[Stage::Dropping]),
    ];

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
            last_core: Cell::new(None),
            contenders: Cell::new(0),
            period: Cell::new(period),
            until_check: Cell::new(period),
            check_due: Cell::new(false),
            check_cost: Cell::new(0),
        }
    }

    fn take(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            if !self.lock.try_acquire() {
                os.emit(Event::GilWanted { thread: os.thread });
                self.contenders.update(|count| count + 1);
                if let Some(holder) = self.holder.get() {
                    os.interrupt(holder);
                }
                os.tell(|| Detail::SleepsForGil);
                self.lock.acquire(os).await;
                self.contenders.update(|count| count - 1);
            }
            self.holder.set(Some(os.thread));
            os.emit(Event::GilTaken { thread: os.thread, gil: self.id });
            // Small, but this GIL can change cores every microsecond.
            if self.last_core.replace(Some(os.core())).is_some_and(|last| last != os.core()) {
                os.spend_about(os.costs.interpreter_transfer).await;
            }
        }
    }

    fn release(&self, os: &Os, _: Reason) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            self.check_due.set(false);
            self.holder.set(None);
            os.emit(Event::GilDropped { thread: os.thread, gil: self.id });
            self.lock.release(os).await;
        }
    }

    fn must_yield(&self, _: &Os) -> bool {
        self.check_due.get()
    }

    fn run(&self, os: &Os, mut work: Nanos) -> impl Future<Output = Nanos> {
        #[inline(always)]
        async move {
            let (period, check_cost) = (self.period.get(), self.check_cost.get());
            if self.contenders.get() == 0 {
                // Checks change nothing until a contender turns up and interrupts.
                let left = os.work_until_interrupted(work + work / period * check_cost).await;
                let left = left - left / (period + check_cost) * check_cost;
                let left = left.min(work);
                self.count_down(os, work - left);
                return left;
            }
            if let Some(release) = self.lock.cost_of_waking_nobody(os) {
                work -= period * os.work_unobserved(period, release + check_cost, work / period);
            }
            let stretch = work.min(self.until_check.get());
            os.work(stretch + check_cost).await;
            self.check_due.set(self.count_down(os, stretch));
            work - stretch
        }
    }

    /// The countdown is zeroed again at every check until the main thread has run the handler.
    fn signal_arrived(&self, os: &Os) {
        let tick = (os.costs.hundred_ticks + 50) / 100;
        self.period.set(tick);
        self.until_check.set(tick);
        self.check_cost.set(os.costs.idle_check);
        if let Some(holder) = self.holder.get() {
            os.interrupt(holder);
        }
    }
}

impl OldGil {
    /// True if that reached a check.
    fn count_down(&self, os: &Os, work: Nanos) -> bool {
        let (period, until_check) = (self.period.get(), self.until_check.get());
        self.until_check.set(match work.checked_sub(until_check) {
            None => until_check - work,
            Some(0) => period,
            Some(beyond) => period - beyond % period,
        });
        os.tell(|| {
            Detail::TicksLeft(
                (self.until_check.get() * 100).div_ceil(os.costs.hundred_ticks).saturating_sub(1) as u32,
            )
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

    fn acquire(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            let futile = || {
                os.emit(Event::FutileWake { thread: os.thread });
                os.tell(|| Detail::SleepsForGil);
            };
            match self {
                Self::Semaphore(semaphore) => _ = semaphore.wait(os, futile).await,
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
    }

    fn release(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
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
    }

    /// What a release costs when every contender has been woken already. `None` if one is asleep.
    fn cost_of_waking_nobody(&self, os: &Os) -> Option<Nanos> {
        match self {
            Self::Semaphore(semaphore) => (!semaphore.has_sleepers()).then_some(os.costs.syscall),
            Self::Flag { mutex, freed, .. } => freed
                .cost_of_waking_nobody(os)
                .filter(|_| !mutex.is_locked())
                .map(|signal| signal + os.costs.atomic),
        }
    }
}
