//! Forms for a whole scenario, and the edits that they make.
//!
//! They work on JSON and not on a `Scenario`, because a scenario that is being built often cannot run yet. Each field
//! in that JSON is sound on its own: a value that is not is refused, and stays in the box where it was typed.

mod arranging;
mod change;
mod form;
mod inputs;
mod items;
mod layout;
mod names;
mod offers;
mod place;
mod typed;
mod wording;

use serde_json::{Value, json};

pub use change::{Change, Changed, Verb};
pub use form::{Form, Input, List, Offer, Panel, Part, Widget};

use crate::scenario::{Diagnostics, SCHEMA_KEY, Scenario, Shape, tidy};
use place::Place;

/// A scenario's JSON, which may have faults in how its fields go together.
#[derive(Clone, Debug)]
pub struct Draft(Value);

impl Draft {
    pub fn empty() -> Self {
        Self(json!({"threads": []}))
    }

    /// `json` is a written `Scenario`, or what an earlier change gave.
    pub fn new(json: &str) -> Result<Self, Diagnostics> {
        let mut root: Value =
            serde_json::from_str(json).map_err(|error| Diagnostics::of(error.to_string()))?;
        let mut in_full = Vec::new();
        Place::root(&root).visit(&mut |place| match place.shape {
            Shape::Brief(fields) if !place.value.is_object() => {
                in_full.push((place.path.clone(), json!({fields[0].key: place.value})));
            }
            _ => {}
        });
        for (path, value) in in_full {
            *place::slot(&mut root, &path) = value;
        }
        Ok(Self(root))
    }

    pub fn to_json(&self) -> String {
        tidy(&self.0)
    }
}

/// A scenario as a file that tells a code editor where its schema is.
pub fn file_text(scenario: &Scenario, schema_address: &str) -> String {
    let mut file = json!(scenario);
    if let Value::Object(fields) = &mut file {
        fields.shift_insert(0, SCHEMA_KEY.into(), schema_address.into());
    }
    tidy(&file) + "\n"
}
