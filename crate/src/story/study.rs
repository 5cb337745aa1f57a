//! A scenario's run, with its timeline, and then the baseline runs that its figures are compared with.

use super::baseline::Baseline;
use super::focus::Search;
use super::topics::{self, Topic};
use super::{Aside, Facts, Phrase, Story, from_millis};
use crate::analysis::findings::Case;
use crate::analysis::{Outcome, Report};
use crate::chart::{Annotation, View};
use crate::run::Run;
use crate::scenario::{Provenance, Scenario, limits};
use crate::time::{Nanos, readable, three_digits};
use crate::timeline::{DEFAULT_CAPACITY, Timeline};

pub struct Study {
    scenario: Scenario,
    timeline: Timeline,
    /// How far a recording that is drawn on the same axis goes.
    pub reach: Nanos,
    /// The scenario's own run, then each baseline's, then none.
    running: Option<(Option<Baseline>, Run)>,
    result: Option<(Report, Box<dyn Topic>)>,
    to_run: Vec<Baseline>,
    baselines: Vec<(Baseline, Report)>,
}

impl Study {
    pub fn new(scenario: Scenario) -> Self {
        Self::with_capacity(scenario, DEFAULT_CAPACITY)
    }

    /// Its chart keeps no more than the first `changes` changes.
    pub fn with_capacity(scenario: Scenario, changes: usize) -> Self {
        let run = Run::new(&scenario);
        let timeline = Timeline::with_capacity(run.cast(), changes);
        let running = Some((None, run));
        Self {
            scenario,
            timeline,
            reach: 0,
            running,
            result: None,
            to_run: Vec::new(),
            baselines: Vec::new(),
        }
    }

    /// Does up to `events` of work. True when none is left.
    pub fn advance(&mut self, events: u64) -> bool {
        let Some((baseline, run)) = &mut self.running else { return true };
        if let Some(baseline) = *baseline {
            if run.advance(events, &mut ()).is_some() {
                self.baselines.push((baseline, run.report()));
                self.start_next();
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
        if report.outcome == Outcome::Deadlock && self.scenario.clients.is_empty() {
            // The run stops at the deadlock, which would leave the endless waits with no width.
            self.timeline.extend_to(self.timeline.elapsed() * 4 / 3);
        }
        let case = Case { scenario: &self.scenario, cast: self.timeline.cast(), report: &report };
        let facts = Facts { case, timeline: &self.timeline, baselines: &[] };
        let topic = topics::choose(facts);
        self.to_run = topic.baselines(facts);
        self.result = Some((report, topic));
        self.start_next();
    }

    fn start_next(&mut self) {
        self.running = std::iter::from_fn(|| self.to_run.pop())
            .find_map(|baseline| Some((Some(baseline), Run::new(&baseline.scenario(&self.scenario)?))));
    }

    /// Whether its times are round enough to be written on the chart, as a textbook would.
    pub fn is_idealised(&self) -> bool {
        self.scenario.machine.profile.provenance() == Provenance::Idealised
    }

    /// Known once the scenario's own run is over.
    pub fn report(&self) -> Option<&Report> {
        self.result.as_ref().map(|(report, _)| report)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// What is being simulated and how far it has got, while anything is.
    pub fn progress(&self) -> Option<String> {
        let now = readable(self.running.as_ref()?.1.now());
        Some(match self.result {
            None => format!("Simulating: {now} of at most {}", readable(self.scenario.duration.0)),
            Some(_) => format!("Simulating the comparison: {now}"),
        })
    }

    fn facts(&self) -> Option<(Facts<'_>, &dyn Topic)> {
        let (Self { scenario, timeline, baselines, .. }, (report, topic)) = (self, self.result.as_ref()?);
        Some((
            Facts { case: Case { scenario, cast: timeline.cast(), report }, timeline, baselines },
            topic.as_ref(),
        ))
    }

    /// Known once the scenario's own run is over. The comparison joins it later.
    pub fn story(&self) -> Option<Story> {
        let (facts, topic) = self.facts()?;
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
        let others = facts.report.findings[1..].iter().map(|finding| Aside {
            kind: finding.kind,
            title: finding.kind.title(),
            sentence: finding.sentence.0.clone(),
            place: facts
                .place_of(finding)
                .map(|place| (finding.about.thread, place.start.midpoint(place.end) as f64)),
        });
        let sentence = match self.scenario.caption.as_ref().filter(|caption| !caption.trim().is_empty()) {
            Some(caption) => vec![Phrase::Plain(caption.clone())],
            None => facts.top().sentence.clone().then(topic.sequel(facts).unwrap_or_default()).0,
        };
        let budget = self.scenario.max_events;
        let larger_budget = (facts.report.outcome == Outcome::Budget && budget < limits::EVENTS)
            .then(|| (budget * 10).min(limits::EVENTS) as f64);
        Some(Story {
            sentence,
            figures: topic.figures(facts),
            others: others.collect(),
            notes,
            larger_budget,
        })
    }

    /// How long a baseline takes over the same work, where that is what the run is set beside.
    fn yardstick(&self) -> Option<Annotation> {
        let (baseline, other) = self.facts()?.0.same_work()?;
        let time = from_millis(other.elapsed_ms);
        let text = format!("the same work {}: {}", baseline.words(&self.scenario), readable(time));
        (self.timeline.end() == self.timeline.elapsed()).then_some(Annotation {
            thread: None,
            range: 0..time,
            text,
        })
    }

    /// The time that the chart can show: what was recorded, and any baseline drawn beside it.
    pub fn extent(&self) -> Nanos {
        self.timeline.end().max(self.reach).max(self.yardstick().map_or(0, |yardstick| yardstick.range.end))
    }

    /// The view in which the effect is plainest, or `None` for the whole run. It takes in the author's notes.
    pub fn opening_view(&self) -> Option<View> {
        let view = self.plainest_view()?;
        let times = || self.scenario.notes.iter().map(|note| note.at.0).filter(|&at| at <= self.extent());
        let Some((first, last)) = times().min().zip(times().max()) else { return Some(view) };
        let noted = View::around(first..last);
        Some(if noted.length() > view.length() { noted } else { view.centred_on(noted.time_at(0.5)) })
    }

    fn plainest_view(&self) -> Option<View> {
        let (facts, topic) = self.facts()?;
        let place = self.typical_place();
        if place.is_none() && self.yardstick().is_some() {
            return None;
        }
        topic.view(facts, place.as_ref())
    }

    fn typical_place(&self) -> Option<Annotation> {
        let (facts, topic) = self.facts()?;
        let all = facts.everywhere();
        let settled = Search { within: all.near..all.within.end, ..all };
        topic.annotate(facts, &settled).or_else(|| topic.annotate(facts, &all))
    }

    /// Something to point out in `view`, or in the whole run, unless the author has notes for that.
    pub fn annotation(&self, view: Option<View>) -> Option<Annotation> {
        let (facts, topic) = self.facts().filter(|_| self.scenario.notes.is_empty())?;
        let Some(view) = view else { return self.yardstick().or_else(|| self.typical_place()) };
        let search = Search { within: view.range(), near: view.time_at(0.4) as Nanos };
        let in_view = |place: &Annotation| {
            place.range.start < search.within.end && place.range.end > search.within.start
        };
        self.typical_place()
            .filter(in_view)
            .or_else(|| topic.annotate(facts, &search))
            .or_else(|| self.yardstick())
    }
}
