//! The figures that a real run and a simulated one both have.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::recording::Recording;
use crate::scenario::{Scenario, link};
use crate::time::three_digits;

/// A larger error than this is pointed out.
const FAR_OFF: f64 = 0.2;

pub struct Figure {
    pub label: String,
    /// Where it is in a result. A list's item goes by its name.
    pub path: Vec<String>,
}

/// A recording's figures beside a simulation's, in words.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Comparison {
    /// The recorded scenario's link, if the simulated one differs from it.
    pub other_scenario: Option<String>,
    pub warnings: Vec<String>,
    pub rows: Vec<ErrorRow>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ErrorRow {
    pub label: String,
    pub predicted: String,
    pub measured: String,
    /// How far the prediction is from the measurement, relative to the measurement.
    pub error: String,
    pub is_far_off: bool,
}

/// A result in which to look up figures. It may have thousands of groups.
pub struct Indexed<'a> {
    result: &'a Value,
    /// By the list's key and the item's name.
    items: BTreeMap<(&'a str, &'a str), &'a Value>,
}

impl<'a> Indexed<'a> {
    pub fn new(result: &'a Value) -> Self {
        let mut items = BTreeMap::new();
        for (key, list) in result.as_object().into_iter().flatten() {
            for item in list.as_array().into_iter().flatten() {
                if let Some(name) = item.get("name").unwrap_or(&item["process"]).as_str() {
                    items.entry((key.as_str(), name)).or_insert(item);
                }
            }
        }
        Self { result, items }
    }

    pub fn value_of(&self, figure: &Figure) -> Option<f64> {
        let (within, keys) = match &figure.path[..] {
            [list, name, keys @ ..] => (*self.items.get(&(list.as_str(), name.as_str()))?, keys),
            keys => (self.result, keys),
        };
        keys.iter().try_fold(within, |value, key| value.get(key))?.as_f64()
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or("unknown").to_owned()
}

pub fn heading(Recording { result, .. }: &Recording) -> String {
    let cores = result["cores"].as_u64().unwrap_or(0);
    let plural = if cores == 1 { "" } else { "s" };
    format!("Measured on real Python {}, with {cores} core{plural}", text(&result["python"]))
}

/// `simulated` is the scenario's result, as JSON.
pub fn compare(scenario: &Scenario, simulated: &Value, recording: &Recording) -> Comparison {
    let real = &recording.result;
    let ending = ErrorRow {
        label: "How it ended".to_owned(),
        predicted: text(&simulated["outcome"]),
        measured: text(&real["outcome"]),
        error: String::new(),
        is_far_off: false,
    };
    let results = [simulated, real].map(Indexed::new);
    let rows = figures(scenario, simulated).into_iter().map(|figure| {
        let values = results.each_ref().map(|result| result.value_of(&figure));
        let error = match values {
            [Some(predicted), Some(measured)] if measured > 0.0 => Some(predicted / measured - 1.0),
            _ => None,
        };
        let [predicted, measured] = values.map(|value| value.map_or("none".to_owned(), three_digits));
        let is_far_off = error.map_or(predicted != measured, |error| error.abs() > FAR_OFF);
        ErrorRow {
            label: figure.label,
            predicted,
            measured,
            error: error.map(percent).unwrap_or_default(),
            is_far_off,
        }
    });
    Comparison {
        other_scenario: (*scenario != recording.scenario).then(|| link::encode(&recording.scenario)),
        warnings: real["warnings"].as_array().into_iter().flatten().map(text).collect(),
        rows: std::iter::once(ending).chain(rows).collect(),
    }
}

fn percent(error: f64) -> String {
    let whole = (error * 100.0).round();
    let sign = if whole > 0.0 {
        "+"
    } else if whole < 0.0 {
        "−"
    } else {
        ""
    };
    format!("{sign}{}%", three_digits(whole.abs()))
}

/// Those worth comparing, given how the simulation went.
pub fn figures(scenario: &Scenario, predicted: &Value) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut add = |label: String, path: &[&str]| {
        figures
            .push(Figure { label: one_line(&label), path: path.iter().map(|&key| key.to_owned()).collect() })
    };
    if matches!(predicted["outcome"].as_str(), Some("finished" | "interrupted")) {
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
    if predicted["outcome"] == "finished" {
        let counters = predicted["counters"].as_array().into_iter().flatten();
        for name in counters.filter_map(|counter| counter["process"].as_str()) {
            add(format!("{name}: counter"), &["counters", name, "actual"]);
        }
    }
    figures
}

/// Text that cannot steer a terminal or break a table.
pub fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}
