//! `threading.Lock`, in each of the three forms that CPython has given it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Awaited, Thread};
use crate::events::ThreadId;
use crate::scenario::{GilKind, LockKind, Python};
use crate::sim::kernel::{Os, Semaphore, WaitQueue};
use crate::time::{MILLISECOND, Nanos};

/// A `PyMutex` is handed directly to a thread that has been waiting for this long.
const FAIR_AFTER: Nanos = MILLISECOND;
/// How often a free-threaded build yields and tries again before it parks.
const FREE_THREADED_SPINS: u32 = 40;

pub struct PyLock {
    pub name: String,
    owner: Cell<Option<ThreadId>>,
    kind: LockKind,
    spins: u32,
    /// The OS lock underneath, up to 3.12.
    semaphore: Semaphore,
    /// A `PyMutex`'s parked threads, each with the time from which it is owed a hand-off.
    parked: RefCell<VecDeque<(ThreadId, Nanos)>>,
    parking_lot: WaitQueue,
}

impl PyLock {
    pub fn new(name: &str, python: Python) -> Self {
        Self {
            name: name.to_owned(),
            owner: Cell::new(None),
            kind: python.lock(),
            spins: if python.gil() == GilKind::None { FREE_THREADED_SPINS } else { 0 },
            semaphore: Semaphore::new(1),
            parked: RefCell::default(),
            parking_lot: WaitQueue::default(),
        }
    }

    /// The owner that stands in `waiter`'s way. None if the lock is free, or on its way to `waiter`.
    pub fn blocks(&self, waiter: ThreadId) -> Option<ThreadId> {
        let still_parked = || self.parked.borrow().iter().any(|&(parked, _)| parked == waiter);
        self.owner.get().filter(|&owner| owner != waiter || self.kind != LockKind::PyMutex || still_parked())
    }

    pub(super) async fn acquire(&self, thread: &Thread<'_>, awaited: Option<Awaited>) {
        let me = Some(thread.os.thread);
        match self.kind {
            LockKind::PyMutex => self.lock_py_mutex(thread, awaited).await,
            LockKind::TriesFirst if self.semaphore.try_wait() => self.owner.set(me),
            // The lock comes first and the GIL second, so the thread owns it all the while it waits for the GIL.
            _ => {
                let wait = async || {
                    thread.blocked_on(awaited, self.semaphore.wait(thread.os, || {})).await;
                    self.owner.set(me);
                };
                thread.without_gil(wait).await;
            }
        }
    }

    async fn lock_py_mutex(&self, thread: &Thread<'_>, awaited: Option<Awaited>) {
        let os = thread.os;
        let fair_from = os.now() + FAIR_AFTER;
        let mut spins = 0;
        while self.owner.get().is_some() {
            if spins < self.spins && self.parked.borrow().is_empty() {
                spins += 1;
                os.yield_core().await;
                continue;
            }
            let park = async || {
                if self.owner.get().is_none() {
                    return false;
                }
                self.parked.borrow_mut().push_back((os.thread, fair_from));
                thread.blocked_on(awaited, self.parking_lot.wait(os, None)).await;
                self.owner.get() == Some(os.thread)
            };
            let handed_over = thread.without_gil(park).await;
            if handed_over {
                return;
            }
        }
        self.owner.set(Some(os.thread));
    }

    pub async fn release(&self, os: &Os) {
        self.owner.set(None);
        if self.kind != LockKind::PyMutex {
            return self.semaphore.post(os).await;
        }
        let first = self.parked.borrow_mut().pop_front();
        if let Some((next, fair_from)) = first {
            self.owner.set((os.now() > fair_from).then_some(next));
            self.parking_lot.wake_one(os).await;
        }
    }
}
