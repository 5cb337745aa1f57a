//! Queues: `queue.Queue` within an interpreter, and a pipe of pickled items between two.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::lock::PyLock;
use super::program::QueueId;
use super::socket::Request;
use super::{Awaited, Thread};
use crate::analysis::Pile;
use crate::events::ThreadId;
use crate::scenario::Scenario;
use crate::sim::kernel::WaitQueue;
use crate::time::Nanos;

pub struct Queue {
    pub name: String,
    /// A `queue.Queue`'s own lock. A pipe has none.
    mutex: Option<PyLock>,
    capacity: u64,
    pickle: Nanos,
    getters: WaitQueue,
    putters: WaitQueue,
    /// Plain items are only counted, so that a runaway producer uses no memory.
    puts: Cell<u64>,
    gets: Cell<u64>,
    last_put: Cell<(ThreadId, Nanos)>,
    /// The requests that travel with items, each with its item's number.
    requests: RefCell<VecDeque<(u64, Request)>>,
}

/// What tells a `put` from a `get`.
struct Direction<'a> {
    awaited: Awaited,
    must_wait: fn(&Queue) -> bool,
    own_side: &'a WaitQueue,
    other_side: &'a WaitQueue,
}

impl Queue {
    pub fn new(name: &str, scenario: &Scenario, is_pipe: bool) -> Self {
        let options = scenario.queues.get(name).copied().unwrap_or_default();
        Self {
            name: name.to_owned(),
            mutex: (!is_pipe).then(|| PyLock::new(name, scenario.interpreter.python, false)),
            capacity: options.capacity.map_or(u64::MAX, u64::from),
            pickle: options.pickle.map_or(scenario.machine.resolved_costs().pickle, |time| time.0),
            getters: WaitQueue::default(),
            putters: WaitQueue::default(),
            puts: Cell::new(0),
            gets: Cell::new(0),
            last_put: Cell::default(),
            requests: RefCell::default(),
        }
    }

    pub async fn put(&self, thread: &Thread<'_>, id: QueueId, request: Option<Request>) {
        if self.mutex.is_none() {
            thread.held_call(async || thread.os.work(self.pickle).await).await;
        }
        let direction = Direction {
            awaited: Awaited::Room(id),
            must_wait: Self::is_full,
            own_side: &self.putters,
            other_side: &self.getters,
        };
        let push = || {
            self.last_put.set((thread.os.thread, thread.os.now()));
            self.push(request);
            None
        };
        self.transfer(thread, direction, &push).await;
    }

    pub async fn get(&self, thread: &Thread<'_>, id: QueueId) -> Option<Request> {
        let direction = Direction {
            awaited: Awaited::Item(id),
            must_wait: Self::is_empty,
            own_side: &self.getters,
            other_side: &self.putters,
        };
        let request = self.transfer(thread, direction, &|| self.pop()).await;
        if self.mutex.is_none() {
            thread.held_call(async || thread.os.work(self.pickle).await).await;
        }
        request
    }

    /// Waits until the item can move, moves it, and wakes one thread on the other side.
    async fn transfer(
        &self,
        thread: &Thread<'_>,
        direction: Direction<'_>,
        move_item: &dyn Fn() -> Option<Request>,
    ) -> Option<Request> {
        let (os, Direction { awaited, must_wait, own_side, other_side }) = (thread.os, direction);
        let wait_once = async || {
            if must_wait(self) {
                thread.blocked_on(awaited, async || own_side.wait(os, None).await).await;
            }
        };
        let Some(mutex) = &self.mutex else {
            let through_pipe = async || {
                while must_wait(self) {
                    wait_once().await;
                }
                let request = move_item();
                os.spend(os.costs.socket_call).await;
                other_side.hand_over(os).await;
                request
            };
            return thread.without_gil(through_pipe).await;
        };
        loop {
            mutex.acquire(thread, Awaited::Internal).await;
            thread.python(os.costs.queue_call).await;
            let moved = (!must_wait(self)).then(move_item);
            if moved.is_some() && !other_side.is_empty() {
                other_side.wake_one(os).await;
            }
            mutex.release(os).await;
            match moved {
                Some(request) => return request,
                None => thread.without_gil(&wait_once).await,
            }
        }
    }

    pub fn pile(&self) -> Option<Pile> {
        let ((producer, last_put), puts, gets) = (self.last_put.get(), self.puts.get(), self.gets.get());
        let pile = || Pile { queue: self.name.clone(), puts, gets, producer: producer.into(), last_put };
        (self.capacity == u64::MAX && puts > gets).then(pile)
    }

    fn is_full(&self) -> bool {
        self.puts.get() - self.gets.get() >= self.capacity
    }

    fn is_empty(&self) -> bool {
        self.gets == self.puts
    }

    fn push(&self, request: Option<Request>) {
        let number = self.puts.replace(self.puts.get() + 1);
        self.requests.borrow_mut().extend(request.map(|request| (number, request)));
    }

    fn pop(&self) -> Option<Request> {
        let number = self.gets.replace(self.gets.get() + 1);
        let mut requests = self.requests.borrow_mut();
        let carries_request = requests.front().is_some_and(|&(item, _)| item == number);
        carries_request.then(|| requests.pop_front())?.map(|(_, request)| request)
    }
}
