//! Values as people type them, and as a form shows them.

use serde_json::{Value, json};

use super::names::texts;
use crate::controls::percentage;
use crate::scenario::{Duration, Named, Shape, limits, parse_duration};
use crate::time::{MILLISECOND, Nanos, grouped, readable, three_digits};

/// A fraction, which forms show as a percentage.
pub fn is_share(shape: &Shape) -> bool {
    matches!(shape, Shape::Number { most: 1.0, whole: false, .. })
}

/// What makes no sense stays text, for the reader to say why.
pub fn value(shape: &Shape, typed: &str) -> Value {
    let text = typed.trim();
    let listed = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
    match shape {
        Shape::Text => typed.into(),
        Shape::Flag => (text == "true").into(),
        Shape::Number { .. } if is_share(shape) => percentage(text).map_or_else(|_| text.into(), Value::from),
        Shape::Number { .. } | Shape::Passes { .. } => number(text).unwrap_or_else(|| text.into()),
        Shape::Duration { .. } | Shape::Length => {
            parse_duration(text).map_or_else(|_| text.into(), |time| json!(time))
        }
        Shape::Names(Named::Client) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
        Shape::Names(_) => listed().collect(),
        Shape::List(item) => listed().map(|text| value(item, text)).collect(),
        _ => text.into(),
    }
}

/// Commas count only between thousands, since `1,5` may mean one and a half.
fn number(text: &str) -> Option<Value> {
    let number = text.replace([',', '_'], "").parse::<f64>().ok().filter(|number| number.is_finite())?;
    let is_whole = number.fract() == 0.0 && number.abs() <= limits::WHOLE_NUMBER as f64;
    (!text.contains(',') || grouped(number) == text)
        .then(|| if is_whole { json!(number as i64) } else { json!(number) })
}

/// Text that gives the same value back.
pub fn shown(shape: &Shape, value: &Value) -> String {
    match (shape, value) {
        (_, Value::Null) => String::new(),
        (Shape::List(item), Value::Array(items)) => {
            items.iter().map(|value| shown(item, value)).collect::<Vec<_>>().join(", ")
        }
        (Shape::Names(Named::Client), _) => json!(texts(value)).to_string(),
        (Shape::Names(_), _) => texts(value).join(", "),
        (Shape::Duration { .. } | Shape::Length, Value::String(exact)) => match time_in(value) {
            0 => "0 ms".into(),
            time if parse_duration(&readable(time)) == Ok(Duration(time)) => readable(time),
            _ => exact.clone(),
        },
        (_, Value::Number(number)) => match number.as_f64().unwrap_or_default() {
            share if is_share(shape) => format!("{}%", three_digits(share * 100.0)),
            large if large >= 10_000.0 => grouped(large),
            small => small.to_string(),
        },
        (_, Value::String(text)) => text.clone(),
        _ => value.to_string(),
    }
}

pub fn time_in(value: &Value) -> Nanos {
    value.as_str().and_then(|text| parse_duration(text).ok()).map_or(0, |time| time.0)
}

/// The durations in a length, in order.
fn bounds(length: &mut Value) -> Vec<&mut Value> {
    match length {
        Value::Array(items) => items.iter_mut().flat_map(bounds).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(bounds).collect(),
        time => vec![time],
    }
}

/// One end of a distribution, `moved` past the other, takes it along.
pub fn keep_in_order(length: &mut Value, moved: &Value) {
    if let [low, high] = &mut bounds(length)[..]
        && time_in(low) > time_in(high)
    {
        (**low, **high) = (moved.clone(), moved.clone());
    }
}

/// A length of about the same size with another distribution, or with none.
pub fn redrawn(length: &Value, distribution: &str) -> Value {
    let times: Vec<Nanos> = bounds(&mut length.clone()).into_iter().map(|time| time_in(time)).collect();
    let typical = match times[..] {
        [least, most] if length.get("uniform").is_some() => least.midpoint(most),
        _ => times.first().copied().unwrap_or_default(),
    };
    let centre = if typical == 0 { MILLISECOND } else { typical };
    let time = |nanos: Nanos| Duration(nanos.min(limits::TIME));
    match distribution {
        "exponential" => json!({"exponential": time(centre)}),
        "uniform" => json!({"uniform": [time(centre / 2), time(centre + centre / 2)]}),
        "lognormal" => json!({"lognormal": {"median": time(centre), "p99": time(centre * 5)}}),
        _ => json!(time(typical)),
    }
}
