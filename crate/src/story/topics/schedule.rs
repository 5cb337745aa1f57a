//! A textbook exercise: the averages that a student is asked for.

use super::Topic;
use crate::analysis::ThreadReport;
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::story::figures::{Figure, time};
use crate::story::focus::Search;
use crate::story::{Facts, core_wait};

pub struct Schedule {
    /// The thread that waits longest for a core.
    last: usize,
}

pub fn of(facts: Facts, last: usize) -> Option<Schedule> {
    facts.is_exercise().then_some(Schedule { last })
}

fn average(facts: Facts, time: impl Fn(&ThreadReport) -> f64) -> f64 {
    facts.python_reports().map(time).sum::<f64>() / facts.python_threads().count() as f64
}

impl Topic for Schedule {
    fn figures(&self, facts: Facts) -> Vec<Figure> {
        vec![
            time(average(facts, core_wait), "average waiting time"),
            time(average(facts, |thread| thread.lifetime_ms), "average turnaround time"),
            time(facts.report.elapsed_ms, "to finish the work"),
        ]
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let mut states = [ThreadState::WaitingCore, ThreadState::HoldingNoCore].into_iter();
        states.find_map(|state| facts.longest(self.last, state, search)).map(|wait| facts.ring_wait(wait))
    }
}
