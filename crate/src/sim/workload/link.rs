//! Turns a scenario's steps into programs, and lists the things that they name.

use std::collections::{BTreeMap, BTreeSet};

use super::object::Touch;
use super::program::{Call, Line, Op, Program, QueueId};
use super::statement::Code;
use crate::order::{Numbering, distinct, map_of};
use crate::scenario::{Action, Group, NameNumbers, Scenario, Step};

/// What the threads of one interpreter name. Every copy of the interpreter has its own of each.
#[derive(Default)]
pub struct Scope<'a> {
    pub locks: Numbering<&'a str>,
    pub queues: Numbering<&'a str>,
    pub events: Numbering<&'a str>,
    pub objects: Numbering<&'a str>,
    /// Each object's number among the whole scenario's names, which is how a `Touch` knows it.
    pub object_numbers: Vec<usize>,
}

#[derive(Default)]
pub struct Linked<'a> {
    pub programs: Vec<Program>,
    pub scopes: Vec<Scope<'a>>,
    pub scope_of_group: Vec<usize>,
    pub pipes: Numbering<&'a str>,
    /// Each set of clients that some thread waits on together.
    pub pools: Numbering<Vec<u16>>,
}

struct Linker<'a> {
    scenario: &'a Scenario,
    clients: BTreeMap<&'a str, usize>,
    groups: BTreeMap<&'a str, usize>,
    /// The queues that more than one scope uses.
    crossing: BTreeSet<&'a str>,
    numbers: NameNumbers<'a>,
    linked: Linked<'a>,
    group: usize,
    served: Vec<u16>,
    steps_linked: u32,
}

pub fn link<'a>(scenario: &'a Scenario) -> Linked<'a> {
    let (mut scopes, mut main_scopes) = (Vec::new(), BTreeMap::new());
    let scope_of = |group: &'a Group| {
        let new = scopes.len();
        let scope =
            if group.subinterpreter { new } else { *main_scopes.entry(&*group.process).or_insert(new) };
        scopes.extend((scope == new).then(Scope::default));
        scope
    };
    let scope_of_group: Vec<usize> = scenario.threads.iter().map(scope_of).collect();
    let (mut first_users, mut crossing) = (BTreeMap::new(), BTreeSet::new());
    for (group, &scope) in scenario.threads.iter().zip(&scope_of_group) {
        for step in scenario.steps_of(group) {
            if let Action::Put(queue) | Action::Get(queue) = &step.action
                && *first_users.entry(queue.as_str()).or_insert(scope) != scope
            {
                crossing.insert(queue.as_str());
            }
        }
    }
    let mut linker = Linker {
        scenario,
        clients: map_of(scenario.clients.iter().map(|client| &*client.name).zip(0..)),
        groups: map_of(scenario.threads.iter().map(|group| &*group.name).zip(0..)),
        crossing,
        numbers: NameNumbers::of(scenario),
        linked: Linked { scopes, scope_of_group, ..Linked::default() },
        group: 0,
        served: Vec::new(),
        steps_linked: 0,
    };
    (0..scenario.threads.len()).for_each(|group| linker.add_program(group));
    linker.linked
}

impl<'a> Linker<'a> {
    fn add_program(&mut self, group: usize) {
        let scenario = self.scenario;
        (self.group, self.steps_linked) = (group, 0);
        if scenario.interpreters_for(&scenario.threads[group]) > 0 {
            self.add_objects(&scenario.threads[group]);
        }
        let ops = self.ops(&scenario.threads[group].steps);
        let handlers = distinct(std::mem::take(&mut self.served)).into_iter().map(|client| {
            let mut ops = self.ops(&scenario.clients[usize::from(client)].steps);
            ops.push(Line { step: None, op: Op::Call(Call::Reply) });
            (client, ops)
        });
        let labelled = scenario.has_labels(&scenario.threads[group]);
        let program =
            Program { ops, labelled, handlers: handlers.collect(), pace: scenario.interpreter.pace() };
        self.linked.programs.push(program);
    }

    fn add_objects(&mut self, group: &Group) {
        let is_touch = |step: &&Step| matches!(step.action, Action::Touch { .. });
        for number in self.numbers.in_steps(&mut self.scenario.steps_of(group).filter(is_touch)) {
            let (name, scope) = (self.numbers.names[number], self.scope());
            if scope.objects.index(name) == scope.object_numbers.len() {
                scope.object_numbers.push(number);
            }
        }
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
                self.served.extend(self.indices_of(clients));
                return Op::Serve { pool: self.pool(clients), timeout };
            }
            Action::Native(length) => Call::Native(*length),
            Action::NativeHeld(length) => Call::NativeHeld(*length),
            Action::Io(length) => Call::Io(*length),
            Action::IoHeld(length) => Call::IoHeld(*length),
            Action::Sleep(length) => Call::Sleep(*length),
            Action::Recv(_) => Call::Recv { pool: self.pool(step.action.names()), timeout },
            Action::Send(client) => {
                Call::Send { client: self.clients[&**client] as u16, has_timeout: timeout.is_some() }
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
            Action::Touch { times, each, .. } => {
                Call::Touch(Touch::new(self.numbers.in_step(step), *times, each.0, &scenario.interpreter))
            }
        })
    }

    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.linked.scopes[self.linked.scope_of_group[self.group]]
    }

    fn indices_of(&self, clients: &[String]) -> Vec<u16> {
        clients.iter().map(|client| self.clients[&**client] as u16).collect()
    }

    fn pool(&mut self, clients: &[String]) -> usize {
        self.linked.pools.index(distinct(self.indices_of(clients)))
    }

    fn queue(&mut self, name: &'a str) -> QueueId {
        match self.crossing.contains(name) {
            false => QueueId::Own(self.scope().queues.index(name)),
            true => QueueId::Pipe(self.linked.pipes.index(name)),
        }
    }
}
