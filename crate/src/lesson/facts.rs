//! What a lesson can say about a run, by paths such as `clients.web.per_second`.

use serde_json::{Map, Value, json};

use crate::analysis::Report;
use crate::scenario::{GilKind, Keyword, Scenario};
use crate::time::to_millis;

/// The fields by which an item of a list can be named.
const NAMING_FIELDS: [&str; 4] = ["name", "group", "kind", "statement"];

/// The report, with the settings under `set` and each group's number of threads under `count`.
pub fn facts(scenario: &Scenario, report: &Report) -> Value {
    let (interpreter, machine) = (&scenario.interpreter, &scenario.machine);
    let own = match interpreter.python.gil() {
        GilKind::Old => "old",
        GilKind::New => "new",
        GilKind::None => "none",
    };
    let replacement = interpreter.gil.map(Keyword::word).or(interpreter.refcounts.map(Keyword::word));
    let count =
        |name: &String| report.threads.iter().filter(|thread| thread.group_name() == Some(name)).count();
    let counts = scenario.threads.iter().map(|group| (group.name.clone(), count(&group.name).into()));
    let mut facts = json!(report);
    facts["count"] = counts.collect::<Map<_, _>>().into();
    facts["set"] = json!({
        "python": interpreter.python.to_string(),
        "gil": replacement.unwrap_or(own),
        "switch_interval_ms": to_millis(interpreter.switch_interval.0),
        "check_interval": interpreter.check_interval,
        "cores": machine.cores,
        "profile": machine.profile.word(),
    });
    facts
}

pub fn look_up<'a>(facts: &'a Value, path: &str) -> Option<&'a Value> {
    let found = path.split('.').try_fold(facts, |within, key| match (within, key.parse::<usize>()) {
        (Value::Array(items), Ok(index)) => items.get(index),
        (Value::Array(items), _) => {
            items.iter().find(|item| NAMING_FIELDS.iter().any(|&field| item[field] == key))
        }
        _ => within.get(key),
    });
    found.filter(|value| !value.is_null())
}
