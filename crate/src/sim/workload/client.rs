//! A client: one thread that sends what is due, reads what has come back, and otherwise waits in `select`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::World;
use super::socket::Request;
use crate::events::Event;
use crate::scenario::{Client, limits};
use crate::sim::kernel::Os;
use crate::sim::random::Stream;
use crate::time::{Nanos, SECOND};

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

pub async fn run_client(os: &Os, world: &World, client: u16, stream: Stream) {
    let socket = world.sockets.socket(client);
    let Client { count, think, rate, .. } = socket.client;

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
            world.sockets.deliver(os, request).await;
            os.spend(half_of_rest).await;
        } else if socket.replies.borrow().is_empty() {
            socket.caller.wait(os, schedule.next()).await;
        }
        let reply = socket.replies.borrow_mut().pop_front();
        if let Some(reply) = reply {
            os.spend(half_of_rest).await;

            os.emit(Event::ReplyRead { client, latency: os.now() - reply.sent_at });
            if rate.is_none() {
                schedule.due.push(Reverse(os.now() + schedule.stream.draw(think)));
            }
        }
    }
}
