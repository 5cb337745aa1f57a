//! Queues: `queue.Queue` within a process, and a pipe between processes.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::lock::PyLock;
use super::{Awaited, Request, Thread};
use crate::scenario::Python;
use crate::sim::kernel::WaitQueue;

pub struct Queue {
    pub name: String,
    /// A `queue.Queue`'s own lock. A pipe has none.
    mutex: Option<PyLock>,
    getters: WaitQueue,
    /// Plain items are only counted, so that a runaway producer uses no memory.
    puts: Cell<u64>,
    gets: Cell<u64>,
    /// The requests that travel with items, each with its item's number.
    requests: RefCell<VecDeque<(u64, Request)>>,
}

impl Queue {
    pub fn new(name: &str, python: Python, crosses_processes: bool) -> Self {
        Self {
            name: name.to_owned(),
            mutex: (!crosses_processes).then(|| PyLock::new(name, python)),
            getters: WaitQueue::default(),
            puts: Cell::new(0),
            gets: Cell::new(0),
            requests: RefCell::default(),
        }
    }

    pub async fn put(&self, thread: &Thread<'_>, request: Option<Request>) {
        let os = thread.os;
        let Some(mutex) = &self.mutex else {
            let write = async || {
                os.spend(os.costs.socket_call).await;
                self.push(request);
                self.getters.hand_over(os).await;
            };
            return thread.without_gil(write).await;
        };
        mutex.acquire(thread, None).await;
        thread.gil.run_python(os, os.costs.queue_call).await;
        self.push(request);
        if !self.getters.is_empty() {
            self.getters.wake_one(os).await;
        }
        mutex.release(os).await;
    }

    pub(super) async fn get(&self, thread: &Thread<'_>, awaited: Awaited) -> Option<Request> {
        let os = thread.os;
        let wait_if_empty = async || {
            if self.is_empty() {
                thread.blocked_on(Some(awaited), self.getters.wait(os, None)).await;
            }
        };
        let Some(mutex) = &self.mutex else {
            let read = async || {
                while self.is_empty() {
                    wait_if_empty().await;
                }
                let request = self.pop();
                os.spend(os.costs.socket_call).await;
                request
            };
            return thread.without_gil(read).await;
        };
        loop {
            mutex.acquire(thread, None).await;
            thread.gil.run_python(os, os.costs.queue_call).await;
            let item = (!self.is_empty()).then(|| self.pop());
            mutex.release(os).await;
            match item {
                Some(request) => return request,
                None => thread.without_gil(&wait_if_empty).await,
            }
        }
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
