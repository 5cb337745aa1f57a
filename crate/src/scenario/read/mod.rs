//! From text to a checked scenario. Every interface reads through here, and gets every fault at once.

mod fields;
mod node;
mod steps;
mod syntax;

use std::cell::RefCell;

pub(super) use node::Fields;
use node::Node;

use super::{Diagnostics, Scenario, check, limits};

pub fn read(text: &str) -> Result<Scenario, Diagnostics> {
    if text.len() > limits::TEXT_BYTES {
        return Err(Diagnostics::of("The scenario is over the limit of 1 MB."));
    }
    let text = text.trim_start_matches('\u{feff}');
    let root = syntax::parse(text)?;
    let faults = RefCell::default();
    let scenario = fields::scenario(&Node::root(&root, &faults));
    let mut faults: Diagnostics = faults.into_inner();
    if let Some(scenario) = scenario {
        check::check(&scenario, &mut faults);
        if faults.is_empty() {
            return Ok(scenario);
        }
    }
    for fault in &mut faults.listed {
        fault.line = Some(syntax::line_of(&fault.path, &root, text));
    }
    Err(faults)
}
