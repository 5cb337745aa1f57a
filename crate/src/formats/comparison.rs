//! The figures that a real run and a simulated one both have.

use serde_json::Value;

use crate::analysis::{Outcome, Report};
use crate::scenario::Scenario;

pub struct Figure {
    pub label: String,
    /// Where it is in a result. A list's item goes by its name.
    pub path: Vec<String>,
}

impl Figure {
    pub fn value_in(&self, result: &Value) -> Option<f64> {
        let step = |value: &'_ Value, key: &String| -> Option<Value> {
            match value {
                Value::Array(items) => {
                    items.iter().find(|item| item.get("name").unwrap_or(&item["process"]) == key).cloned()
                }
                other => other.get(key).cloned(),
            }
        };
        let (first, rest) = self.path.split_first()?;
        let list = result.get(first)?;
        let Some((name, fields)) = rest.split_first() else { return list.as_f64() };
        fields.iter().try_fold(step(list, name)?, |value, key| step(&value, key))?.as_f64()
    }
}

/// Those worth comparing, given how the simulation went.
pub fn figures(scenario: &Scenario, predicted: &Report) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut add = |label: String, path: &[&str]| {
        figures
            .push(Figure { label: one_line(&label), path: path.iter().map(|&key| key.to_owned()).collect() })
    };
    if matches!(predicted.outcome, Outcome::Finished | Outcome::Interrupted) {
        add("Time taken, ms".to_owned(), &["elapsed_ms"]);
    }
    for name in scenario.clients.iter().map(|client| &*client.name) {
        add(format!("{name}: replies a second"), &["clients", name, "per_second"]);
        add(format!("{name}: median latency, ms"), &["clients", name, "latency_ms", "p50"]);
        add(format!("{name}: p99 latency, ms"), &["clients", name, "latency_ms", "p99"]);
    }
    for group in scenario.threads.iter().filter(|group| group.count > 0) {
        let name = &*group.name;
        add(format!("{name}: passes"), &["groups", name, "loops"]);
        add(format!("{name}: mean pass, ms"), &["groups", name, "loop_ms", "mean"]);
        if group.period.is_some() {
            add(format!("{name}: missed deadlines"), &["groups", name, "deadline_misses"]);
        }
    }
    if predicted.outcome == Outcome::Finished {
        for name in predicted.counters.iter().map(|counter| &*counter.process) {
            add(format!("{name}: counter"), &["counters", name, "actual"]);
        }
    }
    figures
}

/// Text that cannot steer a terminal or break a table.
pub fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}
