//! What the page loads once the first chart is drawn and something more is wanted. Scenarios and results
//! cross as JSON text, and faults are thrown as the JSON text of a list of `Diagnostic`s.

mod accuracy;
mod batches;
mod comparing;
mod editor;
mod exports;
mod files;
mod lessons;
mod plots;
mod snippets;

use gilscope::scenario::Diagnostics;

fn thrown(faults: Diagnostics) -> String {
    serde_json::json!(faults).to_string()
}
