//! The values that a sweep gives a field, as people type them: `1ms,5ms`, `1..8` or `10us..50ms/20`.

use serde_json::{Value, json};

use super::Variable;
use super::sweep::MOST_VALUES;
use crate::scenario::{Duration, parse_duration, quoted};
use crate::time::readable;

/// What is typed for a field that is not set.
pub const UNSET: &str = "default";
const USUAL_STEPS: usize = 10;
/// Whole numbers this close together are all taken.
const MOST_COUNTED: f64 = 20.0;
/// From this ratio of the ends, steps are even on a logarithmic scale.
pub const LOGARITHMIC_FROM: f64 = 20.0;

/// A number, or a duration in nanoseconds.
pub fn magnitude(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| Some(parse_duration(value.as_str()?).ok()?.0 as f64))
}

pub fn parse(field: &Variable, typed: &str) -> Result<Vec<Value>, String> {
    let is_choice = !field.words().is_empty();
    let mut values = Vec::new();
    for part in typed.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        if part.len() == 3 && part.starts_with('0') && part.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err("Commas separate the values. Write 1000, and not 1,000.".to_owned());
        }
        let more = match part.split_once("..") {
            Some((from, rest)) if !is_choice => range(from, rest)?,
            _ => vec![one(part, is_choice)],
        };
        for value in more {
            if !values.contains(&value) {
                values.push(value);
            }
        }
        if values.len() > MOST_VALUES {
            return Err(too_many());
        }
    }
    if values.is_empty() { Err("Give at least one value.".to_owned()) } else { Ok(values) }
}

fn too_many() -> String {
    format!("That is over the limit of {MOST_VALUES} values for one field.")
}

/// What cannot be read is passed on as text, for the scenario's own reader to explain.
fn one(typed: &str, is_choice: bool) -> Value {
    let typed = typed.trim().trim_matches('"');
    match typed {
        UNSET => Value::Null,
        "true" | "false" => json!(typed == "true"),
        _ if is_choice => json!(typed),
        _ => match (typed.parse::<f64>(), parse_duration(typed)) {
            (Ok(amount), _) if amount.is_finite() => number(amount),
            (_, Ok(time)) => json!(time),
            _ => json!(typed),
        },
    }
}

fn number(amount: f64) -> Value {
    if amount.fract() == 0.0 && amount.abs() < 1e18 { json!(amount as i64) } else { json!(amount) }
}

fn range(from: &str, rest: &str) -> Result<Vec<Value>, String> {
    let (to, steps) = rest.split_once('/').map_or((rest, None), |(to, steps)| (to, Some(steps)));
    let ends = [from, to].map(|end| one(end, false));
    let is_time = ends[0].is_string();
    let steps = steps.map(|steps| steps.trim().parse::<usize>().ok().filter(|&steps| steps >= 2));
    let (Some(first), Some(last), true, None | Some(Some(_))) =
        (magnitude(&ends[0]), magnitude(&ends[1]), ends[1].is_string() == is_time, steps)
    else {
        let typed = quoted(&format!("{from}..{rest}"));
        return Err(format!("{typed} is not a range. Write one as 1..8, or as 1ms..50ms/12 for 12 values."));
    };
    let (is_whole, length) = (ends.iter().all(Value::is_i64), (last - first).abs());
    let counted = (is_whole && length < MOST_COUNTED).then_some(length as usize + 1);
    let steps = steps.flatten().or(counted).unwrap_or(USUAL_STEPS);
    if steps > MOST_VALUES {
        return Err(too_many());
    }
    let ratio = last / first;
    let is_wide = ratio.is_normal() && ratio > 0.0 && ratio.max(ratio.recip()) >= LOGARITHMIC_FROM;
    let is_logarithmic = is_wide && !(is_whole && steps as f64 > length);
    let between = (1..steps.saturating_sub(1)).map(|step| {
        let share = step as f64 / (steps - 1) as f64;
        let exact =
            if is_logarithmic { first * libm::pow(ratio, share) } else { first + (last - first) * share };
        let round: f64 = format!("{exact:.1e}").parse().unwrap_or(exact);
        let gap = if is_logarithmic { exact * libm::log(ratio).abs() } else { length } / steps as f64;
        let amount = if (round - exact).abs() < gap / 4.0 { round } else { exact };
        match is_time {
            true => json!(Duration(amount.round() as u64)),
            false => number(if is_whole { amount.round() } else { amount }),
        }
    });
    Ok([ends[0].clone()].into_iter().chain(between).chain([ends[1].clone()]).collect())
}

/// Something sensible to begin with. A second field gets `few`, because each is a curve.
pub fn suggested(field: &Variable, few: bool) -> String {
    let words = field.words();
    let (many, some) = match (field.key(), &field.value) {
        ("python", _) if !words.is_empty() => ("2.7, 3.9, 3.12, 3.14, 3.14t", "2.7, 3.14, 3.14t"),
        _ if !words.is_empty() => return words.join(", "),
        ("switch_interval", _) => ("10us..50ms/20", "500us, 5ms, 50ms"),
        ("check_interval", _) => ("100..100000/10", "100, 1000, 10000"),
        ("nice", _) => ("-15, -10, -5, 0, 5, 10, 15", "-10, 0, 10"),
        ("realtime", _) => ("default, 50", "default, 50"),
        ("seed", _) => ("1..10", "1..3"),
        ("period" | "deadline" | "pickle", Value::Null) => ("100us..100ms", "1ms, 10ms, 100ms"),
        ("rate", Value::Null) => ("10..10000", "100, 1000"),
        ("free_threading_slowdown", _) => ("0..0.4/9", "0, 0.1, 0.4"),
        (_, value) => match magnitude(value) {
            Some(0.0) if value.is_string() => ("0ms, 10us..10ms/7", "0ms, 1ms, 10ms"),
            Some(time) if value.is_string() => {
                let times = |by: f64| Duration(((time * by) as u64).clamp(1, crate::scenario::limits::TIME));
                let [low, own, high] =
                    [0.1, 1.0, if field.path == "duration" { 2.0 } else { 10.0 }].map(times);
                return if few { format!("{low}, {own}, {high}") } else { format!("{low}..{high}/11") };
            }
            Some(_) if field.is_cost() => ("0..0.5/6", "0, 0.1, 0.5"),
            Some(amount) if amount > 8.0 => {
                let [low, high] = [(amount / 4.0).round(), amount * 4.0];
                return if few { format!("{low}, {amount}, {high}") } else { format!("{low}..{high}/16") };
            }
            _ => ("1, 2, 3, 4, 6, 8, 12, 16", "1, 2, 4"),
        },
    };
    if few { some } else { many }.to_owned()
}

/// A field's value, for people.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Null => UNSET.to_owned(),
        Value::String(text) => match parse_duration(text) {
            Ok(time) if time.0 == 0 => "0 ms".to_owned(),
            Ok(time) => readable(time.0),
            Err(_) => text.clone(),
        },
        _ => value.to_string().trim_end_matches(".0").to_owned(),
    }
}
