//! What the page says about a run: a sentence, a few figures, and where to look.
//!
//! All of it follows from what the run did, so it stays true whatever the scenario.

mod baseline;
mod camera;
mod contention;
mod facts;
mod figures;
mod focus;
mod listing;
mod outline;
mod sentence;
mod sheet;
mod study;
#[cfg(test)]
mod tests;
mod topics;

use serde::Serialize;

pub use camera::Camera;
pub use figures::Figure;
pub use listing::Listing;
pub use outline::Outline;
pub use sentence::Phrase;
pub use sheet::Sheet;
pub use study::Study;

use crate::analysis::ThreadReport;
use crate::time::{MILLISECOND, Nanos, readable, three_digits};
use facts::Facts;

/// Below this share of a thread's life, a wait is not worth a headline.
const NOTABLE_WAIT: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Story {
    pub sentence: Vec<Phrase>,
    pub figures: Vec<Figure>,
    /// Caveats, such as a run that was cut short.
    pub notes: Vec<String>,
}

/// The first of those that measure most.
fn greatest(indices: impl Iterator<Item = usize>, measure: impl Fn(usize) -> f64) -> Option<usize> {
    indices.reduce(|best, next| if measure(next) > measure(best) { next } else { best })
}

/// The part of these threads' lives that `time` measures, from 0 to 1.
fn share<'a>(
    threads: impl IntoIterator<Item = &'a ThreadReport>,
    time: impl Fn(&ThreadReport) -> f64,
) -> f64 {
    let (part, whole) = threads
        .into_iter()
        .fold((0.0, 0.0), |(part, whole), thread| (part + time(thread), whole + thread.lifetime_ms));
    if whole > 0.0 { part / whole } else { 0.0 }
}

fn gil_wait(thread: &ThreadReport) -> f64 {
    thread.state_ms.waiting_gil
}

fn core_wait(thread: &ThreadReport) -> f64 {
    thread.state_ms.waiting_core + thread.state_ms.holding_no_core
}

fn gil_hold(thread: &ThreadReport) -> f64 {
    thread.state_ms.holding + thread.state_ms.holding_no_core + thread.state_ms.holding_blocked
}

/// Never rounds to all or nothing what was not.
fn percent(share: f64) -> String {
    match share * 100.0 {
        part if part > 0.0 && part < 1.0 => "under 1%".into(),
        part if part > 99.0 && part < 100.0 => "over 99%".into(),
        part => format!("{part:.0}%"),
    }
}

/// Such as `1 core` or `1,200 times`.
fn counted(count: impl Into<f64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", three_digits(count), if count == 1.0 { "" } else { "s" })
}

fn millis(length_ms: f64) -> String {
    readable(from_millis(length_ms))
}

fn from_millis(millis: f64) -> Nanos {
    (millis * MILLISECOND as f64).round() as Nanos
}
