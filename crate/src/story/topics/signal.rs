//! Ctrl-C: how long it takes to act, why, and what it costs meanwhile.

use super::Topic;
use crate::analysis::sentence::{Sentence, say};
use crate::analysis::{Outcome, Report};
use crate::chart::{Annotation, View};
use crate::scenario::GilKind;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure, speed_change, time};
use crate::story::focus::{Search, around};
use crate::story::{Facts, from_millis};
use crate::time::{Nanos, readable, to_millis};

/// Fewer passes than this do not give a rate.
const FEWEST_PASSES: u64 = 10;
const NOTABLE_SLOWDOWN: f64 = 1.2;

pub struct Signal {
    main: usize,
    at: Nanos,
}

pub fn find(facts: Facts) -> Option<Signal> {
    let top = facts.top();
    Some(Signal { main: top.about.thread, at: from_millis(top.place.as_ref()?.start_ms) })
}

impl Signal {
    fn delay_ms(&self, report: &Report) -> f64 {
        report.elapsed_ms - to_millis(self.at)
    }

    /// The other threads' passes after the signal, and the time until the last of them ended.
    fn work_after(&self, facts: Facts, report: &Report) -> Option<(u64, f64)> {
        let (own, before) = (facts.group_index(self.main)?, facts.baseline(Baseline::Until(self.at))?);
        let others = || facts.rivals(self.main).filter(|&thread| facts.group_index(thread) != Some(own));
        let mut groups: Vec<_> = others().filter_map(|thread| facts.group_index(thread)).collect();
        groups.dedup();
        let passes = |&group: &usize| report.groups[group].loops.saturating_sub(before.groups[group].loops);
        let end =
            |thread| Some(to_millis(facts.group_of(thread)?.start.0) + report.threads[thread].lifetime_ms);
        Some((
            groups.iter().map(passes).sum(),
            others().filter_map(end).reduce(f64::max)? - to_millis(self.at),
        ))
    }

    /// Such as `4× slower`. Only the old GIL works differently while a signal is pending.
    fn slowdown(&self, facts: Facts) -> Option<String> {
        let (passes, took) = self.work_after(facts, facts.report)?;
        let (usual_passes, usually) = self.work_after(facts, facts.baseline(Baseline::NoSignals)?)?;
        let ratio = (passes as f64 / took) / (usual_passes as f64 / usually);
        let sound = ratio.is_normal() && (passes == usual_passes || passes >= FEWEST_PASSES);
        speed_change(ratio).filter(|_| sound && ratio * NOTABLE_SLOWDOWN < 1.0)
    }
}

impl Topic for Signal {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        match facts.scenario.interpreter.gil_kind() {
            GilKind::Old => vec![Baseline::NoSignals, Baseline::Until(self.at)],
            _ => facts.own_gil().into_iter().collect(),
        }
    }

    fn sequel(&self, facts: Facts) -> Option<Sentence> {
        Some(say(format!(" Meanwhile every tick is a check, so the work goes {}.", self.slowdown(facts)?)))
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let acted = |report: &Report| (report.outcome == Outcome::Interrupted).then(|| self.delay_ms(report));
        let mut figures = vec![match acted(facts.report) {
            Some(delay) => time(delay, "from Ctrl-C to the end"),
            None => time(self.delay_ms(facts.report), "and Ctrl-C is still pending"),
        }];
        figures.extend(facts.time_in(Baseline::OwnGil, acted));
        figures.extend(self.slowdown(facts).map(|slower| figure(slower, "while it is pending")));
        let undisturbed = facts.baseline(Baseline::NoSignals).filter(|run| run.outcome == Outcome::Finished);
        figures.extend(undisturbed.map(|run| time(self.delay_ms(run), "to finish, had nobody pressed it")));
        figures
    }

    fn annotate(&self, facts: Facts, _: &Search) -> Option<Annotation> {
        let text = format!("Ctrl-C is pending for {}", readable(from_millis(self.delay_ms(facts.report))));
        Some(Annotation { thread: None, range: self.at..facts.timeline.end(), text })
    }

    fn view(&self, _: Facts, place: Option<&Annotation>) -> Option<View> {
        place.map(|place| around(place, 2.0, 0.0))
    }
}
