//! Whether threads that add to one counter lose updates, and why or why not.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::inquest::Inquest;
use super::measures::percent;
use super::{Case, Finding, Kind, Severity};
use crate::analysis::Report;
use crate::analysis::sentence::{Sentence, say};
use crate::scenario::{Action, Client, Group, Instruction, Keyword, Python, Statement, all_steps};

pub fn counter(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let (counter, (expected, actual)) = (find(**run)?, counter_totals(run.report));
    let (thread, place) = run.first_lost_update().unwrap_or((*counter.adders.first()?, run.since(0)));
    let (kind, severity) = match actual < expected {
        true => (Kind::LostUpdates, Severity::Fault),
        false => (Kind::NoLostUpdates, Severity::Featured),
    };
    let finding = run.finding(kind, counter.sentence(**run), thread, place).ranked(severity);
    Some(finding.with("expected", expected as f64).with("actual", actual as f64))
}

/// The instructions from reading the counter to writing it back.
pub fn counter_window(instructions: &[Instruction]) -> Option<RangeInclusive<usize>> {
    let accesses = |instruction: &Instruction| instruction.counter.is_some();
    Some(instructions.iter().position(accesses)?..=instructions.iter().rposition(accesses)?)
}

fn can_switch_in_window(statement: Statement, python: Python) -> bool {
    let instructions = statement.instructions(python);
    counter_window(&instructions)
        .is_some_and(|window| instructions[*window.start()..*window.end()].iter().any(|each| each.can_switch))
}

struct Counter {
    /// The threads that add to a counter.
    adders: Vec<usize>,
    /// The one with a place to switch in its window, if any has.
    statement: Statement,
}

fn adds(action: &Action) -> Option<Statement> {
    match *action {
        Action::Statement { statement, .. } if statement != Statement::Countdown => Some(statement),
        _ => None,
    }
}

fn find(run: Case) -> Option<Counter> {
    run.report.counters.first()?;
    let is_adder = run.having(&|action| adds(action).is_some());
    let adders: Vec<_> = run.python_threads().filter(|&thread| is_adder(thread)).collect();
    let racy = |statement: &Statement| can_switch_in_window(*statement, run.scenario.interpreter.python);
    let actions = run.groups().flat_map(|group| run.actions(run.members(group).start));
    let statement = actions.filter_map(adds).max_by_key(racy)?;
    Some(Counter { adders, statement })
}

/// The additions made, and the counters' sum.
pub fn counter_totals(report: &Report) -> (u64, u64) {
    report
        .counters
        .iter()
        .fold((0, 0), |(made, sum), counter| (made + counter.expected, sum + counter.actual))
}

/// Keeps those of `common` that the group holds at each of its own additions. `None` stands for all locks.
fn narrow<'a>(common: &mut Option<Vec<&'a str>>, group: &'a Group) {
    let mut held = BTreeSet::new();
    for step in all_steps(&group.steps) {
        match &step.action {
            Action::Acquire(lock) => _ = held.insert(lock.as_str()),
            Action::Release(lock) => _ = held.remove(lock.as_str()),
            action if adds(action).is_some() => {
                common
                    .get_or_insert_with(|| held.iter().copied().collect())
                    .retain(|lock| held.contains(lock));
            }
            _ => {}
        }
    }
}

impl Counter {
    fn common_lock(run: Case<'_>) -> Option<&str> {
        // Additions in a client's steps are not followed, so no lock is claimed for them.
        let has_addition =
            |client: &Client| all_steps(&client.steps).any(|step| adds(&step.action).is_some());
        if run.scenario.clients.iter().any(has_addition) {
            return None;
        }
        let mut common = None;
        run.groups().for_each(|group| narrow(&mut common, &run.scenario.threads[group]));
        common?.first().copied()
    }

    fn sentence(&self, run: Case) -> Sentence {
        let (expected, actual) = counter_totals(run.report);
        if actual >= expected {
            return self.tell_why_safe(run);
        }
        let lost = percent((expected - actual) as f64 / expected as f64);
        let told = say(format!("The threads lose {lost} of their updates. ")).code(self.statement.word());
        told.say(match run.report.gils.is_empty() {
            true => " reads the counter and later writes it back. With no GIL, another thread can add to it in between at any time.",
            false => " is several instructions, and the GIL can change hands between the read and the write. The write then wipes out all that was added in between.",
        })
    }

    fn tell_why_safe(&self, run: Case) -> Sentence {
        let (told, python) = (say("No update is lost. "), run.scenario.interpreter.python);
        if self.adders.len() <= run.report.counters.len() {
            told.say("No two threads share a ").code("counter").say(".")
        } else if let Some(lock) = Self::common_lock(run) {
            let told = told.say("Each thread holds ").code(lock).say(" from reading ").code("counter");
            told.say(" to writing it back, so no other can come in between.")
        } else if !run.report.gils.is_empty() && !can_switch_in_window(self.statement, python) {
            let told = told.say(format!("Python {python} never switches threads in the middle of "));
            told.code(self.statement.word()).say(". That is an accident of this version, and not a promise.")
        } else {
            let told = told.say("No thread happened to come between another's read and write of ");
            told.code("counter").say(", but nothing prevents it.")
        }
    }
}
