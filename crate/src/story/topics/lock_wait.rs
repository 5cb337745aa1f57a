//! An urgent thread that waits for a lock while the OS runs a lesser one.

use super::Topic;
use crate::analysis::Report;
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::scenario::Action;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, time};
use crate::story::focus::{Search, ring};
use crate::story::sentence::{Sentence, name};
use crate::story::{Facts, NOTABLE_WAIT, greatest, millis};
use crate::time::readable;
use crate::timeline::{LaneId, Span};

pub struct LockWait {
    waiter: usize,
    /// Its longest wait, and who ran most during it.
    wait: Span,
    runner: usize,
    inherits: bool,
}

pub fn find(facts: Facts) -> Option<LockWait> {
    let on_lock = |&thread: &usize| matches!(facts.main_wait(thread), (ThreadState::BlockedLock, share) if share >= NOTABLE_WAIT);
    let waiter = facts.python_threads().filter(on_lock).max_by_key(|&thread| facts.rank(thread))?;
    let wait = facts.longest(waiter, ThreadState::BlockedLock, &facts.everywhere())?;
    let ran = |thread| {
        let totals = facts.timeline.lane(LaneId::Thread(thread)).totals_in(wait.start..wait.end);
        (totals[ThreadState::Holding as usize] + totals[ThreadState::Running as usize]) as f64
    };
    let runner = greatest(facts.python_threads(), ran).filter(|&runner| ran(runner) > 0.0)?;
    let inherits = facts.scenario.steps_of(facts.group_of(waiter)?).any(|step| {
        matches!(&step.action, Action::Acquire(lock) if facts.scenario.locks.get(lock).is_some_and(|lock| lock.inherit))
    });
    facts.outranks(waiter, runner).then_some(LockWait { waiter, wait, runner, inherits })
}

impl LockWait {
    fn waited(&self, report: &Report) -> f64 {
        report.threads[self.waiter].state_ms.blocked_lock
    }
}

impl Topic for LockWait {
    fn baselines(&self, _: Facts) -> Vec<Baseline> {
        self.inherits.then_some(Baseline::NoInheritance).into_iter().collect()
    }

    fn sentence(&self, facts: Facts) -> Sentence {
        let waited = millis(self.waited(facts.report));
        let told = name(facts.name(self.waiter)).say(format!(" spends {waited} waiting for a lock. "));
        if !self.inherits {
            let told =
                told.say("Its priority does nothing for the lock's owner, and meanwhile the OS mostly runs ");
            return told.name(facts.name(self.runner)).say(", which ranks below it.");
        }
        let told = told.say("The lock's owner inherits its priority, and meanwhile the OS mostly runs ");
        let told = told.name(facts.name(self.runner)).say(".");
        match facts.baseline(Baseline::NoInheritance) {
            Some(plain) => {
                told.say(format!(" Without inheritance it would wait {}.", millis(self.waited(plain))))
            }
            None => told,
        }
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let mut figures =
            vec![time(self.waited(facts.report), format!("lock wait of {}", facts.name(self.waiter)))];
        figures.extend(facts.time_in(Baseline::NoInheritance, |report| Some(self.waited(report))));
        let pace = facts.group_index(self.waiter).map(|group| facts.pace(facts.measure(group)));
        figures.extend(pace.into_iter().flatten().take(1));
        figures
    }

    fn annotate(&self, facts: Facts, _: &Search) -> Option<Annotation> {
        let (waited, runner) = (readable(self.wait.duration()), facts.name(self.runner));
        Some(ring(self.wait, format!("waits {waited} for the lock, mostly while {runner} runs")))
    }
}
