//! Every number and choice in a scenario, by name, whether it is written out or left at its default.

use serde_json::{Value, json};

use super::Choice;
use super::values::UNSET;
use crate::scenario::{
    CostOverrides, Diagnostics, Keyword, OldLock, Process, Profile, Python, Refcounts, Scenario, Scheduler,
    Statement, UnshippedGil, all_steps, quoted, read, suggestion,
};

const MOST_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// With groups and clients by name, as in `threads.server.steps[1].python`.
    pub path: String,
    pub label: String,
    pub value: Value,
    heading: String,
    /// The way to it in the scenario's JSON.
    keys: Vec<String>,
}

fn words<K: Keyword>() -> Vec<String> {
    K::ALL.iter().map(|choice| choice.word().to_owned()).collect()
}

/// The scenario's JSON, with all that can be varied written out.
fn spelt_out(scenario: &Scenario) -> Value {
    let Scenario { interpreter, machine, .. } = scenario;
    let mut all = json!({
        "interpreter": {
            "python": interpreter.python, "switch_interval": interpreter.switch_interval,
            "check_interval": interpreter.check_interval, "gil": interpreter.gil,
            "refcounts": interpreter.refcounts, "free_threading_slowdown": interpreter.free_threading_slowdown,
        },
        "threads": [], "clients": [], "processes": {}, "queues": {}, "locks": {}, "signals": scenario.signals,
        "machine": {
            "cores": machine.cores, "profile": machine.profile, "scheduler": machine.scheduler,
            "old_lock": machine.old_lock, "costs": CostOverrides::from(machine.resolved_costs()),
        },
        "duration": scenario.duration, "seed": scenario.seed,
    });
    let groups = scenario.threads.iter().map(|group| {
        json!({
            "name": group.name, "count": group.count, "steps": group.steps, "repeat": group.repeat,
            "split": group.split, "nice": group.nice, "realtime": group.realtime, "start": group.start,
            "period": group.period, "deadline": group.deadline, "subinterpreter": group.subinterpreter,
            "process": group.process,
        })
    });
    all["threads"] = groups.collect();
    let clients = scenario.clients.iter().map(|client| {
        json!({
            "name": client.name, "count": client.count, "think": client.think, "rate": client.rate,
            "remote": client.remote, "steps": client.steps,
        })
    });
    all["clients"] = clients.collect();
    for group in &scenario.threads {
        all["processes"][&group.process] = match scenario.process(&group.process) {
            Process::Copies(copies) => json!(copies),
            process => json!({"count": process.copies(), "startup": process.startup()}),
        };
    }
    for action in scenario.programs().flat_map(all_steps).map(|step| &step.action) {
        match (action.key(), action.names()) {
            ("put" | "get", [name]) => {
                let queue = scenario.queues.get(name).copied().unwrap_or_default();
                all["queues"][name] = json!({"capacity": queue.capacity, "pickle": queue.pickle});
            }
            ("acquire", [name]) => {
                all["locks"][name] =
                    json!({"inherit": scenario.locks.get(name).is_some_and(|lock| lock.inherit)});
            }
            _ => {}
        }
    }
    all
}

