use gilscope::analysis::{Report, ThreadReport};
use gilscope::events::{Event, Sink, ThreadId, ThreadState};
use gilscope::run::Run;
use gilscope::scenario::{Scenario, read};
use gilscope::time::Nanos;
use serde_json::{Value, json};

pub fn scenario(config: &Value) -> Scenario {
    read(&config.to_string()).unwrap_or_else(|faults| panic!("{faults}\n{config}"))
}

pub fn run(config: &Value) -> Report {
    gilscope::run::run(&scenario(config))
}

/// The message for a scenario that must be refused.
pub fn refusal(config: &Value) -> String {
    read(&config.to_string()).expect_err("the scenario should be refused").to_string()
}

/// `base` with the fields of `changes` merged in, at any depth. An object's keys can index a list.
pub fn with(base: &Value, changes: Value) -> Value {
    let mut merged = base.clone();
    match (&mut merged, changes) {
        (Value::Object(fields), Value::Object(changes)) => {
            for (key, change) in changes {
                let field = fields.entry(key).or_insert(Value::Null);
                *field = with(field, change);
            }
        }
        (Value::Array(items), Value::Object(changes)) => {
            for (index, change) in changes {
                let item = &mut items[index.parse::<usize>().unwrap()];
                *item = with(item, change);
            }
        }
        (_, replacement) => return replacement,
    }
    merged
}

pub fn on_python(base: &Value, version: &str) -> Value {
    with(base, json!({"interpreter": {"python": version}}))
}

pub fn on_cores(base: &Value, cores: u32) -> Value {
    with(base, json!({"machine": {"cores": cores}}))
}

pub fn forever(name: &str, steps: Value) -> Value {
    json!({"name": name, "repeat": "forever", "steps": steps})
}

pub fn busy(name: &str) -> Value {
    forever(name, json!([{"python": "1ms"}]))
}

pub fn preset(name: &str) -> Value {
    json!(gilscope::scenario::presets::find(name).unwrap())
}

pub fn loops(report: &Report, group: &str) -> f64 {
    report.groups.iter().find(|found| found.name == group).unwrap().loops as f64
}

pub fn thread<'a>(report: &'a Report, name: &str) -> &'a ThreadReport {
    report.threads.iter().find(|found| found.name == name).unwrap()
}

#[track_caller]
pub fn assert_within(value: f64, least: f64, most: f64) {
    assert!((least..=most).contains(&value), "{value} is not within {least} to {most}");
}

/// Everything that a run told its listener.
#[derive(Default, PartialEq, Debug)]
pub struct Log {
    pub events: Vec<(Nanos, Event)>,
    pub states: Vec<(Nanos, ThreadId, ThreadState)>,
}

impl Sink for Log {
    fn event(&mut self, at: Nanos, event: Event) {
        self.events.push((at, event));
    }

    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        self.states.push((at, thread, state));
    }
}

pub fn logged(scenario: &Scenario, slice: u64) -> (Report, Log) {
    let (mut run, mut log) = (Run::new(scenario), Log::default());
    while run.advance(slice, &mut log).is_none() {}
    (run.report(), log)
}

pub fn log_of(config: &Value) -> Log {
    logged(&scenario(config), u64::MAX).1
}
