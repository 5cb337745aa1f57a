//! What would help: each remedy that applies, simulated on several seeds and ranked by its gain.

mod processes;
mod ranking;
mod remedy;
mod threads;

use serde::Serialize;

use super::{Batch, Choice, DEFAULT_SEEDS, Job, Metric, Ratio, Sample};
use crate::scenario::{Diagnostics, Scenario};
use ranking::Ranking;
use remedy::Remedy;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Advice {
    /// The figure that remedies are ranked by, and those that they could be.
    pub figure: Choice,
    pub figures: Vec<Choice>,
    /// The figure's value with no change.
    pub now: String,
    pub summary: String,
    /// The greatest gain first.
    pub remedies: Vec<Advised>,
    /// Each other change that was simulated, and why it is not offered.
    pub left_out: Vec<(String, String)>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Advised {
    pub title: String,
    pub change: Ratio,
    /// The figure with the remedy: its median over seeds, and its range.
    pub value: String,
    /// For free-threading, the other end of the range.
    pub worst_case: Option<String>,
    /// Code is between backticks.
    pub assumption: String,
    /// The other figures that get worse.
    pub costs: Vec<String>,
    /// The scenario with the remedy applied.
    pub scenario: String,
}

/// The first job is the scenario as it is.
pub struct Advising {
    scenario: Scenario,
    remedies: Vec<Remedy>,
    /// For each job after the first: its remedy, and whether it is the worst case.
    trials: Vec<(usize, bool)>,
    samples: Vec<Vec<Sample>>,
    max_events: u64,
}

impl Advising {
    /// No run does more than `max_events` of work.
    pub fn new(scenario: &Scenario, max_events: u64) -> Self {
        let remedies = remedy::all(scenario);
        let worst =
            (0..remedies.len()).filter(|&index| remedies[index].has_worst_case).map(|index| (index, true));
        let trials: Vec<_> = (0..remedies.len()).map(|index| (index, false)).chain(worst).collect();
        let samples = vec![Vec::new(); 1 + trials.len()];
        Self { scenario: scenario.clone(), remedies, trials, samples, max_events }
    }

    fn worst_case_of(&self, remedy: usize) -> Option<&[Sample]> {
        Some(&self.samples[1 + self.trials.iter().position(|&trial| trial == (remedy, true))?])
    }

    /// Call when every job has been recorded. Without a `figure`, it takes the likeliest concern.
    pub fn advice(&self, figure: Option<&str>) -> Result<Advice, Diagnostics> {
        let (headlines, before) = (Metric::headlines(&self.scenario), &self.samples[0]);
        let has_value = |metric: &&Metric| metric.estimate(before).median.is_finite();
        let metric = match figure {
            Some(id) => Metric::find(&self.scenario, id)?,
            None => headlines.iter().find(has_value).unwrap_or(&headlines[0]).clone(),
        };
        Ok(Ranking { runs: self, before, metric, headlines }.advice())
    }
}

impl Batch for Advising {
    fn jobs(&self) -> usize {
        self.samples.len()
    }

    fn job(&self, index: usize) -> Job {
        let trial = index.checked_sub(1).map(|trial| self.trials[trial]);
        let mut scenario =
            trial.map_or(&self.scenario, |(remedy, _)| &self.remedies[remedy].scenario).clone();
        scenario.interpreter.hot_object = trial.is_some_and(|(_, worst)| worst);
        scenario.max_events = scenario.max_events.min(self.max_events);
        Job { scenario, seeds: DEFAULT_SEEDS }
    }

    fn record(&mut self, index: usize, samples: Vec<Sample>) {
        self.samples[index] = samples;
    }
}
