//! Runs every case on every seed, a slice at a time.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Figure, Score};
use crate::run::Run;
use crate::scenario::{self, Scenario};

const SEEDS: RangeInclusive<u64> = 1..=7;

#[derive(Deserialize)]
struct WrittenCase {
    name: String,
    scenario: Value,
    measured: Map<String, Value>,
}

#[derive(Default)]
pub struct Survey {
    sets: Vec<String>,
    /// Each has its name for a title.
    cases: Vec<Scenario>,
    figures: Vec<Figure>,
    done: usize,
    /// The reports of the case in hand, by seed.
    reports: Vec<(u64, Value)>,
    running: Option<Run>,
}

impl Survey {
    /// Adds the cases in a file of measurements. A faulty file adds none.
    pub fn add_set(&mut self, name: &str, json: &str) -> Result<(), String> {
        let written: Vec<WrittenCase> = serde_json::from_str(json).map_err(|fault| fault.to_string())?;
        let (mut cases, mut figures) = (Vec::new(), Vec::new());
        for WrittenCase { name, scenario, measured } in written {
            let scenario =
                scenario::read(&scenario.to_string()).map_err(|faults| format!("{name}: {faults}"))?;
            for (path, runs) in measured {
                let fault = format!("{name}: {path} needs at least four runs, with a median above zero.");
                let figure = |runs| Figure::new(self.sets.len(), self.cases.len() + cases.len(), path, runs);
                figures.push(serde_json::from_value(runs).ok().and_then(figure).ok_or(fault)?);
            }
            cases.push(Scenario { title: Some(name), ..scenario });
        }
        self.sets.push(name.into());
        self.cases.append(&mut cases);
        self.figures.append(&mut figures);
        Ok(())
    }

    /// Does up to `events` of work. True when none is left.
    pub fn advance(&mut self, events: u64) -> bool {
        let Some(case) = self.cases.get(self.done) else { return true };
        let seed = SEEDS.start() + self.reports.len() as u64;
        let run = self.running.get_or_insert_with(|| Run::new(&Scenario { seed, ..case.clone() }));
        if run.advance(events, &mut ()).is_some() {
            self.reports.push((seed, serde_json::json!(run.report())));
            self.running = None;
            if seed == *SEEDS.end() {
                let reports = std::mem::take(&mut self.reports);
                let figures = self.figures.iter_mut().filter(|figure| figure.case == self.done);
                figures.for_each(|figure| figure.predict(&reports));
                self.done += 1;
            }
        }
        self.done == self.cases.len()
    }

    pub fn sets(&self) -> &[String] {
        &self.sets
    }

    pub fn figures(&self) -> &[Figure] {
        &self.figures
    }

    /// How many cases are done, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.cases.len())
    }

    pub fn case_name(&self, figure: &Figure) -> &str {
        self.cases[figure.case].title.as_deref().unwrap_or_default()
    }

    /// The run whose figure is the prediction.
    pub fn scenario(&self, figure: &Figure) -> Option<Scenario> {
        Some(Scenario { seed: figure.prediction?.seed, ..self.cases[figure.case].clone() })
    }

    /// Over what has been predicted so far.
    pub fn score(&self, set: usize) -> Option<Score> {
        Score::of(
            self.figures.iter().filter(|figure| figure.set == set).filter_map(|figure| figure.prediction),
        )
    }

    /// The indices of the figures that are outside their bands, worst first.
    pub fn misses(&self) -> Vec<usize> {
        let factor =
            |index: usize| self.figures[index].prediction.map_or(1.0, |prediction| prediction.factor);
        let mut misses: Vec<_> = (0..self.figures.len()).filter(|&index| factor(index) > 1.0).collect();
        misses.sort_by(|&a, &b| factor(b).total_cmp(&factor(a)));
        misses
    }
}
