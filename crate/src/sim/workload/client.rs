//! Clients, and the sockets between them and the threads that serve them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Awaited, Thread, World};
use crate::events::Event;
use crate::scenario::{Client, limits};
use crate::sim::kernel::{Os, WaitQueue, Woke};
use crate::sim::random::Stream;
use crate::time::{Nanos, SECOND};

#[derive(Clone, Copy)]
pub struct Request {
    pub client: u16,
    sent_at: Nanos,
}

pub struct Socket {
    index: usize,
    pub client: Client,
    requests: RefCell<VecDeque<Request>>,
    receivers: WaitQueue,
    replies: RefCell<VecDeque<Request>>,
    caller: WaitQueue,
    /// Requests that have reached the socket and have not been answered.
    with_server: Cell<u64>,
}

impl Socket {
    pub fn new(index: usize, client: &Client) -> Self {
        Self {
            index,
            client: client.clone(),
            requests: RefCell::default(),
            receivers: WaitQueue::default(),
            replies: RefCell::default(),
            caller: WaitQueue::default(),
            with_server: Cell::new(0),
        }
    }

    pub fn will_wake_receiver(&self) -> bool {
        let most_outstanding = match self.client.rate {
            None => self.client.count.into(),
            Some(rate) if rate > 0.0 => limits::BACKLOG,
            Some(_) => 0,
        };
        !self.receivers.is_empty() && self.with_server.get() < most_outstanding
    }

    /// With a timeout, the socket is polled first, and the thread tries again whenever that runs out.
    pub async fn recv(&self, thread: &Thread<'_>, timeout: Option<Nanos>) -> Request {
        let os = thread.os;
        loop {
            if let Some(timeout) = timeout
                && !thread.without_gil(async || self.readable(thread, Some(os.now() + timeout)).await).await
            {
                thread.gil.run_python(os, os.costs.step).await;
                continue;
            }
            let receive = async || {
                if timeout.is_none() {
                    self.readable(thread, None).await;
                }
                let request = self.requests.borrow_mut().pop_front();
                os.spend(os.costs.socket_call).await;
                request
            };
            if let Some(request) = thread.without_gil(receive).await {
                return request;
            }
        }
    }

    async fn readable(&self, thread: &Thread<'_>, deadline: Option<Nanos>) -> bool {
        let os = thread.os;
        if deadline.is_some() {
            os.spend(os.costs.syscall).await;
        }
        while self.requests.borrow().is_empty() {
            let awaited = Some(Awaited::Request(self.index));
            if thread.blocked_on(awaited, self.receivers.wait(os, deadline)).await == Woke::TimedOut {
                return false;
            }
        }
        true
    }

    pub async fn send(&self, thread: &Thread<'_>, reply: Request, has_timeout: bool) {
        let os = thread.os;
        if has_timeout {
            thread.without_gil(async || os.spend(os.costs.syscall).await).await;
        }
        let deliver = async || {
            os.spend(os.costs.socket_call).await;
            self.with_server.update(|count| count - 1);
            self.replies.borrow_mut().push_back(reply);
            self.caller.hand_over(os).await;
        };
        thread.without_gil(deliver).await;
    }
}

/// When a client's next requests are due.
struct Schedule {
    /// Callers that have not yet made their first request.
    fresh: u32,
    due: BinaryHeap<Reverse<Nanos>>,
    stream: Stream,
}

impl Schedule {
    fn next(&self) -> Option<Nanos> {
        if self.fresh > 0 { Some(0) } else { self.due.peek().map(|due| due.0) }
    }

    fn pop(&mut self) {
        match self.fresh {
            0 => drop(self.due.pop()),
            _ => self.fresh -= 1,
        }
    }

    fn add_arrival(&mut self, after: Nanos, rate: f64) {
        if rate > 0.0 {
            let gap = self.stream.exponential(SECOND as f64 / rate).min(2.0 * limits::TIME as f64);
            self.due.push(Reverse(after + gap.round() as Nanos));
        }
    }
}

/// One thread that sends what is due, reads what has come back, and otherwise waits in `select`.
pub async fn run_client(os: &Os, world: &World, index: usize, stream: Stream) {
    let socket = &world.sockets[index];
    let Client { count, think, rate, .. } = socket.client;
    let client = index as u16;
    let mut schedule =
        Schedule { fresh: if rate.is_some() { 0 } else { count }, due: BinaryHeap::new(), stream };
    schedule.add_arrival(0, rate.unwrap_or(0.0));
    // A request's CPU time goes on the send itself, on getting back to `select`, and on reading the reply.
    let sending = os.costs.socket_call.min(os.costs.client_request);
    let half_of_rest = (os.costs.client_request - sending) / 2;
    loop {
        if let Some(due) = schedule.next().filter(|&due| due <= os.now()) {
            schedule.pop();
            schedule.add_arrival(due, rate.unwrap_or(0.0));
            let request = Request { client, sent_at: os.now() };
            os.emit(Event::RequestSent { client });
            os.spend(sending).await;
            if socket.with_server.get() < limits::BACKLOG {
                socket.with_server.update(|count| count + 1);
                socket.requests.borrow_mut().push_back(request);
                socket.receivers.hand_over(os).await;
            }
            os.spend(half_of_rest).await;
        } else if socket.replies.borrow().is_empty() {
            socket.caller.wait(os, schedule.next()).await;
        }
        let reply = socket.replies.borrow_mut().pop_front();
        if let Some(reply) = reply {
            os.spend(half_of_rest).await;
            os.emit(Event::ReplyRead { client, latency: os.now() - reply.sent_at });
            if rate.is_none() {
                schedule.due.push(Reverse(os.now() + think.0));
            }
        }
    }
}
