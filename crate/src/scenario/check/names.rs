//! Every name that is used exists, and none is defined twice.

use std::collections::BTreeSet;

use crate::order::set_of;
use crate::scenario::diagnostics::{quoted, suggestion};
use crate::scenario::{Action, Diagnostics, Scenario, Step, all_steps};

struct Known<'a, 'f> {
    clients: BTreeSet<&'a str>,
    groups: BTreeSet<&'a str>,
    faults: &'f mut Diagnostics,
    sound: bool,
}

/// True if the steps can be followed: all that they name exists.
pub fn check(scenario: &Scenario, faults: &mut Diagnostics) -> bool {
    let groups = unique("threads", scenario.threads.iter().map(|group| &*group.name), faults);
    let clients = unique("clients", scenario.clients.iter().map(|client| &*client.name), faults);
    options_are_used(scenario, faults);
    for (index, note) in scenario.notes.iter().enumerate() {
        let is_lane = |name: &str| groups.contains(name) || clients.contains(name);
        if !is_lane(&note.thread) && !note.group().is_some_and(is_lane) {
            let advice = suggestion(&note.thread, groups.iter().chain(&clients).copied());
            let message = format!("There is no thread named {}. {advice}", quoted(&note.thread));
            faults.add(&format!("notes[{index}].thread"), message);
        }
    }
    let mut known = Known { clients, groups, faults, sound: true };
    for (index, group) in scenario.threads.iter().enumerate() {
        known.steps(&group.steps, &format!("threads[{index}].steps"), Some(&group.name));
    }
    for (index, client) in scenario.clients.iter().enumerate() {
        known.steps(&client.steps, &format!("clients[{index}].steps"), None);
    }
    known.sound
}

fn unique<'a>(
    list: &str,
    names: impl Iterator<Item = &'a str>,
    faults: &mut Diagnostics,
) -> BTreeSet<&'a str> {
    let mut seen = BTreeSet::new();
    for (index, name) in names.enumerate().filter(|(_, name)| !seen.insert(*name)) {
        let message =
            format!("Duplicate name: {} is used twice. Rename one, or raise its \"count\".", quoted(name));
        faults.add(&format!("{list}[{index}].name"), message);
    }
    seen
}

/// Options for a process, lock or queue that nothing uses are most likely a misspelling.
fn options_are_used(scenario: &Scenario, faults: &mut Diagnostics) {
    let (mut locks, mut queues) = (BTreeSet::new(), BTreeSet::new());
    for step in scenario.programs().flat_map(all_steps) {
        match &step.action {
            Action::Acquire(lock) => _ = locks.insert(lock.as_str()),
            Action::Put(queue) | Action::Get(queue) => _ = queues.insert(queue.as_str()),
            _ => {}
        }
    }
    let mut require = |path: String, kind: &str, name: &str, used: &BTreeSet<&str>| {
        if !used.contains(name) && faults.has_room() {
            let advice = suggestion(name, used.iter().copied());
            faults.add(&path, format!("No thread uses a {kind} named {}. {advice}", quoted(name)));
        }
    };
    let processes = set_of(scenario.threads.iter().map(|group| &*group.process));
    for (name, _) in scenario.processes.iter() {
        require(format!("processes.{name}"), "process", name, &processes);
    }
    for (name, _) in scenario.locks.iter() {
        require(format!("locks.{name}"), "lock", name, &locks);
    }
    for (name, _) in scenario.queues.iter() {
        require(format!("queues.{name}"), "queue", name, &queues);
    }
    for (index, signal) in scenario.signals.iter().enumerate() {
        if let Some(name) = &signal.process {
            require(format!("signals[{index}].process"), "process", name, &processes);
        }
    }
}

impl Known<'_, '_> {
    /// `group` is whose steps these are, or `None` for a client's.
    fn steps(&mut self, steps: &[Step], path: &str, group: Option<&str>) {
        for (index, Step { action, .. }) in steps.iter().enumerate() {
            if let Action::Repeat { steps, .. } = action {
                self.steps(steps, &format!("{path}[{index}].steps"), group);
            } else if let Some(message) = self.fault_in(action, group) {
                self.sound = false;
                self.faults.add(&format!("{path}[{index}].{}", action.key()), message);
            }
        }
    }

    fn fault_in(&self, action: &Action, group: Option<&str>) -> Option<String> {
        let (kind, known) = match action {
            Action::Serve(_) if group.is_none() => {
                return Some(
                    "A client's steps already run inside a \"serve\", so they cannot have one.".to_owned(),
                );
            }
            Action::Join(name) if group == Some(name) => {
                return Some("A thread cannot join its own group. Name another.".to_owned());
            }
            Action::Recv(_) | Action::Send(_) | Action::Serve(_) => ("client", &self.clients),
            Action::Join(_) => ("group of threads", &self.groups),
            _ => return None,
        };
        let name = action.names().iter().find(|name| !known.contains(name.as_str()))?;
        let advice = match known.is_empty() || !self.faults.has_room() {
            true => format!("Add \"clients\": [{{\"name\": {}}}].", quoted(name)),
            false => suggestion(name, known.iter().copied()),
        };
        Some(format!("There is no {kind} named {}. {advice}", quoted(name)))
    }
}
