//! Many predictions in three numbers.

use super::{Prediction, median, sorted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub figures: usize,
    /// From 0 to 1, as the error is.
    pub in_band: f64,
    pub median_error: f64,
    /// How many times outside its band the worst is: 1 if none is outside.
    pub worst_factor: f64,
}

impl Score {
    pub fn of(predictions: impl IntoIterator<Item = Prediction>) -> Option<Self> {
        let all: Vec<_> = predictions.into_iter().collect();
        Some(Self {
            worst_factor: all.iter().map(|each| each.factor).reduce(f64::max)?,
            figures: all.len(),
            in_band: all.iter().filter(|each| each.is_in_band()).count() as f64 / all.len() as f64,
            median_error: median(&sorted(all.iter().map(|each| each.error))),
        })
    }
}
