//! `threading.Lock`, in each of the three forms that CPython has given it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Awaited, Thread};
use crate::events::{Detail, Event, ThreadId};
use crate::scenario::{GilKind, LockKind, Python};
use crate::sim::kernel::{Inheritance, Os, Semaphore, WaitQueue};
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
    /// A `PyMutex`'s parked threads, each with the time from which it is owed a hand-off, and its futex.
    parked: RefCell<VecDeque<(ThreadId, Nanos, Rc<WaitQueue>)>>,
    inheritance: Option<Inheritance>,
}

impl PyLock {
    /// Only the OS can lend priority, so a lock that `inherits` is always one of its own.
    pub fn new(name: &str, python: Python, inherits: bool) -> Self {
        let kind =
            if inherits && python.lock() == LockKind::PyMutex { LockKind::TriesFirst } else { python.lock() };
        let spins = if python.gil() == GilKind::None { FREE_THREADED_SPINS } else { 0 };
        Self { kind, spins, inheritance: inherits.then(Inheritance::default), ..Self::of_the_os(name) }
    }

    pub fn of_the_os(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            owner: Cell::new(None),
            kind: LockKind::TriesFirst,
            spins: 0,
            semaphore: Semaphore::new(1),
            parked: RefCell::default(),
            inheritance: None,
        }
    }

    pub fn is_free(&self) -> bool {
        self.owner.get().is_none()
    }

    pub fn is_owned_by(&self, thread: ThreadId) -> bool {
        self.owner.get() == Some(thread)
    }

    /// The owner that stands in `waiter`'s way. None if the lock is free, or on its way to `waiter`.
    pub fn blocks(&self, waiter: ThreadId) -> Option<ThreadId> {
        let still_parked = || self.parked.borrow().iter().any(|&(parked, ..)| parked == waiter);
        self.owner.get().filter(|&owner| owner != waiter || self.kind != LockKind::PyMutex || still_parked())
    }

    pub(super) async fn acquire(&self, thread: &Thread<'_>, awaited: Awaited) {
        let os = thread.os;
        let become_owner = || {
            self.set_owner(os, os.thread);
            self.inheritance.iter().for_each(|inheritance| inheritance.acquired(os));
        };
        os.tell(|| Detail::WantsLock(self.identity()));
        match self.kind {
            LockKind::PyMutex => self.lock_py_mutex(thread, awaited).await,
            LockKind::TriesFirst if self.semaphore.try_wait() => become_owner(),
            // The lock comes first and the GIL second, so the thread owns it all the while it waits for the GIL.
            _ => {
                let wait = async || {
                    self.inheritance.iter().for_each(|inheritance| inheritance.wait_begins(os));
                    self.tell_busy(os);
                    thread.blocked_on(awaited, async || self.semaphore.wait(os, || {}).await).await;
                    become_owner();
                };
                thread.without_gil(wait).await;
            }
        }
    }

    async fn lock_py_mutex(&self, thread: &Thread<'_>, awaited: Awaited) {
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
                let futex = Rc::new(WaitQueue::default());
                self.parked.borrow_mut().push_back((os.thread, fair_from, futex.clone()));
                self.tell_busy(os);
                thread.blocked_on(awaited, async || futex.wait(os, None).await).await;
                self.owner.get() == Some(os.thread)
            };
            let handed_over = thread.without_gil(park).await;
            if handed_over {
                return;
            }
        }
        self.set_owner(os, os.thread);
    }

    fn tell_busy(&self, os: &Os) {
        if let Some(owner) = self.owner.get() {
            os.emit(Event::LockBusy { thread: os.thread, owner });
        }
    }

    fn set_owner(&self, os: &Os, owner: ThreadId) {
        self.owner.set(Some(owner));
        os.tell_of(owner, || Detail::OwnsLock(self.identity()));
    }

    fn identity(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub async fn release(&self, os: &Os) {
        self.owner.set(None);
        os.tell(|| Detail::ReleasedLock(self.identity()));
        if self.kind != LockKind::PyMutex {
            self.semaphore.post(os).await;
            return self.inheritance.iter().for_each(|inheritance| inheritance.released(os));
        }
        let first = self.parked.borrow_mut().pop_front();
        if let Some((next, fair_from, futex)) = first {
            if os.now() > fair_from {
                self.set_owner(os, next);
            }
            futex.wake_one(os).await;
        }
    }
}
