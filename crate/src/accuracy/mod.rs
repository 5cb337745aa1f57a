//! Sets the model's predictions beside measurements of real CPython, and scores them.

mod figure;
mod plot;
mod score;
mod summary;
mod survey;

pub use figure::{Figure, Prediction};
pub use plot::Plot;
pub use score::Score;
pub use summary::{Entry, Summary};
pub use survey::Survey;

/// The middle of values that are in order.
fn median(sorted: &[f64]) -> f64 {
    sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}
