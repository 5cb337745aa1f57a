//! A distribution of times, in memory that does not grow with their number.

use hdrhistogram::Histogram;

use super::Spread;
use crate::time::{MILLISECOND, Nanos, to_millis};

/// Two significant digits keep every percentile within 1%.
const DIGITS: u8 = 2;

#[derive(Clone, Default)]
pub struct Samples {
    histogram: Option<Histogram<u32>>,
    total: f64,
    least: Nanos,
    most: Nanos,
}

impl Samples {
    #[inline]
    pub fn add(&mut self, time: Nanos) {
        let histogram = self.histogram.get_or_insert_with(|| {
            self.least = time;
            Histogram::new(DIGITS).expect("the precision is in range")
        });
        histogram.record(time).expect("the histogram grows to fit");
        self.total += time as f64;
        (self.least, self.most) = (self.least.min(time), self.most.max(time));
    }

    pub fn count(&self) -> u64 {
        self.histogram.as_ref().map_or(0, Histogram::len)
    }

    pub fn spread(&self) -> Option<Spread> {
        let histogram = self.histogram.as_ref()?;
        let percentile = |share: f64| {
            to_millis(
                histogram.median_equivalent(histogram.value_at_quantile(share)).clamp(self.least, self.most),
            )
        };
        let mean = self.total / histogram.len() as f64 / MILLISECOND as f64;
        Some(Spread { mean, p50: percentile(0.5), p99: percentile(0.99), max: to_millis(self.most) })
    }
}
