//! JSON laid out as a person would: whatever fits on a line stays on one.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use serde::Serialize;

use super::limits;
use super::read::parse;
use crate::text::json;

const WIDTH: usize = 88;
const INDENT: &str = "  ";

/// What the spaces would take past the limit goes without them, so that it can be read again.
pub fn tidy(value: &impl Serialize) -> String {
    let dense = json(value);
    let spaced = parse(&dense).ok().map(|root| {
        let mut layout = Layout { source: &dense, text: String::new() };
        layout.write(&root, Some(0));
        layout.text
    });
    spaced.filter(|text| text.len() < limits::TEXT_BYTES).unwrap_or(dense)
}

struct Layout<'a> {
    source: &'a str,
    text: String,
}

impl Layout<'_> {
    /// With a line for each member if it has a `depth`, or else on one line.
    fn write(&mut self, value: &Value, depth: Option<usize>) {
        let (brackets, count) = match value {
            Value::Array(array) => (["[", "", "]"], array.elements.len()),
            Value::Object(object) => (["{", " ", "}"], object.properties.len()),
            scalar => return self.text.push_str(scalar.text(self.source)),
        };
        let ([open, padding, close], inner) = (brackets, depth.map(|depth| depth + 1));
        self.text.push_str(open);
        self.break_or(inner, padding);
        for index in 0..count {
            if index > 0 {
                self.text.push(',');
                self.break_or(inner, " ");
            }
            let start = self.text.len();
            let member = self.begin_member(value, index);
            self.fit(member, inner, self.text.len() - start);
        }
        self.break_or(depth, padding);
        self.text.push_str(close);
    }

    /// Writes its key, if it has one.
    fn begin_member<'tree>(&mut self, value: &'tree Value<'tree>, index: usize) -> &'tree Value<'tree> {
        match value {
            Value::Array(array) => &array.elements[index],
            Value::Object(object) => {
                let field = &object.properties[index];
                self.text.push_str(field.name.text(self.source));
                self.text.push_str(": ");
                &field.value
            }
            scalar => scalar,
        }
    }

    /// On one line if there is room after the indent and the key.
    fn fit(&mut self, value: &Value, depth: Option<usize>, key_length: usize) {
        let Some(depth) = depth else { return self.write(value, None) };
        let (start, room) = (self.text.len(), WIDTH.saturating_sub(depth * INDENT.len() + key_length));
        let fits = |text: &str| text.len() <= room || text.chars().nth(room).is_none();
        if fits(value.text(self.source)) {
            self.write(value, None);
            if fits(&self.text[start..]) {
                return;
            }
            self.text.truncate(start);
        }
        self.write(value, Some(depth));
    }

    fn break_or(&mut self, depth: Option<usize>, gap: &str) {
        self.text.push_str(if depth.is_some() { "\n" } else { gap });
        (0..depth.unwrap_or(0)).for_each(|_| self.text.push_str(INDENT));
    }
}
