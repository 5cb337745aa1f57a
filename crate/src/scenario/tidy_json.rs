//! JSON laid out as a person would: whatever fits on a line stays on one.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use serde::Serialize;

use super::limits;
use super::read::parse;
use crate::text::json;

const WIDTH: usize = 88;

/// What the spaces would take past the limit goes without them, so that it can be read again.
pub fn tidy(value: &impl Serialize) -> String {
    let dense = json(value);
    let spaced = parse(&dense).ok().map(|root| lay_out(&root, &dense, 0, WIDTH));
    spaced.filter(|text| text.len() < limits::TEXT_BYTES).unwrap_or(dense)
}

/// `value`, which is part of `source`, on one line if that takes no more than `room`, or else with a line for each member.
fn lay_out(value: &Value, source: &str, depth: usize, room: usize) -> String {
    let (open, close, members): (_, _, Vec<(String, &Value)>) = match value {
        Value::Array(array) => ("[", "]", array.elements.iter().map(|item| (String::new(), item)).collect()),
        Value::Object(object) => {
            let fields = object.properties.iter();
            (
                "{ ",
                " }",
                fields.map(|field| (format!("{}: ", field.name.text(source)), &field.value)).collect(),
            )
        }
        scalar => return scalar.text(source).to_owned(),
    };
    let indent = "  ".repeat(depth + 1);
    let parts: Vec<String> = members
        .iter()
        .map(|(key, item)| {
            key.clone() + &lay_out(item, source, depth + 1, WIDTH.saturating_sub(indent.len() + key.len()))
        })
        .collect();
    let line = format!("{open}{}{close}", parts.join(", "));
    if depth > 0 && line.chars().count() <= room && !line.contains('\n') {
        return line;
    }
    let body = parts.join(&format!(",\n{indent}"));
    format!("{}\n{indent}{body}\n{}{}", open.trim(), &indent[2..], close.trim())
}
