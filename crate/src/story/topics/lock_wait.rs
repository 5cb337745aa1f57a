//! A thread that waits for a lock.

use super::Topic;
use crate::analysis::Report;
use crate::analysis::findings::About;
use crate::analysis::sentence::{Sentence, say};
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, time};
use crate::story::focus::{Search, ring};
use crate::story::{Facts, millis};
use crate::time::readable;

pub struct LockWait(pub About);

impl LockWait {
    fn waited(&self, report: &Report) -> f64 {
        report.threads[self.0.thread].state_ms.blocked_lock
    }
}

impl Topic for LockWait {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.lends_priority(self.0.thread).then_some(Baseline::NoInheritance).into_iter().collect()
    }

    fn sequel(&self, facts: Facts) -> Option<Sentence> {
        let plain = facts.baseline(Baseline::NoInheritance)?;
        Some(say(format!(" Without inheritance it would wait {}.", millis(self.waited(plain)))))
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let mut figures =
            vec![time(self.waited(facts.report), format!("lock wait of {}", facts.name(self.0.thread)))];
        figures.extend(facts.time_in(Baseline::NoInheritance, |report| Some(self.waited(report))));
        let pace = facts.group_index(self.0.thread).map(|group| facts.pace(facts.measure(group)));
        figures.extend(pace.into_iter().flatten().take(1));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let wait = facts.typical(self.0.thread, ThreadState::BlockedLock, search)?;
        let (waited, runner) = (readable(wait.duration()), facts.name(self.0.usurper.or(self.0.holder)?));
        Some(match facts.outranks(self.0.thread, self.0.holder?) {
            true => ring(wait, format!("waits {waited} for the lock, mostly while {runner} runs")),
            false => facts.ring_wait(wait),
        })
    }
}
