//! What a scenario can say and no real CPython can do.

use crate::scenario::{Action, Diagnostics, Keyword, Profile, Scenario, Scheduler, Step};
use crate::time::grouped;

/// Python compiles 20 nested loops, and the thread's own is one of them.
const DEEPEST: usize = 19;
/// Each takes a line. Only a client's steps, which are written out for each group that serves it, can come to more.
const MOST_TOUCHED: u64 = 250_000;

pub fn check(scenario: &Scenario) -> Result<(), Diagnostics> {
    let mut faults = Diagnostics::default();
    let mut refuse =
        |path: &str, why: &str| faults.add(path, format!("{why} Remove it to run on real Python."));
    if let Some(gil) = scenario.interpreter.gil {
        refuse("interpreter.gil", &format!("CPython never shipped the \"{}\" GIL.", gil.word()));
    }
    if let Some(refcounts) = scenario.interpreter.refcounts {
        refuse(
            "interpreter.refcounts",
            &format!("CPython never shipped {} reference counts.", refcounts.word()),
        );
    }
    if scenario.machine.profile == Profile::Textbook {
        refuse("machine.profile", "No real machine is the \"textbook\" one.");
    }
    if let Some(scheduler) = scenario.machine.scheduler.filter(|&scheduler| scheduler != Scheduler::Fair) {
        refuse(
            "machine.scheduler",
            &format!("A script cannot give its OS the \"{}\" scheduler.", scheduler.word()),
        );
    }
    for (name, _) in scenario.locks.iter().filter(|(_, lock)| lock.inherit) {
        refuse(&format!("locks.{name}.inherit"), "Python has no lock with priority inheritance.");
    }
    for (index, group) in scenario.threads.iter().enumerate() {
        if depth(scenario, &group.steps) > DEEPEST {
            let message =
                format!("Python cannot nest more than {DEEPEST} repeats, counting those of served clients.");
            faults.add(&format!("threads[{index}].steps"), message);
        }
    }
    let steps = scenario.threads.iter().flat_map(|group| scenario.steps_of(group));
    let touches = steps.filter(|step| matches!(step.action, Action::Touch { .. }));
    if touches.map(|step| step.action.names().len() as u64).sum::<u64>() > MOST_TOUCHED {
        let most = grouped(MOST_TOUCHED);
        let message = format!(
            "The touch steps of all groups name more than {most} objects, which is a script's limit. Use fewer."
        );
        faults.add("threads", message);
    }
    if faults.is_empty() { Ok(()) } else { Err(faults) }
}

fn depth(scenario: &Scenario, steps: &[Step]) -> usize {
    let of = |step: &Step| match &step.action {
        Action::Repeat { steps, .. } => 1 + depth(scenario, steps),
        Action::Serve(names) => {
            let served = scenario.clients.iter().filter(|client| names.contains(&client.name));
            served.map(|client| depth(scenario, &client.steps)).max().unwrap_or(0)
        }
        _ => 0,
    };
    steps.iter().map(of).max().unwrap_or(0)
}
