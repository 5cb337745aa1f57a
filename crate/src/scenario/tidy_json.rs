//! JSON laid out as a person would: whatever fits on a line stays on one.

use serde::Serialize;
use serde_json::Value;

use super::limits;

const WIDTH: usize = 88;

/// What the spaces would take past the limit goes without them, so that it can be read again.
pub fn tidy(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).expect("a scenario's keys are all text");
    Some(lay_out(&value, 0, WIDTH))
        .filter(|text| text.len() < limits::TEXT_BYTES)
        .unwrap_or_else(|| value.to_string())
}

/// `value` on one line if that takes no more than `room`, or else with a line for each member.
fn lay_out(value: &Value, depth: usize, room: usize) -> String {
    let (open, close, members): (_, _, Vec<(String, &Value)>) = match value {
        Value::Array(items) => ("[", "]", items.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(fields) => (
            "{ ",
            " }",
            fields.iter().map(|(key, item)| (format!("{}: ", Value::from(&**key)), item)).collect(),
        ),
        scalar => return scalar.to_string(),
    };
    let indent = "  ".repeat(depth + 1);
    let parts: Vec<String> = members
        .iter()
        .map(|(key, item)| {
            key.clone() + &lay_out(item, depth + 1, WIDTH.saturating_sub(indent.len() + key.len()))
        })
        .collect();
    let line = format!("{open}{}{close}", parts.join(", "));
    if depth > 0 && line.chars().count() <= room && !line.contains('\n') {
        return line;
    }
    let body = parts.join(&format!(",\n{indent}"));
    format!("{}\n{indent}{body}\n{}{}", open.trim(), &indent[2..], close.trim())
}
