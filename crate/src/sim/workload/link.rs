//! Turns a scenario's steps into programs, and lists the things that they name.

use std::collections::{BTreeMap, BTreeSet};

use super::object::Touch;
use super::program::{Call, Line, Op, Program, QueueId};
use super::statement::Code;
use crate::scenario::{Action, Group, Scenario, Step};

/// Gives out indices in order of first use.
#[derive(Default)]
pub struct Names<K> {
    indices: BTreeMap<K, usize>,
    in_order: Vec<K>,
}

/// What the threads of one interpreter name. Every copy of the interpreter has its own of each.
#[derive(Default)]
pub struct Scope<'a> {
    pub locks: Names<&'a str>,
    pub queues: Names<&'a str>,
    pub events: Names<&'a str>,
    pub objects: Names<&'a str>,
}

#[derive(Default)]
pub struct Linked<'a> {
    pub programs: Vec<Program>,
    pub scopes: Vec<Scope<'a>>,
    pub scope_of_group: Vec<usize>,
    pub pipes: Names<&'a str>,
    /// Each set of clients that some thread waits on together.
    pub pools: Names<Vec<u16>>,
}

struct Linker<'a> {
    scenario: &'a Scenario,
    clients: BTreeMap<&'a str, u16>,
    groups: BTreeMap<&'a str, usize>,
    /// The scopes that use each queue.
    queue_users: BTreeMap<&'a str, BTreeSet<usize>>,
    linked: Linked<'a>,
    group: usize,
    served: BTreeSet<u16>,
    steps_linked: u32,
}

impl<K: Ord + Clone> Names<K> {
    fn index(&mut self, key: K) -> usize {
        *self.indices.entry(key).or_insert_with_key(|key| {
            self.in_order.push(key.clone());
            self.in_order.len() - 1
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = K> {
        self.in_order.iter().cloned()
    }
}

pub fn link(scenario: &Scenario) -> Linked<'_> {
    let mut scopes = Names::default();
    let scope_of = |group: &Group| (group.process.clone(), group.subinterpreter.then(|| group.name.clone()));
    let scope_of_group: Vec<usize> =
        scenario.threads.iter().map(|group| scopes.index(scope_of(group))).collect();
    let mut queue_users: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for (group, &scope) in scenario.threads.iter().zip(&scope_of_group) {
        for step in scenario.steps_of(group) {
            if let Action::Put(queue) | Action::Get(queue) = &step.action {
                queue_users.entry(queue).or_default().insert(scope);
            }
        }
    }
    let mut linker = Linker {
        scenario,
        clients: scenario.clients.iter().map(|client| &*client.name).zip(0..).collect(),
        groups: scenario.threads.iter().map(|group| &*group.name).zip(0..).collect(),
        queue_users,
        linked: Linked {
            scopes: scopes.iter().map(|_| Scope::default()).collect(),
            scope_of_group,
            ..Linked::default()
        },
        group: 0,
        served: BTreeSet::new(),
        steps_linked: 0,
    };
    (0..scenario.threads.len()).for_each(|group| linker.add_program(group));
    linker.linked
}

impl<'a> Linker<'a> {
    fn add_program(&mut self, group: usize) {
        let scenario = self.scenario;
        (self.group, self.steps_linked) = (group, 0);
        let ops = self.ops(&scenario.threads[group].steps);
        let handlers = std::mem::take(&mut self.served).into_iter().map(|client| {
            let mut ops = self.ops(&scenario.clients[usize::from(client)].steps);
            ops.push(Line { step: None, op: Op::Call(Call::Reply) });
            (client, ops)
        });
        let labelled = scenario.has_labels(&scenario.threads[group]);
        let program =
            Program { ops, labelled, handlers: handlers.collect(), pace: scenario.interpreter.pace() };
        self.linked.programs.push(program);
    }

    fn ops(&mut self, steps: &'a [Step]) -> Vec<Line> {
        let line = |step| {
            self.steps_linked += 1;
            Line { step: Some(self.steps_linked - 1), op: self.op(step) }
        };
        steps.iter().map(line).collect()
    }

    fn op(&mut self, step: &'a Step) -> Op {
        let (scenario, timeout) = (self.scenario, step.timeout.map(|timeout| timeout.0));
        Op::Call(match &step.action {
            Action::Python(length) if scenario.interpreter.hot_object => {
                Call::OnHotObject(*length, Touch::of_hot_object(&scenario.interpreter))
            }
            Action::Python(length) => return Op::Python(*length),
            Action::Repeat { repeat, steps } => return Op::Repeat { times: *repeat, body: self.ops(steps) },
            Action::Serve(clients) => {
                self.served.extend(clients.iter().map(|client| self.clients[&**client]));
                return Op::Serve { pool: self.pool(clients), timeout };
            }
            Action::Native(length) => Call::Native(*length),
            Action::NativeHeld(length) => Call::NativeHeld(*length),
            Action::Io(length) => Call::Io(*length),
            Action::IoHeld(length) => Call::IoHeld(*length),
            Action::Sleep(length) => Call::Sleep(*length),
            Action::Recv(_) => Call::Recv { pool: self.pool(step.action.names()), timeout },
            Action::Send(client) => {
                Call::Send { client: self.clients[&**client], has_timeout: timeout.is_some() }
            }
            Action::Acquire(lock) => Call::Acquire(self.scope().locks.index(lock)),
            Action::Release(lock) => Call::Release(self.scope().locks.index(lock)),
            Action::Put(queue) => Call::Put(self.queue(queue)),
            Action::Get(queue) => Call::Get(self.queue(queue)),
            Action::Set(event) => Call::Set(self.scope().events.index(event)),
            Action::Clear(event) => Call::Clear(self.scope().events.index(event)),
            Action::Wait(event) => Call::Wait { event: self.scope().events.index(event), timeout },
            Action::Join(name) => {
                let group = self.groups[&**name];
                Call::Join {
                    group,
                    same_process: scenario.threads[group].process == scenario.threads[self.group].process,
                }
            }
            Action::Statement { statement, times } => {
                Call::Statement { code: Code::new(*statement, scenario), times: *times }
            }
            Action::Touch { touch, times, each } => {
                let objects = touch.iter().map(|object| self.scope().objects.index(object)).collect();
                Call::Touch(Touch::new(objects, *times, each.0, &scenario.interpreter))
            }
        })
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.linked.scopes[self.linked.scope_of_group[self.group]]
    }

    fn pool(&mut self, clients: &[String]) -> usize {
        let clients: BTreeSet<u16> = clients.iter().map(|client| self.clients[&**client]).collect();
        self.linked.pools.index(clients.into_iter().collect())
    }

    fn queue(&mut self, name: &'a str) -> QueueId {
        match self.queue_users[name].len() {
            1 => QueueId::Own(self.scope().queues.index(name)),
            _ => QueueId::Pipe(self.linked.pipes.index(name)),
        }
    }
}
