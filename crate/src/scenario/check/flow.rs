//! Follows locks and requests through the steps, to find a `release` or `send` with nothing to give up.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::scenario::diagnostics::{quoted, suggestion};
use crate::scenario::{Action, Diagnostics, Scenario, Step};

/// A request that crosses more queues than this, against the listed order, is not followed.
const MOST_ROUNDS: usize = 16;

/// The clients that a request may have come from.
type Origins<'a> = BTreeSet<&'a str>;

/// One thread's pass over its steps.
struct Walk<'a, 'w> {
    locks: BTreeSet<&'a str>,
    requests: VecDeque<Origins<'a>>,
    queues: &'w mut BTreeMap<&'a str, Origins<'a>>,
    faults: &'w mut Diagnostics,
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
    for (index, group) in scenario.threads.iter().enumerate() {
        let mut walk = Walk { locks: BTreeSet::new(), requests: VecDeque::new(), queues, faults };
        walk.steps(&group.steps, &format!("threads[{index}].steps"));
    }
}

impl<'a> Walk<'a, '_> {
    fn steps(&mut self, steps: &'a [Step], path: &str) {
        for (index, step) in steps.iter().enumerate() {
            if let Err((key, message)) = self.step(&step.action) {
                self.faults.add(&format!("{path}[{index}].{key}"), message);
            }
        }
    }

    fn step(&mut self, action: &'a Action) -> Result<(), (&'static str, String)> {
        match action {
            Action::Acquire(lock) => {
                self.locks.insert(lock);
            }
            Action::Release(lock) if !self.locks.remove(lock.as_str()) => {
                let advice = match self.locks.is_empty() {
                    true => format!("Add {{\"acquire\": {}}} before it.", quoted(lock)),
                    false => suggestion(lock, self.locks.iter().copied()),
                };
                return Err((
                    "release",
                    format!("The thread releases {} without an acquire. {advice}", quoted(lock)),
                ));
            }
            Action::Recv(client) => self.requests.push_back(Origins::from([client.as_str()])),
            Action::Send(client) => {
                let held = self.requests.iter().position(|origins| origins.contains(client.as_str()));
                let Some(held) = held else {
                    let client = quoted(client);
                    let advice =
                        format!("Add {{\"recv\": {client}}} before it, or \"get\" one from a queue.");
                    return Err((
                        "send",
                        format!("The thread holds no request from {client} to answer. {advice}"),
                    ));
                };
                self.requests.remove(held);
            }
            Action::Put(queue) => {
                self.queues.entry(queue).or_default().extend(self.requests.pop_front().unwrap_or_default())
            }
            Action::Get(queue) => {
                self.requests
                    .extend(self.queues.get(queue.as_str()).filter(|origins| !origins.is_empty()).cloned());
            }
            _ => {}
        }
        Ok(())
    }
}
