//! Sums over equal periods of a run whose length is not known beforehand.

use crate::time::Nanos;

const MOST_PERIODS: usize = 128;

/// When the run outgrows the periods, neighbours are merged, so memory stays fixed.
#[derive(Clone, Default)]
pub struct Periods {
    /// Each lasts two to this power, in nanoseconds.
    power: u32,
    sums: Vec<u64>,
}

/// A stretch of the run, and the sum over it for each nanosecond.
#[derive(Clone, Copy)]
pub struct Period {
    pub start: Nanos,
    pub end: Nanos,
    pub mean: f64,
}

impl Periods {
    fn reach(&mut self, at: Nanos) {
        while at >> self.power >= MOST_PERIODS as u64 {
            self.sums = self.sums.chunks(2).map(|pair| pair.iter().sum()).collect();
            self.power += 1;
        }
        self.sums.resize(self.sums.len().max((at >> self.power) as usize + 1), 0);
    }

    pub fn count(&mut self, at: Nanos) {
        self.reach(at);
        self.sums[(at >> self.power) as usize] += 1;
    }

    /// Adds `level` for each nanosecond from `start` to `end`.
    pub fn add(&mut self, level: u64, mut start: Nanos, end: Nanos) {
        self.reach(end);
        while start < end {
            let index = start >> self.power;
            let until = end.min((index + 1) << self.power);
            self.sums[index as usize] += level * (until - start);
            start = until;
        }
    }

    pub fn total(&self) -> u64 {
        self.sums.iter().sum()
    }

    /// At most `most` periods that cover the run. The last takes in what is left over, lest it be too short to judge.
    pub fn up_to(&self, end: Nanos, most: usize) -> Vec<Period> {
        let mut all = self.clone();
        all.reach(end);
        let merged = all.sums.len().div_ceil(most);
        let length = (merged as u64) << all.power;
        let count = (end / length).max(1);
        let period = |index: u64| {
            let (start, rest) = (index * length, &all.sums[index as usize * merged..]);
            let (end, sums) =
                if index + 1 == count { (end, rest) } else { (start + length, &rest[..merged]) };
            Period { start, end, mean: sums.iter().sum::<u64>() as f64 / (end - start).max(1) as f64 }
        };
        (0..count).map(period).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_keeps_each_sum_in_its_place_and_memory_fixed() {
        let mut periods = Periods::default();
        (0..4_096)
            .for_each(|index| periods.add(if index < 2_048 { 3 } else { 1 }, index << 8, (index + 1) << 8));
        assert!(periods.sums.len() <= MOST_PERIODS);
        let means: Vec<f64> = periods.up_to(1 << 20, 9).iter().map(|period| period.mean).collect();
        assert_eq!(means, [3.0, 3.0, 3.0, 3.0, 1.0, 1.0, 1.0, 1.0]);
    }
}
