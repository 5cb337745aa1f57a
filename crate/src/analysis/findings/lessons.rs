//! What a scenario shows by its very setting: another design of GIL, or a loop's real instructions.

use super::inquest::Inquest;
use super::measures::counted;
use super::{Finding, Kind, Severity};
use crate::analysis::sentence::say;
use crate::scenario::{GilKind, Keyword, Profile};
use crate::time::readable;

pub fn unshipped_gil(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let rule = match run.scenario.interpreter.gil?.word() {
        "priority" => {
            "This GIL lets a thread that does I/O take it at once from one that only computes.".into()
        }
        "inherit" => "This GIL lends its holder the OS priority of its most urgent waiter.".into(),
        "fifo" => "This GIL goes to its waiters strictly in the order that they came.".into(),
        "keep-on-instant-io" => "This GIL is kept through any system call that will not block.".into(),
        other => format!("This is the \"{other}\" GIL."),
    };
    let finding = run.general(Kind::UnshippedGil, say(rule), run.python_threads().next()?);
    Some(finding.with("switches", run.gil_total(|gil| gil.switches)).ranked(Severity::Featured))
}

/// Only when statements are all that a group runs, and there is a GIL to switch.
pub fn ticks(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let (listing, interpreter) = (run.report.statements.first()?, &run.scenario.interpreter);
    run.report.gils.first()?;
    let only_statements = |&group: &usize| {
        run.scenario.threads[group].steps.iter().all(|step| step.action.key() == "statement")
    };
    let thread = run.members(run.groups().find(only_statements)?).start;
    let instructions = listing.instructions.len() as f64;
    let switches = listing.instructions.iter().filter(|instruction| instruction.can_switch).count() as f64;
    let told = say("One pass of the loop around ").code(listing.statement.word());
    let told = told.say(format!(" is {}", counted(instructions, "instruction"))).say(match interpreter.gil_kind() {
        GilKind::Old => format!(
            ", but only {}. The old GIL counts ticks and not time: its holder lets go every {}.",
            counted(switches, "tick"),
            counted(interpreter.check_interval, "tick"),
        ),
        _ => format!(
            ", with {} to switch threads. The holder lets go there only when a waiter has asked, after {}.",
            counted(switches, "place"),
            readable(interpreter.switch_interval.0),
        ),
    });
    // On a real machine the loop is a benchmark, and what it costs comes first.
    let is_exercise = run.scenario.machine.profile == Profile::Textbook && run.report.counters.is_empty();
    let finding = run
        .general(Kind::Ticks, told, thread)
        .with("instructions", instructions)
        .with("switch_points", switches);
    Some(finding.ranked(if is_exercise { Severity::Featured } else { Severity::Note }))
}
