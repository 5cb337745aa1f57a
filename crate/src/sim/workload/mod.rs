//! What threads do: their steps, and the clients, locks and queues that those use.

mod client;
mod deadlock;
mod lock;
mod program;
mod queue;
mod thread;

use std::cell::Cell;

pub use client::run_client;
use client::{Request, Socket};
use lock::PyLock;
use program::{Linker, Op};
use queue::Queue;
pub use thread::Thread;

use super::kernel::Os;
use crate::events::ThreadId;
use crate::scenario::Scenario;

/// What a thread is blocked on, if only another thread can end the wait.
#[derive(Clone, Copy)]
enum Awaited {
    Lock(usize),
    Queue(usize),
    Request(usize),
}

/// Everything that the threads share.
pub struct World {
    /// Each group's steps, with names turned into indices.
    programs: Vec<Vec<Op>>,
    sockets: Vec<Socket>,
    locks: Vec<PyLock>,
    queues: Vec<Queue>,
    awaited: Vec<Cell<Option<Awaited>>>,
    /// The first thread that failed at a `send`, and the client that it held no request from.
    failed_send: Cell<Option<(ThreadId, usize)>>,
}

impl World {
    pub fn new(scenario: &Scenario, threads: usize) -> Self {
        let mut linker = Linker::new(scenario);
        let programs = scenario.threads.iter().map(|group| linker.link(group)).collect();
        let (locks, queues) = linker.finish();
        Self {
            programs,
            sockets: scenario
                .clients
                .iter()
                .enumerate()
                .map(|(index, client)| Socket::new(index, client))
                .collect(),
            locks,
            queues,
            awaited: vec![Cell::new(None); threads],
            failed_send: Cell::new(None),
        }
    }

    /// Whether a client will yet send a request that a thread is waiting for.
    pub fn expects_request(&self) -> bool {
        self.sockets.iter().any(Socket::will_wake_receiver)
    }

    fn set_awaited(&self, os: &Os, awaited: Option<Awaited>) {
        self.awaited[os.thread as usize].set(awaited);
    }
}
