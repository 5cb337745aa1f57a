//! Picks the one thing about a run that most needs saying. Each file knows how to find and tell one.

mod calm;
mod counter;
mod deadline;
mod deadlock;
mod lock_wait;
mod pool;
mod redesign;
mod refcounts;
mod schedule;
mod signal;
mod ticks;
mod waiting;

use super::Facts;
use super::baseline::Baseline;
use super::figures::Figure;
use super::focus::Search;
use super::sentence::Sentence;
use crate::chart::{Annotation, View};

pub(super) trait Topic {
    /// The runs to make next. The other methods are also called before those are over.
    fn baselines(&self, _: Facts) -> Vec<Baseline> {
        Vec::new()
    }

    fn sentence(&self, facts: Facts) -> Sentence;

    fn figures(&self, facts: Facts) -> Vec<Figure>;

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation>;

    /// The view in which a typical annotation is plainest. `None` stands for the whole run.
    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        facts.sample_view(place)
    }
}

fn boxed(topic: Option<impl Topic + 'static>) -> Option<Box<dyn Topic>> {
    Some(Box::new(topic?))
}

/// A wrong result comes before a slow one.
pub(super) fn choose(facts: Facts) -> Box<dyn Topic> {
    let contention = facts.contention();
    let subject = facts.subject(contention);
    boxed(deadlock::find(facts))
        .or_else(|| boxed(signal::find(facts)))
        .or_else(|| boxed(refcounts::find(facts)))
        .or_else(|| boxed(counter::find(facts)))
        .or_else(|| boxed(redesign::find(facts, subject)))
        .or_else(|| boxed(deadline::find(facts, subject)))
        .or_else(|| boxed(ticks::find(facts, subject)))
        .or_else(|| boxed(lock_wait::find(facts)))
        .or_else(|| boxed(pool::find(facts, contention)))
        .or_else(|| boxed(contention))
        .or_else(|| boxed(schedule::find(facts)))
        .unwrap_or_else(|| Box::new(calm::find(facts, subject)))
}
