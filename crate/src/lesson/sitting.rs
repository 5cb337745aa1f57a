//! Runs a scenario and the variations of it that some passages speak of, a slice at a time.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::facts::facts;
use super::formula::{Runs, SHOWN, runs_in};
use super::pointer::{Pointer, Pointing};
use super::{Passage, Verdict, apply};
use crate::chart::View;
use crate::run::Run;
use crate::scenario::Scenario;
use crate::timeline::Timeline;

/// As many changes as an embed's chart keeps.
const CAPACITY: usize = 2_000_000;

pub struct Sitting {
    passages: Vec<Passage>,
    timeline: Timeline,
    to_run: Vec<(String, Scenario, Run)>,
    runs: Runs,
}

impl Sitting {
    /// Each of `variations` is a change to `scenario`, so comparisons follow the reader's edits.
    pub fn new(
        scenario: &Scenario,
        variations: &BTreeMap<String, Vec<(String, Value)>>,
        passages: Vec<Passage>,
    ) -> Self {
        let max_events = scenario.max_events.min(Scenario::DEFAULT_MAX_EVENTS);
        let scenario = Scenario { max_events, ..scenario.clone() };
        let formulas = passages.iter().flat_map(|passage| passage.figures.iter().chain(&passage.claims));
        let needed: BTreeSet<_> = formulas.flat_map(|formula| runs_in(formula)).collect();
        let (mut to_run, mut runs) = (Vec::new(), Runs::default());
        for (name, change) in variations.iter().filter(|(name, _)| needed.contains(name.as_str())) {
            match apply(&scenario, change) {
                Ok(varied) => to_run.push((name.clone(), varied.clone(), Run::new(&varied))),
                Err(fault) => drop(runs.0.insert(name.clone(), Err(fault))),
            }
        }
        let run = Run::new(&scenario);
        let timeline = Timeline::with_capacity(run.cast(), CAPACITY);
        to_run.push((SHOWN.into(), scenario, run));
        Self { passages, timeline, to_run, runs }
    }

    /// Does up to `events` of work. True when none is left.
    pub fn advance(&mut self, events: u64) -> bool {
        let Some((name, scenario, run)) = self.to_run.last_mut() else { return true };
        let outcome = if name == SHOWN {
            let outcome = run.advance(events, &mut self.timeline);
            self.timeline.extend_to(run.now());
            outcome
        } else {
            run.advance(events, &mut ())
        };
        if outcome.is_some() {
            self.runs.0.insert(name.clone(), Ok(facts(scenario, &run.report())));
            self.to_run.pop();
        }
        self.to_run.is_empty()
    }

    /// One for each passage, once no work is left.
    pub fn verdicts(&self) -> Vec<Verdict> {
        let verdict = |passage| match self.figures_of(passage) {
            Ok(figures) => Verdict { figures, fault: None },
            Err(fault) => Verdict { figures: Vec::new(), fault: Some(fault) },
        };
        self.passages.iter().map(verdict).collect()
    }

    fn figures_of(&self, Passage { figures, claims, pointers }: &Passage) -> Result<Vec<String>, String> {
        claims.iter().try_for_each(|claim| self.runs.check(claim))?;
        pointers.iter().try_for_each(|pointer| Pointer::new(&self.timeline, pointer).map(drop))?;
        figures.iter().map(|figure| self.runs.figure(figure)).collect()
    }

    pub fn point(&self, pointer: &str, view: View) -> Option<Pointing> {
        Some(Pointer::new(&self.timeline, pointer).ok()?.seen_from(view))
    }
}
