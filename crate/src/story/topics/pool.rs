//! One pool that serves quick requests and slow ones: what the slow ones do to the quick.

use super::Topic;
use crate::analysis::Report;
use crate::analysis::sentence::{Sentence, say};
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, time};
use crate::story::focus::{Search, a_few_rounds};
use crate::story::{Facts, millis};

pub struct Pool {
    pub worker: usize,
    pub quick: usize,
    pub slow: usize,
}

impl Pool {
    fn tail(&self, report: &Report) -> Option<f64> {
        Some(report.clients[self.quick].latency_ms?.p99)
    }
}

impl Topic for Pool {
    fn baselines(&self, _: Facts) -> Vec<Baseline> {
        vec![Baseline::WithoutClient(self.slow)]
    }

    fn sequel(&self, facts: Facts) -> Option<Sentence> {
        let alone = self.tail(facts.baseline(Baseline::WithoutClient(self.slow))?)?;
        Some(say(format!(" With the pool to themselves, that is {}.", millis(alone))))
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let median = |client: usize| {
            let client = &facts.report.clients[client];
            Some(time(client.latency_ms?.p50, format!("median for {}", client.name)))
        };
        let label = format!("p99 for {}", facts.report.clients[self.quick].name);
        let tail = self.tail(facts.report).map(|tail| time(tail, label));
        let alone = facts.time_in(Baseline::WithoutClient(self.slow), |report| self.tail(report));
        [median(self.quick), tail, alone, median(self.slow)].into_iter().flatten().collect()
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let wait = facts.longest(self.worker, ThreadState::WaitingGil, search)?;
        Some(facts.ring_wait(wait))
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        place.map(a_few_rounds).or_else(|| facts.sample_view(None))
    }
}
