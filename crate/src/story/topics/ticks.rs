//! A loop run as its real instructions: where it can be switched out.

use super::Topic;
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::scenario::GilKind;
use crate::story::Facts;
use crate::story::figures::{Figure, figure, tally};
use crate::story::focus::{Search, ring};
use crate::time::{readable, three_digits};
use crate::timeline::Mark;

pub struct Ticks {
    group: usize,
    instructions: f64,
    switches: f64,
}

pub fn find(facts: Facts, subject: Option<usize>) -> Option<Ticks> {
    let (group, listing) = (subject?, &facts.report.statements.first()?.instructions);
    let switches = listing.iter().filter(|instruction| instruction.can_switch).count() as f64;
    Some(Ticks { group, instructions: listing.len() as f64, switches })
}

/// Two futile wake-ups that are one check apart, as they are where waking takes no time.
fn check_interval(facts: Facts, search: &Search) -> Option<Annotation> {
    let (interpreter, machine) = (&facts.scenario.interpreter, &facts.scenario.machine);
    let (waiter, first) = facts.first_mark(Mark::FutileWake, &search.within)?;
    let (_, next) = facts.first_mark(Mark::FutileWake, &(first + 1..search.within.end))?;
    let length = u64::from(interpreter.check_interval) * machine.resolved_costs().hundred_ticks / 100;
    let text = format!("from one check to the next: {}", readable(next - first));
    (interpreter.gil_kind() == GilKind::Old && (next - first).abs_diff(length) <= length / 4)
        .then_some(Annotation { thread: Some(waiter), range: first..next, text })
}

impl Topic for Ticks {
    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let old = facts.scenario.interpreter.gil_kind() == GilKind::Old;
        let mut figures = vec![
            figure(three_digits(self.instructions), "instructions in a pass"),
            figure(three_digits(self.switches), if old { "ticks in a pass" } else { "of them can switch" }),
            tally(facts.gil_total(|gil| gil.switches), "GIL hand-over"),
        ];
        figures.extend(facts.pace(facts.measure(self.group)).into_iter().take(1));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        if let Some(interval) = check_interval(facts, search) {
            return Some(interval);
        }
        let turn = facts.typical(facts.members(self.group).next()?, ThreadState::Holding, search)?;
        Some(ring(turn, format!("one turn with the GIL: {}", readable(turn.duration()))))
    }
}
