//! Steps made ready to run: each name becomes the index of the thing that it names.

use std::collections::{BTreeMap, BTreeSet};

use super::lock::PyLock;
use super::queue::Queue;
use crate::scenario::{Action, Group, Scenario, Step};
use crate::time::Nanos;

pub enum Op {
    Python(Nanos),
    Native(Nanos),
    NativeHeld(Nanos),
    Io(Nanos),
    Recv { client: usize, timeout: Option<Nanos> },
    Send { client: usize, has_timeout: bool },
    Acquire(usize),
    Release(usize),
    Put(usize),
    Get(usize),
}

/// Gives out indices in order of first use.
struct Names<K>(BTreeMap<K, usize>);

pub struct Linker<'a> {
    scenario: &'a Scenario,
    clients: BTreeMap<&'a str, usize>,
    /// By process and name: a lock belongs to one process.
    locks: Names<(&'a str, &'a str)>,
    queues: Names<&'a str>,
    queue_users: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<K: Ord> Names<K> {
    fn index(&mut self, key: K) -> usize {
        let next = self.0.len();
        *self.0.entry(key).or_insert(next)
    }

    fn in_order(self) -> impl Iterator<Item = K> {
        self.0.into_iter().map(|(key, index)| (index, key)).collect::<BTreeMap<_, _>>().into_values()
    }
}

impl<'a> Linker<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let clients =
            scenario.clients.iter().enumerate().map(|(index, client)| (&*client.name, index)).collect();
        let (locks, queues) = (Names(BTreeMap::new()), Names(BTreeMap::new()));
        Self { scenario, clients, locks, queues, queue_users: BTreeMap::new() }
    }

    pub fn link(&mut self, group: &'a Group) -> Vec<Op> {
        group.steps.iter().map(|step| self.op(step, &group.process)).collect()
    }

    pub fn finish(self) -> (Vec<PyLock>, Vec<Queue>) {
        let python = self.scenario.interpreter.python;
        let locks = self.locks.in_order().map(|(_, name)| PyLock::new(name, python));
        let queues =
            self.queues.in_order().map(|name| Queue::new(name, python, self.queue_users[name].len() > 1));
        (locks.collect(), queues.collect())
    }

    fn op(&mut self, step: &'a Step, process: &'a str) -> Op {
        let timeout = step.timeout.map(|timeout| timeout.0);
        match &step.action {
            Action::Python(time) => Op::Python(time.0),
            Action::Native(time) => Op::Native(time.0),
            Action::NativeHeld(time) => Op::NativeHeld(time.0),
            Action::Io(time) => Op::Io(time.0),
            Action::Recv(client) => Op::Recv { client: self.clients[&**client], timeout },
            Action::Send(client) => {
                Op::Send { client: self.clients[&**client], has_timeout: timeout.is_some() }
            }
            Action::Acquire(lock) => Op::Acquire(self.locks.index((process, lock))),
            Action::Release(lock) => Op::Release(self.locks.index((process, lock))),
            Action::Put(queue) => Op::Put(self.queue(queue, process)),
            Action::Get(queue) => Op::Get(self.queue(queue, process)),
        }
    }

    fn queue(&mut self, name: &'a str, process: &'a str) -> usize {
        self.queue_users.entry(name).or_default().insert(process);
        self.queues.index(name)
    }
}
