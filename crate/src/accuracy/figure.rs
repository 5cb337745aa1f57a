//! One measured quantity of one case, and the model's prediction of it.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::{median, sorted};

/// A band reaches this far beyond the real runs, once the lowest and the highest are set aside.
const MARGIN: f64 = 1.1;

#[derive(Clone, Debug)]
pub struct Figure {
    /// Indices into the survey's sets and cases.
    pub set: usize,
    pub case: usize,
    /// Where it is in a report, such as `clients.web.latency_ms.p50`.
    pub path: String,
    /// The median of the real runs.
    pub measured: f64,
    pub band: RangeInclusive<f64>,
    pub prediction: Option<Prediction>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The median over the seeds.
    pub value: f64,
    /// The seed that gives it.
    pub seed: u64,
    /// Its distance from the measured value, relative to that.
    pub error: f64,
    /// How many times outside the band it is: 1 inside.
    pub factor: f64,
}

impl Figure {
    /// `None` unless there are enough runs for a band, with a median that can be divided by.
    pub(super) fn new(set: usize, case: usize, path: String, runs: Vec<f64>) -> Option<Self> {
        let runs = sorted(runs);
        let [_, low, .., high, _] = runs[..] else { return None };
        let (measured, band) = (median(&runs), low / MARGIN..=high * MARGIN);
        (measured > 0.0).then_some(Self { set, case, path, measured, band, prediction: None })
    }

    /// `reports` has an odd number of seeds, each with its report.
    pub(super) fn predict(&mut self, reports: &[(u64, Value)]) {
        let mut values: Vec<_> = reports.iter().map(|(seed, report)| (*seed, self.read(report))).collect();
        values.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let (seed, value) = values[values.len() / 2];
        let factor = (value / self.band.end()).max(self.band.start() / value).max(1.0);
        self.prediction =
            Some(Prediction { value, seed, error: (value / self.measured - 1.0).abs(), factor });
    }

    fn read(&self, report: &Value) -> f64 {
        let found = self.path.split('.').try_fold(report, |value, key| match value {
            Value::Array(items) => items.iter().find(|item| item["name"] == key),
            other => other.get(key),
        });
        // A latency with no samples is endless.
        found.and_then(Value::as_f64).unwrap_or(f64::INFINITY)
    }
}

impl Prediction {
    pub fn is_in_band(self) -> bool {
        self.factor == 1.0
    }
}
