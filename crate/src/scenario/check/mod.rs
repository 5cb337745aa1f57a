//! Rules that span several fields: totals, names that must exist, and combinations that make no sense.

mod flow;

use std::collections::BTreeSet;

use super::diagnostics::{quoted, suggestion};
use super::{Action, Client, Diagnostics, Scenario, limits};

pub fn check(scenario: &Scenario, faults: &mut Diagnostics) {
    if !within_limits(scenario, faults) {
        return;
    }
    unique("threads", scenario.threads.iter().map(|group| group.name.as_str()), faults);
    unique("clients", scenario.clients.iter().map(|client| client.name.as_str()), faults);
    for (index, client) in scenario.clients.iter().enumerate() {
        callers_or_rate(client, &format!("clients[{index}].rate"), faults);
    }
    if names_exist(scenario, faults) {
        flow::check(scenario, faults);
    }
}

fn within_limits(scenario: &Scenario, faults: &mut Diagnostics) -> bool {
    let threads: u64 = scenario.threads.iter().map(|group| u64::from(group.count)).sum();
    let (groups, clients) = (scenario.threads.len() as u64, scenario.clients.len());
    if groups == 0 {
        faults.add("threads", "There are no threads. Add one, with a \"name\" and \"steps\".");
    } else if threads.max(groups) > limits::THREADS.into() {
        let (count, limit) = (threads.max(groups), limits::THREADS);
        faults.add("threads", format!("{count} threads are over the limit of {limit}. Lower a \"count\"."));
    } else if clients > limits::CLIENTS {
        let limit = limits::CLIENTS;
        faults.add(
            "clients",
            format!("{clients} clients are over the limit of {limit}. Use \"count\" for callers."),
        );
    } else {
        return true;
    }
    false
}

fn unique<'a>(list: &str, names: impl Iterator<Item = &'a str>, faults: &mut Diagnostics) {
    let mut seen = BTreeSet::new();
    for (index, name) in names.enumerate().filter(|(_, name)| !seen.insert(*name)) {
        let message =
            format!("Duplicate name: {} is used twice. Rename one, or raise its \"count\".", quoted(name));
        faults.add(&format!("{list}[{index}].name"), message);
    }
}

fn callers_or_rate(client: &Client, path: &str, faults: &mut Diagnostics) {
    if client.rate.is_some() && (client.count != 1 || client.think.0 != 0) {
        faults.add(
            path,
            "A client has either a \"rate\", or callers with \"count\" and \"think\". Remove one.",
        );
    }
}

fn names_exist(scenario: &Scenario, faults: &mut Diagnostics) -> bool {
    let clients: BTreeSet<&str> = scenario.clients.iter().map(|client| client.name.as_str()).collect();
    let mut all_exist = true;
    for (group_index, group) in scenario.threads.iter().enumerate() {
        for (index, step) in group.steps.iter().enumerate() {
            let (key, name) = match &step.action {
                Action::Recv(name) => ("recv", name),
                Action::Send(name) => ("send", name),
                _ => continue,
            };
            if !clients.contains(name.as_str()) {
                all_exist = false;
                let advice = match clients.is_empty() {
                    true => format!("Add \"clients\": [{{\"name\": {}}}].", quoted(name)),
                    false => suggestion(name, clients.iter().copied()),
                };
                let path = format!("threads[{group_index}].steps[{index}].{key}");
                faults.add(&path, format!("There is no client named {}. {advice}", quoted(name)));
            }
        }
    }
    all_exist
}
