//! From text to a checked scenario. Every interface reads through here, and gets every fault at once.

pub(super) mod kinds;
mod node;
mod steps;
mod syntax;

use std::cell::RefCell;

pub(super) use node::Fields;
use node::Node;
pub use steps::{distributions, step_kinds};
pub(super) use syntax::parse;

use super::{Diagnostics, Field, Machine, Scenario, check, limits};

/// The key by which a file names its JSON Schema, for editors. It means nothing to a run.
pub const SCHEMA_KEY: &str = "$schema";

/// An object of the format. `record!` declares one.
pub(super) trait Record: Sized {
    /// `None` when too much is missing to check the rest without false alarms.
    fn read(fields: &mut Fields) -> Option<Self>;

    fn fields() -> Vec<Field>;
}

/// The fields at the top of a scenario, and through them all the rest.
pub fn format() -> Vec<Field> {
    Scenario::fields()
}

pub fn read(text: &str) -> Result<Scenario, Diagnostics> {
    read_with(text, check::check)
}

/// Checks each field, but not how they go together, so what it gives may not be fit to run.
pub fn read_fields(text: &str) -> Result<Scenario, Diagnostics> {
    read_with(text, |_, _| ())
}

fn read_with(text: &str, check: fn(&Scenario, &mut Diagnostics)) -> Result<Scenario, Diagnostics> {
    if text.len() > limits::TEXT_BYTES {
        return Err(too_long());
    }
    let text = text.trim_start_matches('\u{feff}');
    let root = parse(text)?;
    let faults = RefCell::default();
    let scenario = scenario(&Node::root(&root, &faults));
    let mut faults: Diagnostics = faults.into_inner();
    if let Some(scenario) = scenario {
        check(&scenario, &mut faults);
        if faults.is_empty() {
            return if outgrows_limit(text, &scenario) { Err(too_long()) } else { Ok(scenario) };
        }
    }
    for fault in &mut faults.listed {
        fault.line = Some(syntax::line_of(&fault.path, &root, text));
    }
    Err(faults)
}

pub(crate) fn too_long() -> Diagnostics {
    Diagnostics::of("The scenario is over the limit of 1 MB.")
}

/// A link holds strict JSON, which can be longer than what was typed, and must open again.
fn outgrows_limit(text: &str, scenario: &Scenario) -> bool {
    const MOST_GROWTH: usize = 8;
    text.len() > limits::TEXT_BYTES / MOST_GROWTH && crate::text::json(scenario).len() > limits::TEXT_BYTES
}

/// A file's `machine`, if it has one, read as leniently and checked as strictly as a scenario.
pub fn read_machine(text: &str) -> Result<Option<Machine>, Diagnostics> {
    let text = text.trim_start_matches('\u{feff}');
    let root = parse(text)?;
    if root.as_object().and_then(|object| object.get("machine")).is_none() {
        return Ok(None);
    }
    let faults = RefCell::default();
    let top = Node::root(&root, &faults);
    let machine = top.fields().and_then(|mut fields| fields.get("machine")?.object(Machine::read));
    let faults: Diagnostics = faults.into_inner();
    if faults.is_empty() { Ok(machine) } else { Err(faults) }
}

fn scenario(node: &Node) -> Option<Scenario> {
    // A newer format's fields would all be reported as unknown, which hides the real cause.
    let version =
        node.value.as_object().and_then(|object| object.get_number("version")?.value.parse::<u64>().ok());
    if let Some(newer) = version.filter(|&version| version > Scenario::FORMAT_VERSION.into()) {
        return node.fault(format!(
            "version: This scenario is in format version {newer}, from a newer gilscope. This one reads version {}.",
            Scenario::FORMAT_VERSION
        ));
    }
    if node.value.as_object().is_some_and(|object| object.get("traceEvents").is_some()) {
        return node.fault(
            "This is a recording or a trace, not a scenario. Drop a recording on the page to open it.",
        );
    }
    node.object(|fields| {
        fields.get(SCHEMA_KEY).and_then(|address| address.text());
        Scenario::read(fields)
    })
}
