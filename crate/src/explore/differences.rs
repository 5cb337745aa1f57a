//! How scenarios differ: as rows for people, and as a patch for links.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Variable, shown};
use crate::scenario::{Action, Scenario, Step, all_steps};

const ABSENT: &str = "none";

struct Fact {
    label: String,
    text: String,
    /// Where its group, client or queue is missing, other rows say so.
    is_detail: bool,
    /// For a field of a step: the path of the steps' own row. Where that differs, it says enough.
    summed_up_in: Option<String>,
}

/// There can be 100,000 steps, and usually they are the same in `all`. Then only those that lead to options matter.
fn without_plain_steps(scenario: &Scenario, all: &[&Scenario]) -> Scenario {
    let has_options = |step: &&Step| match &step.action {
        Action::Acquire(lock) => all.iter().any(|one| one.locks.get(lock).is_some()),
        Action::Put(queue) | Action::Get(queue) => all.iter().any(|one| one.queues.get(queue).is_some()),
        _ => false,
    };
    let mut lean = scenario.clone();
    let groups = lean.threads.iter_mut().map(|group| &mut group.steps);
    for steps in groups.chain(lean.clients.iter_mut().map(|client| &mut client.steps)) {
        *steps = all_steps(steps).filter(has_options).cloned().collect();
    }
    lean
}

fn facts(scenario: &Scenario) -> Vec<(String, Fact)> {
    let overridden = json!(scenario.machine.costs);
    // The profile's own row stands for the costs that come with it.
    let is_the_profiles = |field: &Variable| field.is_cost() && overridden[field.key()].is_null();
    let fields = Variable::all(scenario).into_iter().filter(|field| !is_the_profiles(field));
    let fact = |field: Variable| {
        let summed_up_in = field.steps_path().map(str::to_owned);
        let stands_alone = field.is_cost() || field.path.contains(".think") || summed_up_in.is_some();
        let is_detail = !stands_alone && !matches!(field.key(), "count" | "at");
        (field.path, Fact { label: field.label, text: shown(&field.value), is_detail, summed_up_in })
    };
    let mut facts: Vec<_> = fields.map(fact).collect();
    let mut add = |list: &str, name: &str, what: &str, text: String| {
        let fact = Fact { label: format!("{name}: {what}"), text, is_detail: false, summed_up_in: None };
        facts.extend((!fact.text.is_empty()).then(|| (format!("{list}.{name}.{what}"), fact)));
    };
    let program = |steps: &[Step]| {
        let step = |step: &Step| {
            let timeout = step.timeout.map(|timeout| format!(" (timeout {})", shown(&json!(timeout))));
            step.action.to_string() + &timeout.unwrap_or_default()
        };
        steps.iter().map(step).collect::<Vec<_>>().join(", ")
    };
    for group in &scenario.threads {
        add("threads", &group.name, "steps", program(&group.steps));
        add(
            "threads",
            &group.name,
            "cores",
            group.affinity.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
        );
        add("threads", &group.name, "main thread", if group.main { "true" } else { "" }.to_owned());
    }
    scenario.clients.iter().for_each(|client| add("clients", &client.name, "steps", program(&client.steps)));
    facts
}

/// Each group's and client's name, and its steps.
fn programs(scenario: &Scenario) -> impl Iterator<Item = (&String, &[Step])> {
    let groups = scenario.threads.iter().map(|group| &group.name);
    groups.chain(scenario.clients.iter().map(|client| &client.name)).zip(scenario.programs())
}

/// For each thing that is not the same in all: its label, and its value in each.
pub fn rows(scenarios: &[&Scenario]) -> Vec<(String, Vec<String>)> {
    let steps_differ = scenarios.array_windows().any(|[one, next]| programs(one).ne(programs(next)));
    let facts_of = |&scenario| match steps_differ {
        true => facts(scenario),
        false => facts(&without_plain_steps(scenario, scenarios)),
    };
    let all: Vec<Vec<(String, Fact)>> = scenarios.iter().map(facts_of).collect();
    let by_path: Vec<BTreeMap<&String, &Fact>> =
        all.iter().map(|facts| facts.iter().map(|(path, fact)| (path, fact)).collect()).collect();
    let text_in = |run: usize, path: &String| by_path[run].get(path).map(|fact| &fact.text);
    let mut differing = BTreeMap::new();
    let mut differs = |path: &String| {
        *differing
            .entry(path.clone())
            .or_insert_with(|| (1..all.len()).any(|run| text_in(run, path) != text_in(0, path)))
    };
    let mut rows = Vec::new();
    for (index, facts) in all.iter().enumerate() {
        let is_new = |path: &String| by_path[..index].iter().all(|earlier| !earlier.contains_key(path));
        for (path, fact) in facts.iter().filter(|(path, _)| is_new(path)) {
            if fact.summed_up_in.as_ref().is_some_and(&mut differs) {
                continue;
            }
            let texts: Vec<Option<&String>> = (0..all.len()).map(|run| text_in(run, path)).collect();
            let is_implied = |text: &Option<&String>| text.is_none() && fact.is_detail;
            if texts.iter().any(|text| *text != Some(&fact.text) && !is_implied(text)) {
                let texts = texts.into_iter().map(|text| text.map_or(ABSENT, String::as_str).to_owned());
                rows.push((fact.label.clone(), texts.collect()));
            }
        }
    }
    rows
}

/// The fields of `to` that differ, with `null` for those that are gone. An object's keys can index a list.
pub fn patch(from: &Value, to: &Value) -> Value {
    let changed = |(key, from, to): (String, &Value, &Value)| (from != to).then(|| (key, patch(from, to)));
    match (from, to) {
        (Value::Object(before), Value::Object(after)) => {
            let keys = after.keys().chain(before.keys().filter(|key| !after.contains_key(*key)));
            Value::Object(keys.map(|key| (key.clone(), &from[key], &to[key])).filter_map(changed).collect())
        }
        (Value::Array(before), Value::Array(after)) if before.len() == after.len() => {
            let items = (0..after.len()).map(|index| (index.to_string(), &before[index], &after[index]));
            Value::Object(items.filter_map(changed).collect::<Map<_, _>>())
        }
        _ => to.clone(),
    }
}

/// `None` if the patch names an item that the list does not have.
pub fn apply(target: &mut Value, patch: Value) -> Option<()> {
    match (target, patch) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                match change {
                    Value::Null => _ = fields.shift_remove(&key),
                    _ => apply(fields.entry(key).or_insert(Value::Null), change)?,
                }
            }
        }
        (Value::Array(items), Value::Object(changes)) => {
            for (index, change) in changes {
                apply(items.get_mut(index.parse::<usize>().ok()?)?, change)?;
            }
        }
        (target, replacement) => *target = replacement,
    }
    Some(())
}
