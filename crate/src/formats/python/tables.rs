//! The script's constants: who runs, on what, and what was predicted.

use serde_json::Value;

use super::shared::Shared;
use super::text::{self, seconds, string};
use crate::formats::comparison::{Indexed, figures, one_line};
use crate::scenario::{Client, Duration, GilKind, Group, Length, Repeat, Scenario, link};
use crate::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};

/// Times that one thread can log, and that all together can.
const MOST_LAPS: u64 = 1 << 23;
const MOST_LAPS_IN_ALL: u64 = 1 << 25;
/// A span takes about 0.5 µs to record, so one for each of these keeps the cost near 2% of the run.
const TIME_PER_SPAN: Nanos = 25 * MICROSECOND;
const MOST_SPANS_IN_ALL: u64 = 400_000;
const FEWEST_SPANS: u64 = 50;

fn list(name: &str, rows: impl Iterator<Item = String>) -> String {
    format!("{name} = [\n{}]", rows.map(|row| format!("    {row},\n")).collect::<String>())
}

fn table(name: &str, entries: &[String]) -> String {
    format!("{name} = {{{}}}", entries.join(", "))
}

fn group_row(group: &Group, function: &str, shared: &mut Shared) -> String {
    let mut row = format!("dict(name={}, run={function}", string(&group.name));
    let mut option = |name: &'static str, value: Option<String>| {
        if let Some(value) = value {
            shared.needs.insert(name);
            row += &format!(", {name}={value}");
        }
    };
    let flag = |is_set: bool| is_set.then(|| "True".to_owned());
    option("count", (group.count != 1).then(|| group.count.to_string()));
    let repeat =
        if let Repeat::Times(times) = group.repeat { times.to_string() } else { "FOREVER".to_owned() };
    option("repeat", (repeat != "1").then_some(repeat));
    option("split", flag(group.split && group.repeat != Repeat::Forever));
    option("process", (group.process != Group::MAIN_PROCESS).then(|| string(&group.process)));
    option("subinterpreter", flag(group.subinterpreter));
    option("start", (group.start.0 > 0).then(|| seconds(group.start)));
    option("period", group.period.map(seconds));
    option("deadline", group.deadline.or(group.period).map(seconds));
    option("nice", (group.nice != 0).then(|| group.nice.to_string()));
    option("realtime", group.realtime.map(|priority| priority.to_string()));
    option("affinity", (!group.affinity.is_empty()).then(|| format!("{:?}", group.affinity)));
    row + ")"
}

fn client_row(index: usize, client: &Client, shared: &mut Shared) -> String {
    let mut row = format!("dict(name={}", string(&client.name));
    shared.needs.insert("clients");
    match client.rate {
        Some(rate) => {
            shared.needs.extend(["rate", "random"]);
            row += &format!(", rate={rate:?}");
        }
        None => row += &format!(", callers={}", client.count),
    }
    if client.think != Length::default() {
        shared.needs.extend(["think", "random"]);
        row += &format!(", think=lambda me: {}", text::length(client.think));
    }
    if client.remote {
        shared.needs.insert("remote");
        row += ", remote=True";
    }
    let (sends_on, reads_on) = shared.pairs_of(index);
    format!("{row}, sends_on={sends_on}, reads_on={reads_on})")
}

/// `functions` has the name of each group's function.
pub fn cast(scenario: &Scenario, functions: &[String], shared: &mut Shared) -> Vec<String> {
    let groups = scenario.threads.iter().zip(functions);
    let mut lines = vec![list("GROUPS", groups.map(|(group, function)| group_row(group, function, shared)))];
    if !scenario.clients.is_empty() {
        let clients = scenario.clients.iter().enumerate();
        lines.push(list("CLIENTS", clients.map(|(index, client)| client_row(index, client, shared))));
    }
    let (mut copies, mut startups) = (Vec::new(), Vec::new());
    for (name, process) in scenario.processes.iter() {
        copies.push(format!("{}: {}", string(name), process.copies()));
        startups.extend(
            (process.startup().0 > 0).then(|| format!("{}: {}", string(name), seconds(process.startup()))),
        );
    }
    for (need, name, entries) in [
        ("copies", "COPIES", &copies),
        ("startup", "STARTUP", &startups),
        ("bounded", "FREE_PLACES", &shared.free_places),
        ("join_elsewhere", "JOINED", &shared.joined),
    ] {
        if !entries.is_empty() {
            shared.needs.insert(need);
            lines.push(table(name, entries));
        }
    }
    if !scenario.signals.is_empty() {
        shared.needs.insert("signals");
        lines.extend(signals(scenario));
    }
    lines
}

