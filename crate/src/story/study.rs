//! A scenario's run, with its timeline, and then the baseline run that its figures are compared with.

use super::baseline::Baseline;
use super::effect::Effect;
use super::{Facts, Story, from_millis};
use crate::analysis::{Outcome, Report};
use crate::chart::{Annotation, View};
use crate::run::Run;
use crate::scenario::Scenario;
use crate::time::{Nanos, readable, three_digits};
use crate::timeline::Timeline;

pub struct Study {
    scenario: Scenario,
    timeline: Timeline,
    /// The scenario's own run, then the baseline's, then none.
    running: Option<Run>,
    result: Option<(Report, Effect)>,
    baseline: Option<Baseline>,
    baseline_report: Option<Report>,
}

impl Study {
    pub fn new(scenario: Scenario) -> Self {
        let run = Run::new(&scenario);
        let timeline = Timeline::new(run.cast());
        Self { scenario, timeline, running: Some(run), result: None, baseline: None, baseline_report: None }
    }

    /// Does up to `events` of work. True when none is left.
    pub fn advance(&mut self, events: u64) -> bool {
        let Some(run) = &mut self.running else { return true };
        if self.result.is_some() {
            if run.advance(events, &mut ()).is_some() {
                self.baseline_report = Some(run.report());
                self.running = None;
            }
        } else {
            let outcome = run.advance(events, &mut self.timeline);
            self.timeline.extend_to(run.now());
            if outcome.is_some() {
                let report = run.report();
                self.conclude(report);
            }
        }
        self.is_over()
    }

    pub fn is_over(&self) -> bool {
        self.running.is_none()
    }

    fn conclude(&mut self, report: Report) {
        let facts = Facts { scenario: &self.scenario, report: &report, timeline: &self.timeline };
        let effect = facts.effect();
        self.baseline = facts.baseline(effect);
        self.running = self.baseline.map(|baseline| Run::new(&baseline.scenario(&self.scenario)));
        self.result = Some((report, effect));
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What is being simulated and how far it has got, while anything is.
    pub fn progress(&self) -> Option<String> {
        let now = readable(self.running.as_ref()?.now());
        Some(match self.result {
            None => format!("Simulating: {now} of at most {}", readable(self.scenario.duration.0)),
            Some(_) => format!("Simulating the comparison: {now}"),
        })
    }

    fn facts(&self) -> Option<(Facts<'_>, Effect)> {
        let (report, effect) = self.result.as_ref()?;
        Some((Facts { scenario: &self.scenario, report, timeline: &self.timeline }, *effect))
    }

    /// Known once the scenario's own run is over. The comparison joins it later.
    pub fn story(&self) -> Option<Story> {
        let (facts, effect) = self.facts()?;
        let mut notes = facts.report.notes.clone();
        let (kept, elapsed) = (self.timeline.end(), self.timeline.elapsed());
        if facts.report.outcome == Outcome::Budget {
            let events = three_digits(self.scenario.max_events as f64);
            notes.push(format!(
                "The run stopped after {}, at its limit of {events} events.",
                readable(elapsed)
            ));
        }
        if kept < elapsed {
            let [kept, elapsed] = [kept, elapsed].map(readable);
            notes.push(format!("The chart had room for the first {kept}. The figures cover all {elapsed}."));
        }
        let figures = facts.figures(effect, self.baseline.zip(self.baseline_report.as_ref()));
        Some(Story { sentence: facts.sentence(effect), figures, notes })
    }

    /// How long one thread takes over the same work, where that is what the run is set beside.
    fn time_alone(&self) -> Option<Nanos> {
        let alone = self.baseline_report.as_ref().filter(|report| report.outcome == Outcome::Finished)?;
        let compared = matches!(self.baseline, Some(Baseline::OneThread(_)))
            && self.timeline.end() == self.timeline.elapsed();
        compared.then(|| from_millis(alone.elapsed_ms))
    }

    /// The time that the chart can show: what was recorded, and any baseline drawn beside it.
    pub fn extent(&self) -> Nanos {
        self.timeline.end().max(self.time_alone().unwrap_or(0))
    }

    /// The view in which the effect is plainest, or `None` for the whole run.
    pub fn opening_view(&self) -> Option<View> {
        let (facts, effect) = self.facts()?;
        if self.time_alone().is_some() && !matches!(effect, Effect::Battle { .. }) {
            return None;
        }
        facts.opening_view(effect, self.typical_place().as_ref())
    }

    fn typical_place(&self) -> Option<Annotation> {
        let (facts, effect) = self.facts()?;
        let (settled, end) = (facts.settled(), self.timeline.end());
        facts.annotate(effect, settled..end, settled).or_else(|| facts.annotate(effect, 0..end, settled))
    }

    /// Something to point out in `view`, or in the whole run.
    pub fn annotation(&self, view: Option<View>) -> Option<Annotation> {
        let (facts, effect) = self.facts()?;
        let Some(view) = view else {
            let text = |time| format!("the same work on one thread: {}", readable(time));
            let alone =
                self.time_alone().map(|time| Annotation { thread: None, range: 0..time, text: text(time) });
            return alone.or_else(|| self.typical_place());
        };
        let range = view.range();
        let in_view = |place: &Annotation| place.range.start < range.end && place.range.end > range.start;
        self.typical_place()
            .filter(in_view)
            .or_else(|| facts.annotate(effect, view.range(), view.time_at(0.4) as Nanos))
    }
}
