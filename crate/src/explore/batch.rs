//! Runs that do not depend on each other, and the little that is kept of each.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Metric;
use crate::analysis::findings::Kind;
use crate::analysis::{Fate, Outcome, Report};
use crate::run::Run;
use crate::scenario::{Diagnostics, Scenario, limits, read};

pub const DEFAULT_SEEDS: u32 = 5;

pub trait Batch {
    fn jobs(&self) -> usize;
    fn job(&self, index: usize) -> Job;
    /// Takes a job's samples, in the order of its seeds. Jobs may end in any order.
    fn record(&mut self, index: usize, samples: Vec<Sample>);
}

/// One scenario, on its own seed and those that follow it.
#[derive(Clone, Debug)]
pub struct Job {
    pub scenario: Scenario,
    pub seeds: u32,
}

#[derive(Serialize, Deserialize)]
struct JobText {
    scenario: String,
    hot_object: bool,
    seeds: u32,
}

impl Job {
    pub fn on_seed(&self, offset: u32) -> Scenario {
        let seed = (self.scenario.seed + u64::from(offset)) % (limits::WHOLE_NUMBER + 1);
        Scenario { seed, ..self.scenario.clone() }
    }

    /// The form in which it travels to a worker.
    pub fn to_text(&self) -> String {
        let (scenario, seeds) = (&self.scenario, self.seeds);
        let (hot_object, scenario) =
            (scenario.interpreter.hot_object, serde_json::json!(scenario).to_string());
        serde_json::json!(JobText { scenario, hot_object, seeds }).to_string()
    }

    pub fn from_text(text: &str) -> Result<Self, Diagnostics> {
        let JobText { scenario, hot_object, seeds } =
            serde_json::from_str(text).map_err(|error| Diagnostics::of(error.to_string()))?;
        let mut scenario = read(&scenario)?;
        scenario.interpreter.hot_object = hot_object;
        Ok(Self { scenario, seeds })
    }
}

/// What makes a run's speed beside the point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    Error,
    Deadlock,
    /// Every thread waits, though not for each other.
    RunsDry,
    LostUpdates,
    Corruption,
}

impl Fault {
    /// What the program does.
    pub fn words(self) -> &'static str {
        match self {
            Self::Error => "ends a thread with an error",
            Self::Deadlock | Self::RunsDry => "deadlocks",
            Self::LostUpdates => "loses updates",
            Self::Corruption => "corrupts an object",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// By each metric's id. One that the run has no value for is left out.
    pub figures: BTreeMap<String, f64>,
    pub fault: Option<Fault>,
    /// It reached `max_events`.
    pub cut_short: bool,
    /// It was still going at the end of its duration.
    pub unfinished: bool,
    /// Requests pile up.
    pub overloaded: bool,
    /// The top finding's text.
    pub finding: String,
}

impl Sample {
    pub fn of(scenario: &Scenario, report: &Report) -> Self {
        let faults = [
            (report.failure.is_some(), Fault::Error),
            (report.deadlock.as_ref().is_some_and(|deadlock| deadlock.cycle.is_empty()), Fault::RunsDry),
            (report.deadlock.is_some(), Fault::Deadlock),
            (report.counters.iter().any(|counter| counter.actual != counter.expected), Fault::LostUpdates),
            (report.objects.iter().any(|object| object.fate != Fate::Intact), Fault::Corruption),
        ];
        Self {
            figures: Metric::read_all(scenario, report),
            fault: faults.into_iter().find_map(|(happened, fault)| happened.then_some(fault)),
            cut_short: report.outcome == Outcome::Budget,
            unfinished: report.outcome == Outcome::Duration,
            overloaded: report.findings.iter().any(|finding| finding.kind == Kind::Overloaded),
            finding: report.findings[0].text.clone(),
        }
    }
}

/// A job under way, advanced a slice at a time.
pub struct Trials {
    job: Job,
    run: Option<Run>,
    pub samples: Vec<Sample>,
}

impl Trials {
    pub fn new(job: Job) -> Self {
        Self { job, run: None, samples: Vec::new() }
    }

    /// True when every seed has been run.
    pub fn advance(&mut self, events: u64) -> bool {
        let done = self.samples.len() as u32;
        if done == self.job.seeds {
            return true;
        }
        let run = self.run.get_or_insert_with(|| Run::new(&self.job.on_seed(done)));
        if run.advance(events, &mut ()).is_some() {
            self.samples.push(Sample::of(&self.job.scenario, &run.report()));
            self.run = None;
        }
        false
    }
}
