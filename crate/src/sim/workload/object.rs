//! Shared objects and their reference counts, with a GIL and under each way of doing without one.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;
use std::rc::Rc;

use super::lock::PyLock;
use super::object_set::ObjectSet;
use super::{Awaited, Thread};
use crate::analysis::{Fate, ObjectReport};
use crate::events::{Event, ThreadId};
use crate::order::least_first;
use crate::scenario::{Action, GilKind, Interpreter, Refcounts, limits};
use crate::sim::kernel::Call;
use crate::time::{MICROSECOND, Nanos, to_millis};

/// On a free-threaded build, touches go in batches of about this long.
const BATCH: Nanos = 20 * MICROSECOND;

pub struct Object {
    pub lock: PyLock,
    /// What the object says, and how many references there really are. The program itself has one.
    count: Cell<i64>,
    references: Cell<i64>,
    freed_at: Cell<Option<Nanos>>,
    last_writer: Cell<Option<ThreadId>>,
}

/// One interpreter's, in order of first use.
pub struct Objects {
    all: Vec<Object>,
    /// The number of each one's name, and its index.
    by_number: Vec<(usize, usize)>,
}

pub struct Touch {
    /// The numbers of their names.
    objects: Rc<[usize]>,
    set: OnceCell<Rc<ObjectSet>>,
    times: u64,
    each: Nanos,
    protection: Protection,
}

#[derive(Clone, Copy)]
enum Protection {
    Gil,
    FreeThreading,
    Instead(Refcounts),
}

impl Objects {
    pub fn new(names: &[&str], numbers: &[usize]) -> Self {
        let mut by_number: Vec<_> = numbers.iter().copied().zip(0..).collect();
        least_first(&mut by_number, |&(number, _)| number as u64);
        Self { all: names.iter().map(|name| Object::new(name)).collect(), by_number }
    }

    fn find(&self, number: usize) -> (usize, &Object) {
        let (_, index) = self.by_number[self.by_number.partition_point(|&(other, _)| other < number)];
        (index, &self.all[index])
    }
}

impl Deref for Objects {
    type Target = [Object];

    fn deref(&self) -> &[Object] {
        &self.all
    }
}

impl Object {
    fn new(name: &str) -> Self {
        let (count, references) = (Cell::new(1), Cell::new(1));
        Self {
            lock: PyLock::of_the_os(name),
            count,
            references,
            freed_at: Cell::new(None),
            last_writer: Cell::new(None),
        }
    }

    pub fn report(&self, process: &str) -> ObjectReport {
        let excess = self.count.get() - self.references.get();
        let fate = match (self.freed_at.get(), excess) {
            (Some(_), _) => Fate::Freed,
            (None, 0) => Fate::Intact,
            (None, 1..) => Fate::Leaked,
            (None, _) => Fate::Undercounted,
        };
        ObjectReport {
            name: self.lock.name.clone(),
            process: process.to_owned(),
            fate,
            refcount: self.count.get(),
            references: self.references.get(),
            freed_at_ms: self.freed_at.get().map(to_millis),
        }
    }

    /// What it costs this thread to get the object's memory from whoever wrote to it last.
    fn fetch(&self, thread: &Thread) -> Nanos {
        let me = thread.os.thread;
        if self.last_writer.replace(Some(me)).is_some_and(|last| last != me) {
            thread.os.costs.cache_transfer
        } else {
            0
        }
    }

    /// `Py_INCREF` or `Py_DECREF` as a processor does it: read, add, write.
    async fn add_unprotected(&self, thread: &Thread<'_>, change: i64) {
        let (os, read) = (thread.os, self.count.get());
        os.spend(instruction(thread) + self.fetch(thread)).await;
        if self.freed_at.get().is_some() {
            return;
        }
        self.references.update(|references| references + change);
        if self.count.replace(read + change) != read {
            os.emit(Event::UpdateLost { thread: os.thread });
        }
        if read + change == 0 {
            self.freed_at.set(Some(os.now()));
            os.emit(Event::FreedInUse { thread: os.thread });
        }
    }
}

fn instruction(thread: &Thread) -> Nanos {
    thread.os.costs.hundred_light_instructions.div_ceil(100)
}

