//! Whether threads that add to one counter lose updates, and why or why not.

use std::collections::BTreeSet;

use super::Topic;
use crate::analysis::Report;
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::scenario::{Action, Group, Keyword, Statement, all_steps};
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure};
use crate::story::focus::{Search, a_few_rounds, ring};
use crate::story::listing::can_switch_in_window;
use crate::story::sentence::{Sentence, say};
use crate::story::{Facts, percent};
use crate::time::{grouped, readable};
use crate::timeline::{LaneId, Mark};

pub struct Counter {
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

pub fn find(facts: Facts) -> Option<Counter> {
    facts.report.counters.first()?;
    let statements = |thread| {
        let steps = facts.group_of(thread).into_iter().flat_map(|group| facts.scenario.steps_of(group));
        steps.filter_map(|step| adds(&step.action))
    };
    let adders: Vec<_> =
        facts.python_threads().filter(|&thread| statements(thread).next().is_some()).collect();
    let racy = |statement: &Statement| can_switch_in_window(*statement, facts.scenario.interpreter.python);
    let statement = adders.iter().flat_map(|&thread| statements(thread)).max_by_key(racy)?;
    Some(Counter { adders, statement })
}

/// The additions made, and the counters' sum.
fn totals(report: &Report) -> (u64, u64) {
    report
        .counters
        .iter()
        .fold((0, 0), |(made, sum), counter| (made + counter.expected, sum + counter.actual))
}

/// For each of a group's own additions, the locks that it holds at the time.
fn guards(group: &Group) -> Vec<BTreeSet<&String>> {
    let mut held = BTreeSet::new();
    let guards = all_steps(&group.steps).filter_map(|step| {
        match &step.action {
            Action::Acquire(lock) => held.insert(lock),
            Action::Release(lock) => held.remove(lock),
            action => return adds(action).map(|_| held.clone()),
        };
        None
    });
    guards.collect()
}

impl Counter {
    fn common_lock<'a>(&self, facts: Facts<'a>) -> Option<&'a String> {
        // Additions in a client's steps are not followed, so no lock is claimed for them.
        let served = facts.scenario.clients.iter().flat_map(|client| all_steps(&client.steps));
        let unguarded = served.filter_map(|step| adds(&step.action)).map(|_| BTreeSet::new());
        let guards = self.adders.iter().filter_map(|&thread| facts.group_of(thread)).flat_map(guards);
        guards.chain(unguarded).reduce(|common, held| &common & &held)?.pop_first()
    }

    fn tell_why_safe(&self, facts: Facts) -> Sentence {
        let (told, python) = (say("No update is lost. "), facts.scenario.interpreter.python);
        if self.adders.len() <= facts.report.counters.len() {
            told.say("No two threads share a ").code("counter").say(".")
        } else if let Some(lock) = self.common_lock(facts) {
            let told = told.say("Each thread holds ").code(lock).say(" from reading ").code("counter");
            told.say(" to writing it back, so no other can come in between.")
        } else if !facts.report.gils.is_empty() && !can_switch_in_window(self.statement, python) {
            let told = told.say(format!("Python {python} never switches threads in the middle of "));
            told.code(self.statement.word()).say(". That is an accident of this version, and not a promise.")
        } else {
            let told = told.say("No thread happened to come between another's read and write of ");
            told.code("counter").say(", but nothing prevents it.")
        }
    }
}

impl Topic for Counter {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.own_gil().into_iter().collect()
    }

    fn sentence(&self, facts: Facts) -> Sentence {
        let (expected, actual) = totals(facts.report);
        if actual >= expected {
            return self.tell_why_safe(facts);
        }
        let lost = percent((expected - actual) as f64 / expected as f64);
        let told = say(format!("The threads lose {lost} of their updates. ")).code(self.statement.word());
        told.say(match facts.report.gils.is_empty() {
            true => " reads the counter and later writes it back. With no GIL, another thread can add to it in between at any time.",
            false => " is several instructions, and the GIL can change hands between the read and the write. The write then wipes out all that was added in between.",
        })
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let (expected, actual) = totals(facts.report);
        let lost = |(expected, actual): (u64, u64)| grouped(expected.saturating_sub(actual));
        let mut figures = vec![
            figure(grouped(expected), "expected"),
            figure(grouped(actual), "in the counter"),
            figure(lost((expected, actual)), "lost"),
        ];
        let own = facts.baseline(Baseline::OwnGil);
        figures.extend(own.map(|own| figure(lost(totals(own)), "lost on CPython's own GIL")));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let Some((thread, at)) = facts.first_mark(Mark::UpdateLost, &search.within) else {
            let typical = |state| self.adders.iter().find_map(|&thread| facts.typical(thread, state, search));
            let wait = typical(ThreadState::BlockedLock).or_else(|| typical(ThreadState::WaitingGil));
            return wait.map(|wait| facts.ring_wait(wait));
        };
        let lane = facts.timeline.lane(LaneId::Thread(thread));
        let before = lane.span_at(at).and_then(|turn| lane.span_at(turn.start.checked_sub(1)?));
        Some(match before.filter(|span| span.class == ThreadState::WaitingGil as usize) {
            Some(wait) => {
                ring(wait, format!("reads, waits {}, writes a stale value", readable(wait.duration())))
            }
            None => Annotation { thread: Some(thread), range: at..at, text: "writes a stale value".into() },
        })
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        place.filter(|place| !place.range.is_empty()).map(a_few_rounds).or_else(|| facts.sample_view(place))
    }
}
