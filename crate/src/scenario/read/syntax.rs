//! JSON text to a tree, allowing the comments and trailing commas that people write.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::scenario::Diagnostics;

const LENIENCY: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: true,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    // With this, `1 000` would read as two numbers.
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Result<Value<'_>, Diagnostics> {
    let parsed =
        parse_to_ast(text, &CollectOptions::default(), &LENIENCY).map_err(|error| explain(&error, text))?;
    parsed.value.ok_or_else(|| Diagnostics::of("The text is empty. A scenario needs at least \"threads\"."))
}

fn explain(error: &ParseError, text: &str) -> Diagnostics {
    let rest = text.get(error.range().start..).unwrap_or_default();
    let line = text.lines().nth(error.line_display() - 1).unwrap_or_default();
    let hint = if text.contains('\0') {
        " The text looks like UTF-16. Save it as UTF-8."
    } else if rest.starts_with(['“', '”', '„', '‘', '’']) {
        " These are smart quotes. JSON needs straight ones: \"."
    } else if line.matches(['“', '”']).count() % 2 == 1 {
        " This line mixes smart quotes in. JSON needs straight ones: \"."
    } else if rest.starts_with("```") {
        " Leave out Markdown's ``` lines."
    } else if ["'", "True", "False", "None"].iter().any(|python| rest.starts_with(python)) {
        " This looks like a Python dict. JSON needs double quotes, true and false: print it with json.dumps."
    } else if error.to_string().starts_with("Unterminated") {
        " A bracket or a quote is not closed, or the text was cut short."
    } else {
        ""
    };
    let mut faults = Diagnostics::of(format!("Not valid JSON. {error}.{hint}"));
    faults.listed[0].line = Some(error.line_display() as u32);
    faults
}

/// The line of the field at `path`, or of its nearest ancestor that the text has.
pub fn line_of(path: &str, root: &Value, text: &str) -> u32 {
    let mut value = root;
    for key in path.split(['.', '[', ']']).filter(|key| !key.is_empty()) {
        let inner = match value {
            Value::Object(object) => object.get(key).map(|field| &field.value),
            Value::Array(array) => key.parse().ok().and_then(|index: usize| array.elements.get(index)),
            _ => None,
        };
        let Some(inner) = inner else { break };
        value = inner;
    }
    text[..value.start()].matches('\n').count() as u32 + 1
}
