//! The format as a JSON Schema, for editors and other tools. Rules that span several fields are beyond it.

use serde_json::{Map, Value, json};

use super::{Field, SCHEMA_KEY, Shape, distributions, format, limits, step_kinds};

/// Its name on the site.
pub const FILE_NAME: &str = "scenario.schema.json";

const DURATION: &str = r"^ *([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *([nuµμm]?s|[num]?sec) *$";

pub fn json_schema() -> Value {
    let mut fields = format();
    fields.insert(0, Field::new(SCHEMA_KEY, "Schema", "The address of this schema.", Shape::Text));
    let drawn = distributions().into_iter().map(|field| {
        let (key, mut choice) = (field.key, record(&[Field { required: true, ..field.clone() }]));
        if matches!(field.shape, Shape::List(_)) {
            extend(&mut choice["properties"][key], json!({"minItems": 2, "maxItems": 2}));
        }
        choice
    });
    let steps: Vec<Value> = step_kinds().iter().map(|fields| record(fields)).collect();
    let mut schema =
        json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A gilscope scenario"});
    extend(&mut schema, record(&fields));
    schema["$defs"] = json!({
        "name": {"type": "string", "minLength": 1, "maxLength": limits::NAME_CHARS},
        "duration": {"type": "string", "pattern": DURATION, "examples": ["5ms"]},
        "length": {"anyOf": ([defined("duration")].into_iter().chain(drawn).collect::<Vec<_>>())},
        "steps": {"type": "array", "minItems": 1, "items": {"anyOf": steps}},
    });
    schema
}

fn extend(schema: &mut Value, more: Value) {
    if let (Value::Object(schema), Value::Object(more)) = (schema, more) {
        schema.extend(more);
    }
}

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn record(fields: &[Field]) -> Value {
    let property = |field: &Field| {
        let mut property = json!({"title": field.label, "description": field.help});
        extend(&mut property, of(&field.shape));
        // No steps are written as no field.
        if !field.default.is_null() && !matches!(field.shape, Shape::Steps) {
            property["default"] = field.default.clone();
        }
        (field.key.to_owned(), property)
    };
    let properties: Map<String, Value> = fields.iter().map(property).collect();
    let required: Vec<&str> = fields.iter().filter(|field| field.required).map(|field| field.key).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn of(shape: &Shape) -> Value {
    match shape {
        Shape::Text => json!({"type": "string"}),
        Shape::Label | Shape::OwnName(_) | Shape::Name(_) => defined("name"),
        Shape::Names(_) => json!({"anyOf": [
            defined("name"),
            {"type": "array", "items": defined("name"), "minItems": 1, "uniqueItems": true},
        ]}),
        Shape::Flag => json!({"type": "boolean"}),
        &Shape::Number { least, most, whole: true } => {
            json!({"type": "integer", "minimum": least as i64, "maximum": most as i64})
        }
        Shape::Number { least, most, .. } => json!({"type": "number", "minimum": least, "maximum": most}),
        &Shape::Passes { most } => {
            json!({"anyOf": [of(&Shape::Number { least: 0.0, most, whole: true }), {"const": "forever"}]})
        }
        Shape::Duration { .. } => defined("duration"),
        Shape::Length => defined("length"),
        Shape::Word(words) => json!({"enum": words}),
        Shape::Steps => defined("steps"),
        Shape::Record(fields) => record(fields),
        Shape::Brief(fields) => json!({"anyOf": [of(&fields[0].shape), record(fields)]}),
        Shape::List(item) => json!({"type": "array", "items": of(item)}),
        Shape::Map(_, entry) => json!({"type": "object", "additionalProperties": of(entry)}),
    }
}
