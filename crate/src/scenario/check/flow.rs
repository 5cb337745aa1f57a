//! Follows locks and requests through the steps, to find a `release` or `send` with nothing to give up.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::order::set_of;
use crate::scenario::diagnostics::{quoted, suggestion};
use crate::scenario::{Action, Diagnostics, Scenario, Step};

/// A request that crosses more queues than this, against the listed order, is not followed.
const MOST_ROUNDS: usize = 16;

/// The clients that a request may have come from.
type Origins<'a> = BTreeSet<&'a str>;

/// Past this many steps and requests looked at, the rest is left to the run, which reports a failed step.
const MOST_EFFORT: usize = 500_000;

/// What a thread holds at some point in its steps.
#[derive(Clone, Default, PartialEq)]
struct Held<'a> {
    locks: BTreeSet<&'a str>,
    requests: VecDeque<Origins<'a>>,
}

/// One thread's pass over its steps.
struct Walk<'a, 'w> {
    held: Held<'a>,
    queues: &'w mut BTreeMap<&'a str, Origins<'a>>,
    faults: &'w mut Diagnostics,
    effort: usize,
}

pub fn check(scenario: &Scenario, faults: &mut Diagnostics) {
    let mut queues = BTreeMap::new();
    for _ in 0..MOST_ROUNDS {
        let before = queues.clone();
        walk_all(scenario, &mut queues, &mut Diagnostics::default());
        if queues == before {
            break;
        }
    }
    walk_all(scenario, &mut queues, faults);
}

fn walk_all<'a>(
    scenario: &'a Scenario,
    queues: &mut BTreeMap<&'a str, Origins<'a>>,
    faults: &mut Diagnostics,
) {
    let mut walk = Walk { held: Held::default(), queues, faults, effort: 0 };
    let mut follow = |list: &str, index: usize, steps: &'a [Step]| {
        walk.held = Held::default();
        walk.steps(steps, &format!("{list}[{index}].steps"));
    };
    scenario.threads.iter().enumerate().for_each(|(index, group)| follow("threads", index, &group.steps));
    scenario.clients.iter().enumerate().for_each(|(index, client)| follow("clients", index, &client.steps));
}

impl<'a> Walk<'a, '_> {
    fn steps(&mut self, steps: &'a [Step], path: &str) {
        for (index, Step { action, .. }) in steps.iter().enumerate() {
            self.effort +=
                1 + self.held.requests.iter().map(Origins::len).sum::<usize>() + self.held.locks.len();
            if self.effort > MOST_EFFORT || !self.faults.has_room() {
                return;
            }
            if let Action::Repeat { repeat, steps } = action {
                self.repeat(*repeat, steps, &format!("{path}[{index}].steps"));
            } else if let Err(message) = self.step(action) {
                self.faults.add(&format!("{path}[{index}].{}", action.key()), message);
            }
        }
    }

    /// Once a pass changes nothing, neither will the rest.
    fn repeat(&mut self, times: u64, steps: &'a [Step], path: &str) {
        for _ in 0..times {
            let before = self.held.clone();
            self.steps(steps, path);
            if self.held == before {
                return;
            }
        }
    }

    fn step(&mut self, action: &'a Action) -> Result<(), String> {
        match action {
            Action::Acquire(lock) => {
                self.held.locks.insert(lock);
            }
            Action::Release(lock) if !self.held.locks.remove(lock.as_str()) => {
                let advice = match self.held.locks.is_empty() {
                    true => format!("Add {{\"acquire\": {}}} before it.", quoted(lock)),
                    false => suggestion(lock, self.held.locks.iter().copied()),
                };
                return Err(format!("The thread releases {} without an acquire. {advice}", quoted(lock)));
            }
            Action::Recv(client) => self.held.requests.push_back(set_of([client.as_str()])),
            Action::Send(client) => {
                let held = self.held.requests.iter().position(|origins| origins.contains(client.as_str()));
                let Some(held) = held else {
                    let client = quoted(client);
                    let advice =
                        format!("Add {{\"recv\": {client}}} before it, or \"get\" one from a queue.");
                    return Err(format!("The thread holds no request from {client} to answer. {advice}"));
                };
                self.held.requests.remove(held);
            }
            Action::Put(queue) => self
                .queues
                .entry(queue)
                .or_default()
                .extend(self.held.requests.pop_front().unwrap_or_default()),
            Action::Get(queue) => {
                self.held
                    .requests
                    .extend(self.queues.get(queue.as_str()).filter(|origins| !origins.is_empty()).cloned());
            }
            _ => {}
        }
        Ok(())
    }
}
