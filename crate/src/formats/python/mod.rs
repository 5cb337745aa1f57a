//! A scenario as a script that does the same work on real CPython.

mod refusals;
mod shared;
mod steps;
mod tables;
mod template;
mod text;

pub use refusals::check;
use serde_json::Value;

use self::shared::Shared;
use self::steps::{Function, queues_carry};
use crate::scenario::{Diagnostics, Scenario};

/// `predicted` is the scenario's simulated result, as JSON.
pub fn script(scenario: &Scenario, predicted: &Value) -> Result<String, Diagnostics> {
    check(scenario)?;
    let (mut shared, queues_carry) = (Shared::new(scenario), queues_carry(scenario));
    let (names, functions): (Vec<String>, Vec<String>) = scenario
        .threads
        .iter()
        .map(|group| Function::write(scenario, group, &mut shared, queues_carry))
        .unzip();
    if shared.needs.contains("long_native") {
        shared.needs.remove("short_native");
    }
    let mut constants = tables::cast(scenario, &names, &mut shared);
    constants.extend(tables::settings(scenario, predicted, &mut shared));

    let mut parts = vec![shared.own.join("\n")];
    parts.extend(functions);
    parts.push(connect(&mut shared));
    parts.push(constants.join("\n"));
    parts.push(format!(
        "# ---- What gilscope predicts\n\n{}",
        tables::prediction(scenario, predicted).join("\n")
    ));
    parts.retain(|part| !part.is_empty());
    Ok(template::fill(&shared.needs, &parts.join("\n\n\n")))
}

fn connect(shared: &mut Shared) -> String {
    if shared.connected.is_empty() {
        return String::new();
    }
    shared.needs.insert("connect");
    let names: Vec<&str> = shared.connected.iter().map(|(name, _)| &**name).collect();
    let lines: String =
        shared.connected.iter().map(|(name, value)| format!("\n    {name} = {value}")).collect();
    let purpose = "Gives this process its ends of the socket pairs.";
    format!("def connect(pairs):\n    \"\"\"{purpose}\"\"\"\n    global {}{lines}", names.join(", "))
}