fn signals(scenario: &Scenario) -> [String; 2] {
    let first = scenario.threads.first().map_or(Group::MAIN_PROCESS, |group| &group.process);
    let mut signals: Vec<_> = scenario
        .signals
        .iter()
        .map(|signal| (signal.at, signal.process.as_deref().unwrap_or(first)))
        .collect();
    signals.sort();
    let mains = signals.iter().filter_map(|(_, process)| scenario.signal_handler(process));
    let mains: std::collections::BTreeSet<String> = mains.map(|group| string(&group.name)).collect();
    let rows = signals.iter().map(|&(at, process)| format!("({}, {})", seconds(at), string(process)));
    [list("SIGNALS", rows), list("MAIN_THREADS", mains.into_iter())]
}

pub fn settings(scenario: &Scenario, predicted: &Value, shared: &mut Shared) -> Vec<String> {
    let interpreter = &scenario.interpreter;
    let elapsed = (predicted["elapsed_ms"].as_f64().unwrap_or(0.0) * MILLISECOND as f64).round() as Nanos;
    let (duration, why) = match predicted["outcome"].as_str() {
        Some("budget") => (elapsed, "  # As far as the simulation got."),
        Some("deadlock") => {
            ((2 * elapsed).next_multiple_of(SECOND), "  # Enough to see the predicted deadlock.")
        }
        _ => (scenario.duration.0, ""),
    };
    let duration = Duration(duration.clamp(1, scenario.duration.0));
    let mut lines = vec![
        format!("TITLE = {}", string(&one_line(scenario.title.as_deref().unwrap_or("Untitled scenario")))),
        format!("PYTHON, CORES = \"{}\", {}", interpreter.python, scenario.machine.cores),
        format!(
            "SWITCH_INTERVAL, CHECK_INTERVAL = {}, {}",
            seconds(interpreter.switch_interval.max(Duration(MICROSECOND))),
            interpreter.check_interval
        ),
        format!("DURATION = {}{why}", seconds(duration)),
    ];
    if shared.needs.contains("random") {
        lines.push(format!("SEED = {}", scenario.seed));
    }
    if interpreter.pace() != 1.0 {
        shared.needs.insert("slowdown");
        lines
            .push(format!("SLOWDOWN = {}  # Python steps take this many times as long.", interpreter.pace()));
    }
    if interpreter.python.gil() == GilKind::Old {
        shared.needs.insert("old");
    }
    let threads = predicted["threads"].as_array().map_or(0, Vec::len).max(1) as u64;
    let members = threads + scenario.clients.len() as u64;
    let spans = (elapsed / TIME_PER_SPAN).min(MOST_SPANS_IN_ALL) / threads;
    lines.push(format!("SOCKET_PAIRS = {}", shared.pairs));
    lines.push(format!(
        "ROOM, SPANS = {}, {}  # How many times, and how many steps, each thread can log.",
        MOST_LAPS.min(MOST_LAPS_IN_ALL / members),
        spans.max(FEWEST_SPANS)
    ));
    lines
}

pub fn prediction(scenario: &Scenario, predicted: &Value) -> Vec<String> {
    let indexed = Indexed::new(predicted);
    let rows = figures(scenario, predicted).into_iter().map(|figure| {
        let path: Vec<String> = figure.path.iter().map(|key| string(key)).collect();
        let rounded = |value: f64| format!("{value:.3e}").parse().unwrap_or(value).to_string();
        let value = indexed.value_of(&figure).map_or("None".to_owned(), rounded);
        format!("({}, [{}], {value})", string(&figure.label), path.join(", "))
    });
    vec![
        format!("OUTCOME = {}", predicted["outcome"]),
        list("PREDICTED", rows),
        format!("SCENARIO = \"{}\"", link::encode(scenario)),
    ]
}
