//! A run that the GIL does not limit.

use super::Topic;
use crate::analysis::findings::Kind;
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::story::Facts;
use crate::story::baseline::Baseline;
use crate::story::figures::Figure;
use crate::story::focus::{Search, ring};
use crate::time::readable;

pub struct Calm {
    pub subject: Option<usize>,
}

impl Topic for Calm {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        let baseline = match self.subject {
            _ if facts.scenario.interpreter.refcounts.is_some() => Some(Baseline::OwnGil),
            _ if facts.report.gils.len() > 1 => Some(Baseline::OneGil),
            subject => subject.and_then(|subject| facts.usual_baseline(subject, None)),
        };
        baseline.into_iter().collect()
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let mut figures =
            self.subject.map(|group| facts.compared_pace(facts.measure(group))).unwrap_or_default();
        figures.extend(facts.intact_object());
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let (kind, thread) = (facts.top().kind, facts.top().about.thread);
        match kind {
            Kind::Healthy | Kind::CutShort | Kind::QueueGrowth => None,
            Kind::Error => {
                let range = facts.place_of(facts.top())?;
                Some(Annotation {
                    thread: Some(thread),
                    range,
                    text: format!("{} ends with an error", facts.name(thread)),
                })
            }
            Kind::Backpressure => {
                let wait = facts.typical(thread, ThreadState::BlockedPeer, search)?;
                Some(ring(wait, format!("waits {} for room in the queue", readable(wait.duration()))))
            }
            Kind::PoolExhausted | Kind::Overloaded => {
                let wait = facts.typical(thread, ThreadState::BlockedIo, search)?;
                (kind == Kind::PoolExhausted).then(|| {
                    ring(wait, format!("blocked for {}, while requests queue", readable(wait.duration())))
                })
            }
            Kind::Stall | Kind::Starvation => {
                let range = facts.place_of(facts.top())?;
                Some(Annotation {
                    thread: Some(thread),
                    text: format!("stalled for {}", readable(range.end - range.start)),
                    range,
                })
            }
            _ => facts.typical(thread, facts.main_wait(thread).0, search).map(|wait| facts.ring_wait(wait)),
        }
    }
}
