//! Threads that add to one counter.

use super::Topic;
use crate::analysis::findings::counter_totals as totals;
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::story::Facts;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure};
use crate::story::focus::{Search, a_few_rounds, ring};
use crate::time::{grouped, readable};
use crate::timeline::{LaneId, Mark};

pub struct Counter;

impl Topic for Counter {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.own_gil().into_iter().collect()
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
            let typical =
                |state| facts.python_threads().find_map(|thread| facts.typical(thread, state, search));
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
