//! Everything that the threads share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::flag::Flag;
use super::link::{Linked, link};
use super::lock::PyLock;
use super::object::Objects;
use super::object_set::ObjectSet;
use super::program::{Program, QueueId};
use super::queue::Queue;
use super::socket::Sockets;
use super::statement::Counter;
use crate::analysis::{CounterReport, Failure, ObjectReport, Pile};
use crate::events::{GilId, ThreadId};
use crate::scenario::{Python, Scenario};
use crate::sim::cast::Casting;
use crate::sim::gil::Gil;
use crate::time::Nanos;

/// What a thread is blocked on. Indices are into its own interpreter's lists, or the world's.
#[derive(Clone, Copy)]
pub enum Awaited {
    Timer,
    Lock(usize),
    Object(usize),
    /// A queue's own lock, which is never held for long.
    Internal,
    Item(QueueId),
    Room(QueueId),
    Event(usize),
    Group(usize),
    Request {
        pool: usize,
    },
}

pub struct World {
    pub(super) python: Python,
    pub(super) programs: Vec<Program>,
    pub(super) sockets: Sockets,
    /// The queues that cross from one interpreter to another.
    pub(super) pipes: Vec<Queue>,
    pub(super) interpreters: Vec<Interpreter>,
    pub(super) processes: Vec<Process>,
    /// For each group, one for each copy of its process.
    pub(super) crews: Vec<Vec<Crew>>,
    pub(super) threads: Vec<Whereabouts>,
    /// The first thread to end with an error, and what it did wrong.
    pub(super) failure: RefCell<Option<Failure>>,
}

/// One GIL, and the Python objects under it.
pub struct Interpreter {
    pub name: String,
    pub gil: Gil,
    pub locks: Vec<PyLock>,
    pub queues: Vec<Queue>,
    pub events: Vec<Flag>,
    pub objects: Objects,
    pub counter: Counter,
}

pub struct Process {
    pub main: ThreadId,
    /// CPU time that the first thread to run must spend before any can begin.
    pub startup: Cell<Nanos>,
    pub started: Flag,
    pub signals_to_come: Cell<usize>,
    pub signal_pending: Cell<bool>,
}

/// A group's threads in one copy of a process, as `join` sees them.
pub struct Crew {
    pub unfinished: Cell<u32>,
    pub finished: Flag,
}

pub struct Whereabouts {
    pub interpreter: usize,
    pub awaited: Cell<Option<Awaited>>,
    /// The objects that it is working on, on a free-threaded build.
    pub touching: RefCell<Option<Rc<ObjectSet>>>,
}

impl World {
    pub fn new(scenario: &Scenario, casting: &Casting) -> Self {
        let python = scenario.interpreter.python;
        let Linked { programs, scopes, scope_of_group, pipes, pools } = link(scenario);
        let queue = |name: &str, crosses| Queue::new(name, scenario, crosses);
        let interpreters = casting.interpreters.iter().enumerate().map(|(id, interpreter)| {
            let scope = &scopes[scope_of_group[interpreter.group]];
            let inherits = |name: &str| scenario.locks.get(name).is_some_and(|options| options.inherit);
            Interpreter {
                name: interpreter.name.clone(),
                gil: Gil::new(id as GilId, scenario),
                locks: scope.locks.iter().map(|name| PyLock::new(name, python, inherits(name))).collect(),
                queues: scope.queues.iter().map(|name| queue(name, false)).collect(),
                events: scope.events.iter().map(|name| Flag::new(name, false)).collect(),
                objects: Objects::new(&scope.objects, &scope.object_numbers),
                counter: Counter::default(),
            }
        });
        let processes = casting.processes.iter().map(|process| {
            let startup = scenario.process(&process.name).startup().0;
            Process {
                main: process.main,
                startup: Cell::new(startup),
                started: Flag::new(&process.name, startup == 0),
                signals_to_come: Cell::new(scenario.signals_for(&process.name).count()),
                signal_pending: Cell::new(false),
            }
        });
        let crews = scenario.threads.iter().map(|group| {
            let crew =
                |_| Crew { unfinished: Cell::new(group.count), finished: Flag::new(&group.name, false) };
            (0..if group.count == 0 { 0 } else { scenario.process(&group.process).copies() })
                .map(crew)
                .collect()
        });
        let threads = casting.python_threads().map(|part| Whereabouts {
            interpreter: part.interpreter,
            awaited: Cell::new(None),
            touching: RefCell::default(),
        });
        Self {
            python,
            programs,
            sockets: Sockets::new(&scenario.clients, &pools),
            pipes: pipes.iter().map(|name| queue(name, true)).collect(),
            interpreters: interpreters.collect(),
            processes: processes.collect(),
            crews: crews.collect(),
            threads: threads.collect(),
            failure: RefCell::default(),
        }
    }

    /// Whether a client or a signal will yet wake one of the threads.
    pub fn expects_news(&self) -> bool {
        let signal_will_wake =
            |process: &Process| process.signals_to_come.get() > 0 && self.wakes_for_signals(process.main);
        self.sockets.will_wake_receiver() || self.processes.iter().any(signal_will_wake)
    }

    pub fn failure(&self) -> Option<Failure> {
        self.failure.borrow().clone()
    }

    pub fn piles(&self) -> Vec<Pile> {
        let own = self.interpreters.iter().flat_map(|interpreter| &interpreter.queues);
        own.chain(&self.pipes).filter_map(Queue::pile).collect()
    }

    pub fn counters(&self) -> Vec<CounterReport> {
        self.interpreters
            .iter()
            .filter_map(|interpreter| interpreter.counter.report(&interpreter.name))
            .collect()
    }

    pub fn objects(&self) -> Vec<ObjectReport> {
        let reports = self.interpreters.iter().flat_map(|interpreter| {
            interpreter.objects.iter().map(|object| object.report(&interpreter.name))
        });
        reports.collect()
    }

    pub(super) fn interpreter_of(&self, thread: ThreadId) -> &Interpreter {
        &self.interpreters[self.threads[thread as usize].interpreter]
    }

    pub(super) fn queue<'a>(&'a self, interpreter: &'a Interpreter, id: QueueId) -> &'a Queue {
        match id {
            QueueId::Own(index) => &interpreter.queues[index],
            QueueId::Pipe(index) => &self.pipes[index],
        }
    }

    /// Whether the thread is in a wait that a signal ends.
    pub(super) fn wakes_for_signals(&self, thread: ThreadId) -> bool {
        match self.threads[thread as usize].awaited.get() {
            None | Some(Awaited::Object(_)) => false,
            Some(Awaited::Timer | Awaited::Request { .. }) => true,
            Some(Awaited::Item(QueueId::Pipe(_)) | Awaited::Room(QueueId::Pipe(_))) => true,
            Some(_) => self.python.has_interruptible_locks(),
        }
    }
}
