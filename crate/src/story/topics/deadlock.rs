//! Threads that can never run again.

use super::Topic;
use crate::analysis::Outcome;
use crate::chart::{Annotation, View};
use crate::story::figures::{Figure, tally, time};
use crate::story::focus::{Search, around};
use crate::story::{Facts, from_millis};
use crate::timeline::LaneId;

pub struct Deadlock {
    cycle: Vec<usize>,
}

pub fn find(facts: Facts) -> Option<Deadlock> {
    let in_cycle = facts.report.deadlock.as_ref()?.names_in_cycle();
    let stuck = |&thread: &usize| in_cycle.contains(facts.name(thread));
    Some(Deadlock { cycle: facts.python_threads().filter(stuck).collect() })
}

impl Topic for Deadlock {
    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let report = facts.report;
        let ended =
            (report.outcome == Outcome::Deadlock).then(|| time(report.elapsed_ms, "until the deadlock"));
        let stuck = (!self.cycle.is_empty()).then(|| tally(self.cycle.len() as f64, "deadlocked thread"));
        let passes: u64 = report.groups.iter().map(|group| group.loops).sum();
        ended.into_iter().chain(stuck).chain([tally(passes as f64, "completed loop")]).collect()
    }

    fn annotate(&self, facts: Facts, _: &Search) -> Option<Annotation> {
        let end = facts.timeline.end();
        let blocked_at = |&thread: &usize| {
            Some(facts.timeline.lane(LaneId::Thread(thread)).span_at(end.checked_sub(1)?)?.start)
        };
        let start = self.cycle.iter().filter_map(blocked_at).max();
        let start = start.unwrap_or(from_millis(facts.report.elapsed_ms));
        let recorded = end == facts.timeline.elapsed() && start < end;
        recorded.then(|| Annotation { thread: None, range: start..end, text: "blocked for ever".into() })
    }

    fn view(&self, _: Facts, place: Option<&Annotation>) -> Option<View> {
        place.map(|place| around(place, 3.2, 0.0))
    }
}
