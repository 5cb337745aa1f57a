//! What the page adds to the top finding: baseline runs, figures, and a place to point at.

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
use crate::analysis::findings::Kind;
use crate::analysis::sentence::Sentence;
use crate::chart::{Annotation, View};

pub(super) trait Topic {
    /// The runs to make next. The other methods are also called before those are over.
    fn baselines(&self, _: Facts) -> Vec<Baseline> {
        Vec::new()
    }

    /// What the baselines add to the finding's own sentence.
    fn sequel(&self, _: Facts) -> Option<Sentence> {
        None
    }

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

pub(super) fn choose(facts: Facts) -> Box<dyn Topic> {
    let (top, subject) = (facts.top(), facts.subject());
    let about = top.about;
    let topic = match top.kind {
        Kind::Error | Kind::QueueGrowth => None,
        Kind::Deadlock => boxed(deadlock::find(facts)),
        Kind::Signal => boxed(signal::find(facts)),
        Kind::Refcounts => {
            boxed(about.object.map(|object| refcounts::Unprotected(facts.report.objects[object].clone())))
        }
        Kind::LostUpdates | Kind::NoLostUpdates => boxed(Some(counter::Counter)),
        Kind::UnshippedGil => boxed(redesign::find(facts, subject)),
        Kind::Ticks => boxed(ticks::find(facts, facts.group_index(about.thread))),
        Kind::MixedRequests => {
            boxed(about.clients.map(|(quick, slow)| pool::Pool { worker: about.thread, quick, slow }))
        }
        Kind::CpuSaturated => boxed(schedule::of(facts, about.thread)),
        _ if about.on_lock => boxed(Some(lock_wait::LockWait(about))),
        _ if top.place.is_none() => None,
        _ => boxed(deadline::of(facts, about.thread)).or_else(|| boxed(waiting::of(top))),
    };
    topic.unwrap_or_else(|| Box::new(calm::Calm { subject }))
}