impl Variable {
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let text = String::new;
        let root =
            Self { path: text(), label: text(), heading: text(), value: Value::Null, keys: Vec::new() };
        let mut all = Vec::new();
        root.gather(&spelt_out(scenario), &mut all);
        all
    }

    fn gather(self, value: &Value, all: &mut Vec<Self>) {
        const NAMES: [&str; 14] = [
            "name", "label", "recv", "send", "serve", "acquire", "release", "put", "get", "set", "clear",
            "wait", "join", "touch",
        ];
        match value {
            Value::Object(fields) => {
                // Under `queues` and its like, the keys are the user's own names.
                let is_named = matches!(&*self.path, "processes" | "queues" | "locks");
                for (key, value) in
                    fields.iter().filter(|(key, _)| is_named || !NAMES.contains(&key.as_str()))
                {
                    self.member(key).gather(value, all);
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.item(index, item["name"].as_str()).gather(item, all);
                }
            }
            _ => all.push(Self { value: value.clone(), ..self }),
        }
    }

    fn child(&self, key: &str, path: String, label: String) -> Self {
        let keys = self.keys.iter().cloned().chain([key.to_owned()]).collect();
        Self { path, label: label.trim().to_owned(), keys, heading: self.heading.clone(), value: Value::Null }
    }

    fn member(&self, key: &str) -> Self {
        let (path, words) =
            (format!("{}.{key}", self.path), key.replace('_', " ").replace("gil", "GIL design"));
        let label = match (&*self.path, key) {
            ("", "duration" | "seed") => {
                return Self { heading: "The run".into(), ..self.child(key, key.into(), words) };
            }
            ("", _) => {
                let heading = key[..1].to_uppercase() + &key[1..];
                return Self { heading, ..self.child(key, key.into(), String::new()) };
            }
            ("interpreter", "python") => "Python".to_owned(),
            ("processes", _) => format!("processes of {key}"),
            ("queues" | "locks", _) => format!("{key}:"),
            (_, "steps" | "costs") => self.label.clone(),
            (_, "count") if self.keys[0] == "threads" => format!("{} threads", self.label),
            (_, "count") if self.keys[0] == "clients" => format!("{} callers", self.label),
            _ => format!("{} {words}", self.label),
        };
        let heading = if path == "machine.costs" { "The machine's costs" } else { &self.heading }.to_owned();
        Self { heading, ..self.child(key, path, label) }
    }

    fn item(&self, index: usize, name: Option<&str>) -> Self {
        let (key, numbered) = (index.to_string(), format!("{}[{index}]", self.path));
        let noun = match (name, self.key()) {
            (Some(name), _) => {
                let named = self.child(&key, format!("{}.{name}", self.path), format!("{name}:"));
                return Self { heading: name.to_owned(), ..named };
            }
            (_, "steps") => format!("step {},", index + 1),
            (_, "signals") => format!("signal {}", index + 1),
            _ => ["from", "to"][index.min(1)].to_owned(),
        };
        self.child(&key, numbered, format!("{} {noun}", self.label))
    }

    /// Also reads the paths that diagnostics give, such as `threads[1].count`, and a last part that is unique.
    pub fn find(scenario: &Scenario, path: &str) -> Result<Self, Diagnostics> {
        let dotted = |path: &str| path.trim().replace('[', ".").replace(']', "");
        let (all, wanted) = (Self::all(scenario), dotted(path));
        let exact = all.iter().find(|field| dotted(&field.path) == wanted);
        let exact = exact.or_else(|| all.iter().find(|field| field.keys.join(".") == wanted));
        let ending = format!(".{wanted}");
        let endings: Vec<&Self> = all.iter().filter(|field| dotted(&field.path).ends_with(&ending)).collect();
        match (exact, &endings[..]) {
            (Some(field), _) | (None, &[field]) => Ok(field.clone()),
            (None, []) => {
                let advice = suggestion(path, all.iter().map(|field| &*field.path));
                Err(Diagnostics::of(format!("This scenario has no field named {}. {advice}", quoted(path))))
            }
            (None, several) => {
                let paths: Vec<String> =
                    several.iter().take(MOST_NAMED).map(|field| quoted(&field.path)).collect();
                let more = if several.len() > MOST_NAMED { ", and so on" } else { "" };
                Err(Diagnostics::of(format!(
                    "{} could be several fields: {}{more}.",
                    quoted(path),
                    paths.join(", ")
                )))
            }
        }
    }

    pub fn key(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    pub fn is_cost(&self) -> bool {
        self.path.starts_with("machine.costs.")
    }

    /// The path of its group's or client's steps, if it is a field of one of them.
    pub fn steps_path(&self) -> Option<&str> {
        self.keys.get(2).filter(|key| *key == "steps")?;
        Some(&self.path[..self.path.find(".steps[")? + ".steps".len()])
    }

    pub fn choice(&self) -> Choice {
        Choice { id: self.path.clone(), label: self.label.clone(), heading: self.heading.clone() }
    }

    /// Empty unless it is one of a few words.
    pub fn words(&self) -> Vec<String> {
        let optional = |words: Vec<String>| [vec![UNSET.to_owned()], words].concat();
        match &*self.path {
            "interpreter.python" => Python::ALL.map(|python| python.to_string()).into(),
            "interpreter.gil" => optional(words::<UnshippedGil>()),
            "interpreter.refcounts" => optional(words::<Refcounts>()),
            "machine.profile" => words::<Profile>(),
            "machine.scheduler" => optional(words::<Scheduler>()),
            "machine.old_lock" => optional(words::<OldLock>()),
            _ if self.value.is_boolean() => vec!["false".into(), "true".into()],
            _ if self.steps_path().is_some() && self.key() == "statement" => words::<Statement>(),
            _ if self.key() == "process" && self.value.is_string() => {
                vec![self.value.as_str().unwrap_or_default().into(), "another".into()]
            }
            _ => Vec::new(),
        }
    }

    /// The scenario with each field set to its value, checked as any other is.
    pub fn set_all(scenario: &Scenario, values: &[(&Self, &Value)]) -> Result<Scenario, Diagnostics> {
        let mut json = json!(scenario);
        for (field, value) in values {
            let (last, way) = field.keys.split_last().expect("a field is below the root");
            let parent = way.iter().fold(&mut json, |node, key| member(node, key));
            match parent {
                Value::Object(fields) if value.is_null() => _ = fields.shift_remove(last),
                Value::Null if value.is_null() => *parent = json!({}),
                _ => *member(parent, last) = (*value).clone(),
            }
        }
        read(&json.to_string())
    }
}

fn member<'a>(node: &'a mut Value, key: &str) -> &'a mut Value {
    match key.parse::<usize>() {
        Ok(index) if node.is_array() => &mut node[index],
        _ => &mut node[key],
    }
}
