//! A textbook exercise: the scheduler's rule, and the averages that a student is asked for.

use super::Topic;
use crate::analysis::{Outcome, ThreadReport};
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::scenario::{Profile, Scheduler};
use crate::story::figures::{Figure, time};
use crate::story::focus::Search;
use crate::story::sentence::{Sentence, say};
use crate::story::{Facts, core_wait, greatest, millis};
use crate::time::readable;

pub struct Schedule {
    /// The thread that waits longest for a core.
    last: usize,
}

pub fn find(facts: Facts) -> Option<Schedule> {
    let waited = |thread: usize| core_wait(&facts.report.threads[thread]);
    let last = greatest(facts.python_threads(), waited)?;
    let exercise =
        facts.scenario.machine.profile == Profile::Textbook && facts.report.outcome == Outcome::Finished;
    (exercise && waited(last) > 0.0).then_some(Schedule { last })
}

fn average(facts: Facts, time: impl Fn(&ThreadReport) -> f64) -> f64 {
    facts.python_reports().map(time).sum::<f64>() / facts.python_threads().count() as f64
}

impl Topic for Schedule {
    fn sentence(&self, facts: Facts) -> Sentence {
        let machine = &facts.scenario.machine;
        let rule = match machine.scheduler.unwrap_or(machine.profile.scheduler()) {
            Scheduler::Fcfs => {
                "First come, first served: a thread keeps its core until it blocks or ends.".into()
            }
            Scheduler::RoundRobin => {
                format!(
                    "Round robin: threads take turns of at most {}.",
                    readable(machine.resolved_costs().time_slice)
                )
            }
            Scheduler::Priority => "Strict priority: the most urgent thread that can run does.".into(),
            Scheduler::Fair => "Fair shares: threads get the cores in proportion to their weights.".into(),
        };
        let last = &facts.report.threads[self.last];
        say(rule).say(" ").name(&last.name).say(format!(
            " waits longest: {} for a core, to do {} of work.",
            millis(core_wait(last)),
            millis(last.state_ms.holding + last.state_ms.running),
        ))
    }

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
