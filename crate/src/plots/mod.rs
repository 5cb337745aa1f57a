//! Four plots of a whole run, on any plotters backend, each with the same facts in words, and a sweep's plot.
//!
//! A [`Census`] replays the run for the four, so that no other run pays for what they need.

mod census;
mod latency;
mod panel;
mod periods;
mod scale;
mod states;
pub mod sweep;
mod throughput;
mod usage;

use serde::Serialize;

pub use census::{Census, Results};

use crate::chart::Theme;
use crate::chart::surface::Surface;
use crate::time::three_digits;

/// A plot's text alternative.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Caption {
    pub title: &'static str,
    pub summary: String,
    /// The headings, and then each row, which begins with its name.
    pub table: Vec<Vec<String>>,
}

pub trait Plot {
    fn caption(&self, results: &Results) -> Caption;
    /// Zero if there is nothing to draw.
    fn height(&self, results: &Results, width: f64) -> f64;
    fn draw(&self, results: &Results, surface: &mut dyn Surface, width: f64, theme: &Theme);
}

pub const PLOTS: [&dyn Plot; 4] =
    [&states::States, &usage::Usage, &throughput::Throughput, &latency::Latency];

fn headings(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// Never rounds to none or all what is neither.
fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 && percent < 100.0 - 1e-9 => ">99.9%".to_owned(),
        percent => format!("{}%", (percent * 10.0).round() / 10.0),
    }
}

/// Owns up to rows that a plot has no room for.
fn left_out(shown: usize, all: usize) -> String {
    if all > shown {
        format!(" The plot shows {shown} of {all}; the table has them all.")
    } else {
        String::new()
    }
}

/// Such as `250`, `40k` or `2M`, to fit an axis's margin.
pub(crate) fn short(number: f64) -> String {
    let (unit, symbol) =
        [(1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| number >= unit).unwrap_or((1.0, ""));
    three_digits(number / unit) + symbol
}
