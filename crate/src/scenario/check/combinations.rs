//! Fields that are each sound, but not together.

use std::collections::BTreeSet;

use crate::scenario::{Diagnostics, GilKind, Length, Scenario};

pub fn check(scenario: &Scenario, faults: &mut Diagnostics) {
    interpreter(scenario, faults);
    for (index, client) in scenario.clients.iter().enumerate() {
        if client.rate.is_some() && (client.count != 1 || client.think != Length::default()) {
            let message =
                "A client has either a \"rate\", or callers with \"count\" and \"think\". Remove one.";
            faults.add(&format!("clients[{index}].rate"), message);
        }
    }
    let (python, cores) = (scenario.interpreter.python, scenario.machine.cores);
    let mut have_main = BTreeSet::new();
    for (index, group) in scenario.threads.iter().enumerate() {
        let mut fault =
            |field: &str, message: &str| faults.add(&format!("threads[{index}].{field}"), message);
        if group.main && (group.count > 1 || !have_main.insert(&*group.process)) {
            fault("main", "A process has one main thread. Mark one group, with a \"count\" of 1.");
        }
        if group.main && group.subinterpreter {
            fault(
                "main",
                "Only the main interpreter handles signals. Remove \"main\" or \"subinterpreter\".",
            );
        }
        if group.subinterpreter && !python.has_own_gil_subinterpreters() {
            fault(
                "subinterpreter",
                &format!("Python {python} cannot give a subinterpreter its own GIL. Use 3.12 or later."),
            );
        }
        if group.deadline.is_some() && group.period.is_none() {
            fault("deadline", "A deadline counts from the start of each period. Add a \"period\".");
        }
        if let Some(core) = group.affinity.iter().find(|&&core| core >= cores) {
            fault(
                "affinity",
                &format!("There is no core {core}. This machine has cores 0 to {}.", cores - 1),
            );
        }
    }
}

fn interpreter(scenario: &Scenario, faults: &mut Diagnostics) {
    let interpreter = &scenario.interpreter;
    let python = interpreter.python;
    if interpreter.gil.is_some() && interpreter.refcounts.is_some() {
        faults.add(
            "interpreter.gil",
            "\"refcounts\" removes the GIL, so there is none to replace. Remove one.",
        );
    } else if interpreter.gil.is_some() && python.gil() != GilKind::New {
        let message = format!(
            "These designs replace the GIL of 3.2 to 3.15, not that of {python}. Change one or the other."
        );
        faults.add("interpreter.gil", message);
    }
    if interpreter.refcounts.is_some() && python.gil() == GilKind::None {
        let message = format!(
            "Python {python} has its own way to count references. Use a version with a GIL to remove."
        );
        faults.add("interpreter.refcounts", message);
    }
}
