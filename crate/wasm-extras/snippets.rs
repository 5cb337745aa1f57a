//! Writes the Embed dialog's code.

use gilscope::formats::snippets::{Embed, snippets};
use wasm_bindgen::prelude::*;

/// The JSON text of a list of `Snippet`s.
#[wasm_bindgen]
pub fn embed_snippets(site: &str, title: &str, fragment: &str, page_fragment: &str, height: u32) -> String {
    serde_json::json!(snippets(&Embed { site, title, fragment, page_fragment, height })).to_string()
}
