//! The editor's forms and edits, and the files that it saves.

use std::collections::BTreeSet;

use gilscope::editor::{Draft, file_text};
use gilscope::scenario::{Diagnostics, read, schema};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::thrown;

/// A `Form`, with the panels at the paths in `open` filled in.
#[wasm_bindgen]
pub fn draft_form(draft: &str, open: Vec<String>) -> Result<String, String> {
    Ok(json!(Draft::new(draft).map_err(thrown)?.form(&BTreeSet::from_iter(open))).to_string())
}

/// Takes a `Change` and gives what is `Changed`.
#[wasm_bindgen]
pub fn change_draft(draft: &str, change: &str, open: Vec<String>) -> Result<String, String> {
    let change = serde_json::from_str(change).expect("the page passes on a form's own verb");
    let changed = Draft::new(draft).map_err(thrown)?.changed(&change, &BTreeSet::from_iter(open));
    changed.map(|changed| json!(changed).to_string()).map_err(|refusal| thrown(Diagnostics::of(refusal)))
}

#[wasm_bindgen]
pub fn empty_draft() -> String {
    Draft::empty().to_json()
}

#[wasm_bindgen]
pub fn scenario_file(scenario: &str, schema_address: &str) -> Result<String, String> {
    read(scenario).map(|scenario| file_text(&scenario, schema_address)).map_err(thrown)
}

#[wasm_bindgen]
pub fn schema_name() -> String {
    schema::FILE_NAME.to_owned()
}

/// The build calls this, to put the schema in the site.
#[wasm_bindgen]
pub fn schema_text() -> String {
    format!("{:#}\n", schema::json_schema())
}
