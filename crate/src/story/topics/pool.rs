//! One pool that serves quick requests and slow ones: what the slow ones do to the quick.

use super::Topic;
use crate::analysis::Report;
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::scenario::{Action, all_steps};
use crate::story::baseline::Baseline;
use crate::story::contention::Contention;
use crate::story::figures::{Figure, threads_of, time};
use crate::story::focus::{Search, a_few_rounds};
use crate::story::sentence::{Sentence, name};
use crate::story::{Facts, gil_wait, greatest, millis, percent, share};

pub struct Pool {
    group: usize,
    quick: usize,
    slow: usize,
}

/// A thread outside the pool that is in its way is the larger story.
pub fn find(facts: Facts, contention: Option<Contention>) -> Option<Pool> {
    if contention.is_some_and(|contention| contention.culprit().is_some()) {
        return None;
    }
    let median = |client: usize| facts.report.clients[client].latency_ms.map(|latency| latency.p50);
    facts.groups().find_map(|group| {
        let steps = all_steps(&facts.scenario.threads[group].steps);
        let served =
            steps.filter(|step| matches!(step.action, Action::Serve(_))).flat_map(|step| step.action.names());
        let index = |name: &String| facts.scenario.clients.iter().position(|client| client.name == *name);
        let clients: Vec<_> = served.filter_map(index).filter(|&client| median(client).is_some()).collect();
        let [quick, slow] = [-1.0, 1.0].map(|sign| {
            greatest(clients.iter().copied(), |client| sign * median(client).unwrap_or_default())
        });
        (quick != slow).then_some(Pool { group, quick: quick?, slow: slow? })
    })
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

    fn sentence(&self, facts: Facts) -> Sentence {
        let [quick, slow] = [self.quick, self.slow].map(|client| &facts.report.clients[client].name);
        let told = name(quick).say(" requests share a pool with slower ").name(slow).say(" requests. ");
        let told = told.say(format!(
            "One in a hundred takes {} or more",
            millis(self.tail(facts.report).unwrap_or_default())
        ));
        let told = match facts.baseline(Baseline::WithoutClient(self.slow)).and_then(|alone| self.tail(alone))
        {
            Some(alone) => told.say(format!(", against {} with the pool to themselves.", millis(alone))),
            None => told.say("."),
        };
        match share(threads_of(facts.report, self.group), gil_wait) {
            0.0 => told,
            waiting => {
                told.say(format!(" The pool spends {} of its time waiting for the GIL.", percent(waiting)))
            }
        }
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
        let longest =
            |thread: usize| facts.report.threads[thread].longest_gil_wait.map_or(0.0, |wait| wait.length_ms);
        let wait =
            facts.longest(greatest(facts.members(self.group), longest)?, ThreadState::WaitingGil, search)?;
        Some(facts.ring_wait(wait))
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        place.map(a_few_rounds).or_else(|| facts.sample_view(None))
    }
}
