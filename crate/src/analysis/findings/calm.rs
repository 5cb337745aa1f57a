//! Nothing holds the threads up for long: why not, and what limits the run instead.

use std::collections::BTreeMap;

use super::inquest::Inquest;
use super::measures::{counted, gil_wait, millis, percent, share};
use super::service::QUEUED_SHARE;
use super::{Case, Finding, Kind, Severity};
use crate::analysis::Outcome;
use crate::analysis::sentence::{Sentence, name, say};
use crate::order::{SmallMap, set_of};
use crate::scenario::{Action, GilKind};
use crate::time::{Nanos, readable};

/// A run that was cut short has not shown that it is healthy.
pub fn all_clear(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let is_problem = |finding: &Finding| {
        matches!(finding.severity, Severity::Fault | Severity::Symptom) || finding.cost.lost_ms > 0.0
    };
    if found.iter().any(is_problem) {
        return None;
    }
    let deadlines = run.groups().find_map(|group| super::priority::tell_deadlines(run, group));
    let told = match run.python_threads().next() {
        Some(_) => deadlines.unwrap_or_default().then(tell_gil(**run)).then(tell_limit(run)),
        None => say("There are no threads to run."),
    };
    let finding = match run.report.outcome {
        Outcome::Budget => {
            let caveat = say(format!("Only the first {} was simulated. ", millis(run.report.elapsed_ms)));
            run.general(Kind::CutShort, caveat.then(told), 0)
        }
        _ => run.general(Kind::Healthy, told, 0),
    };
    Some(
        finding
            .with("gil_wait_share", share(run.python_reports(), gil_wait))
            .with("core_use", run.core_use()),
    )
}

/// An object that two threads of one process touch, and they do nothing else.
fn shared_object(run: Case<'_>) -> Option<&String> {
    let mut users_by_process: SmallMap<&str, BTreeMap<&str, usize>> = SmallMap::default();
    let does_more = run.having(&|action| !matches!(action.key(), "touch" | "repeat"));
    run.python_threads().filter(|&thread| !does_more(thread)).find_map(|thread| {
        let users = users_by_process.entry(&run.report.threads[thread].process);
        run.actions(thread)
            .flat_map(Action::names)
            .find(|&object| *users.entry(object).or_insert(thread) != thread)
    })
}

/// The process that costs most to start, if any costs anything.
fn slowest_start(run: Case<'_>) -> Option<(&String, Nanos)> {
    let processes = run.groups().map(|group| &run.scenario.threads[group].process);
    let costs = processes.map(|name| (name, run.scenario.process(name).startup().0));
    costs.filter(|&(_, startup)| startup > 0).max_by_key(|&(_, startup)| startup)
}

fn tell_gil(run: Case) -> Sentence {
    let (interpreter, threads) = (&run.scenario.interpreter, || run.python_reports());
    let longest = threads().map(|thread| share([thread], gil_wait)).fold(0.0, f64::max);
    let calls_native = run.python_threads().any(run.having(&|action| action.key() == "native"));
    let released = share(threads(), |thread| thread.state_ms.running);
    let processes = set_of(threads().map(|thread| &*thread.process));
    match (run.report.gils.len(), threads().count()) {
        _ if run.locks_each_object() => {
            say("A lock in each object keeps its count right without a GIL, but every use must take it. ")
        }
        (0, _) if interpreter.python.gil() != GilKind::None => {
            say("With the GIL taken away, any thread that has a core can run Python. ")
        }
        (0, _) => say(format!(
            "Python {} has no GIL, so any thread that has a core can run Python. ",
            interpreter.python
        )),
        (_, 1) => name(run.name(0)).say(" has the GIL to itself, and never waits for it. "),
        (gils @ 2.., _) => {
            let owners = if gils > processes.len() { "interpreters" } else { "processes" };
            say(format!("Each of the {gils} {owners} has its own GIL, so none waits for another's. "))
        }
        _ if calls_native && released >= 0.5 => {
            say("Threads let go of the GIL for each ").code("native").say(format!(
                " call, and run without it {} of the time, so they seldom wait for it. ",
                percent(released)
            ))
        }
        _ if longest == 0.0 => say("No thread ever waits for the GIL. "),
        _ => say(format!(
            "The GIL costs little: the worst-off thread waits for it {} of its time. ",
            percent(longest)
        )),
    }
}

fn tell_limit(run: &Inquest) -> Sentence {
    let (machine, used) = (&run.scenario.machine, run.core_use());
    let usage = format!("The run uses {} of its {}.", percent(used), counted(machine.cores, "core"));
    let travels = run.scenario.interpreter.python.gil() == GilKind::None
        && used * f64::from(machine.cores) > 1.0
        && machine.resolved_costs().cache_transfer > 0;
    let queued = run.pools.iter().map(|pool| pool.queued_time / pool.open_time).fold(0.0, f64::max);
    if let Some(object) = shared_object(**run).filter(|_| travels) {
        say("But they share ")
            .code(object)
            .say(", and each touch waits for its memory to come from another core.")
    } else if let Some((process, startup)) = slowest_start(**run) {
        say("But each ").code(process).say(format!(" process takes {} to start. {usage}", readable(startup)))
    } else if queued >= QUEUED_SHARE {
        say(format!("Requests spend {} of their time in line behind each other. {usage}", percent(queued)))
    } else {
        say(usage)
    }
}