impl Touch {
    pub fn new(objects: Rc<[usize]>, times: u64, each: Nanos, interpreter: &Interpreter) -> Self {
        let protection = match (interpreter.refcounts, interpreter.gil_kind()) {
            (Some(refcounts), _) => Protection::Instead(refcounts),
            (None, GilKind::None) => Protection::FreeThreading,
            (None, _) => Protection::Gil,
        };
        let each = (each as f64 * interpreter.pace()).round() as Nanos;
        Self { objects, set: OnceCell::new(), times, each, protection }
    }

    /// For a free-threaded build, which only asks who else is using an object, so this one need not exist.
    pub fn of_hot_object(interpreter: &Interpreter) -> Self {
        let touch = Self::new(Rc::new([usize::MAX]), 0, Action::DEFAULT_TOUCH.0, interpreter);
        Self { protection: Protection::FreeThreading, ..touch }
    }

    pub fn run(&self, thread: &Thread<'_>) -> impl Future<Output = ()> {
        self.repeat(thread, self.times)
    }

    /// As many touches as `work` stands for.
    pub fn run_for(&self, thread: &Thread<'_>, work: Nanos) -> impl Future<Output = ()> {
        self.repeat(thread, work.div_ceil(Action::DEFAULT_TOUCH.0))
    }

    async fn repeat(&self, thread: &Thread<'_>, mut left: u64) {
        while left > 0 {
            left -= match self.protection {
                // Threads switch only between instructions, and a count changes within one.
                Protection::Gil => {
                    let touches = left.min(limits::TIME / self.each).max(1);
                    thread.python(touches * self.each).await;
                    touches
                }
                Protection::FreeThreading => self.batch(thread, left).await,
                Protection::Instead(Refcounts::Unprotected) => self.unprotected(thread, left).await,
                Protection::Instead(Refcounts::Locked) => self.locked(thread, left).await,
            };
            thread.python(0).await;
        }
    }

    fn objects<'a>(&self, thread: &Thread<'a>) -> impl Iterator<Item = (usize, &'a Object)> {
        let objects = &thread.interpreter.objects;
        self.objects.iter().map(move |&number| objects.find(number))
    }

    /// Counts stay right, but an object's memory is in one core's cache at a time: each touch waits while
    /// it goes round the other cores that are using it.
    async fn batch(&self, thread: &Thread<'_>, left: u64) -> u64 {
        let (os, threads) = (thread.os, &thread.world.threads);
        let own = &threads[os.thread as usize];
        let set = self.set.get_or_init(|| Rc::new(ObjectSet::of(&self.objects)));
        own.touching.replace(Some(set.clone()));
        let rivals = os.sum_over_others_running(|other| {
            let other = threads.get(other as usize).filter(|other| other.interpreter == own.interpreter);
            other
                .map_or(0, |other| other.touching.borrow().as_ref().map_or(0, |other| set.shared_with(other)))
        });
        let touches = left.min(1 + BATCH / self.each);
        os.work(touches * self.each).await;
        os.spend((touches * rivals).saturating_mul(os.costs.cache_transfer).min(limits::TIME)).await;
        own.touching.take();
        touches
    }

    async fn unprotected(&self, thread: &Thread<'_>, left: u64) -> u64 {
        let counting = 2 * instruction(thread) * self.objects.len() as u64;
        let unobserved = thread.os.work_unobserved(self.each, counting, left - 1);
        for change in [1, -1] {
            work_about(thread, self.each / 2).await;
            for (_, object) in self.objects(thread) {
                object.add_unprotected(thread, change).await;
            }
        }
        unobserved + 1
    }

    async fn locked(&self, thread: &Thread<'_>, left: u64) -> u64 {
        let os = thread.os;
        let all_free = self.objects(thread).all(|(_, object)| object.lock.is_free());
        let locking = 2 * os.costs.atomic * self.objects.len() as u64;
        let unobserved = if all_free { os.work_unobserved(self.each, locking, left - 1) } else { 0 };
        for (index, object) in self.objects(thread) {
            object.lock.acquire(thread, Awaited::Object(index)).await;
            os.spend(os.costs.atomic + object.fetch(thread)).await;
        }
        work_about(thread, self.each).await;
        for (_, object) in self.objects(thread) {
            os.spend(os.costs.atomic).await;
            object.lock.release(os).await;
        }
        unobserved + 1
    }
}

/// Never quite the same twice, or two threads would stay in step for ever.
fn work_about(thread: &Thread, work: Nanos) -> Call {
    let factor = thread.stream.borrow_mut().around_one(thread.os.costs.jitter);
    thread.os.work(((work as f64 * factor).round() as Nanos).max(1))
}
