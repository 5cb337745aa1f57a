//! A figure's spread over seeds, and how much better one value of it is than another.

use serde::Serialize;

use super::{Metric, Sample};
use crate::analysis::findings::measures::millis;
use crate::time::three_digits;

/// A figure over seeds. A time that never ended, such as the latency of no replies, is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub median: f64,
    pub least: f64,
    pub most: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Ratio {
    /// How many times better. Below 1 is worse, and `null` is without bound.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub gain: f64,
    /// Such as `3.2× shorter`.
    pub text: String,
}

impl Metric {
    pub fn in_sample(&self, sample: &Sample) -> f64 {
        sample.figures.get(&self.id()).copied().unwrap_or(if self.is_time() { f64::INFINITY } else { 0.0 })
    }

    pub fn estimate(&self, samples: &[Sample]) -> Estimate {
        let mut values: Vec<f64> = samples.iter().map(|sample| self.in_sample(sample)).collect();
        values.sort_by(f64::total_cmp);
        let last = values.len() - 1;
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        Estimate { median, least: values[0], most: values[last] }
    }

    /// How many times better `after` is.
    pub fn gain(&self, before: f64, after: f64) -> f64 {
        match (before == after, self.more_is_better()) {
            (true, _) => 1.0,
            (false, true) => after / before,
            (false, false) => before / after,
        }
    }

    /// Whether the worst seed of `after` beats the best of `before`.
    pub fn is_clearly_better(&self, before: Estimate, after: Estimate) -> bool {
        if self.more_is_better() { after.least > before.most } else { after.most < before.least }
    }

    pub fn change(&self, before: f64, after: f64) -> Ratio {
        let gain = self.gain(before, after);
        let direction = match (self.is_time(), after > before) {
            (true, true) => "longer",
            (true, false) => "shorter",
            (false, true) => "more",
            (false, false) => "fewer",
        };
        let factor = gain.max(gain.recip());
        let text = match factor {
            ..1.005 => "the same".to_owned(),
            _ if factor.is_finite() => format!("{}× {direction}", three_digits(factor)),
            _ if after == 0.0 => "down to 0".to_owned(),
            _ if before == 0.0 => "up from 0".to_owned(),
            _ if after.is_finite() => "now completes".to_owned(),
            _ => "never completes".to_owned(),
        };
        Ratio { gain, text }
    }

    pub fn show(&self, value: f64) -> String {
        match self.is_time() {
            true if value.is_infinite() => "never".to_owned(),
            true if value > 0.0 => millis(value),
            _ => three_digits(value),
        }
    }

    /// The median, and the range unless the seeds agree in the digits shown.
    pub fn show_over_seeds(&self, samples: &[Sample]) -> String {
        let Estimate { median, least, most } = self.estimate(samples);
        let [median, least, most] = [median, least, most].map(|value| self.show(value));
        if least == most { median } else { format!("{median} ({least} to {most})") }
    }
}
