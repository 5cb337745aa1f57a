//! A periodic thread: whether it keeps its deadlines, and what holds it up.

use super::Topic;
use crate::analysis::Report;
use crate::chart::{Annotation, View};
use crate::story::Facts;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure, longest_gil_wait, time};
use crate::story::focus::{Search, around};
use crate::time::{Nanos, readable, three_digits};

pub struct Deadline {
    group: usize,
    /// The thread of the group that waits most.
    thread: usize,
    period: Nanos,
    allowed: Nanos,
}

fn misses(report: &Report, group: usize) -> f64 {
    report.groups[group].deadline_misses.unwrap_or(0) as f64
}

pub fn of(facts: Facts, thread: usize) -> Option<Deadline> {
    let (group, settings) = (facts.group_index(thread)?, facts.group_of(thread)?);
    let period = settings.period?;
    Some(Deadline { group, thread, period: period.0, allowed: settings.deadline.unwrap_or(period).0 })
}

impl Topic for Deadline {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.without_busy(self.group, None).into_iter().collect()
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let missed = |report| three_digits(misses(report, self.group));
        let mut figures = vec![figure(missed(facts.report), "deadlines missed")];
        figures.extend(facts.report.groups[self.group].loop_ms.map(|pass| time(pass.max, "slowest pass")));
        figures.extend(longest_gil_wait(facts.report, self.group).map(|ms| time(ms, "longest GIL wait")));
        figures.extend(facts.baselines.iter().map(|(baseline, report)| {
            figure(missed(report), format!("missed {}", baseline.words(facts.scenario)))
        }));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let wait = facts.typical(self.thread, facts.main_wait(self.thread).0, search)?;
        let mut annotation = facts.ring_wait(wait);
        if wait.duration() > self.allowed {
            let [waited, allowed] = [wait.duration(), self.allowed].map(readable);
            annotation.text = format!("waits {waited}, with a deadline of {allowed}");
        }
        Some(annotation)
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        let Some(place) = place else { return facts.sample_view(None) };
        let periods = (self.period as f64 / around(place, 0.0, 0.0).length()).max(1.0);
        Some(around(place, 1.2 * periods, 1.6 * periods))
    }
}
