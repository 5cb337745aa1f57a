//! What the page says about a run: a sentence, a few figures, and where to look.
//!
//! All of it follows from what the run did, so it stays true whatever the scenario.

mod baseline;
mod camera;
mod facts;
mod figures;
mod focus;
mod listing;
mod outline;
mod sheet;
mod study;
#[cfg(test)]
mod tests;
mod topics;

use serde::Serialize;

pub use camera::Camera;
pub use figures::Figure;
pub use listing::Listing;
pub use outline::{Member, Outline};
pub use sheet::Sheet;
pub use study::Study;

pub use crate::analysis::sentence::Phrase;

use crate::analysis::findings::Kind;
use crate::analysis::findings::measures::{core_wait, counted, from_millis, greatest, millis};
use facts::Facts;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Story {
    pub sentence: Vec<Phrase>,
    pub figures: Vec<Figure>,
    /// The findings after the first, which is the sentence.
    pub others: Vec<Aside>,
    /// Caveats, such as a run that was cut short.
    pub notes: Vec<String>,
    /// The `max_events` to offer, if the run ended for want of them and may have more.
    pub larger_budget: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Aside {
    pub kind: Kind,
    pub title: &'static str,
    pub sentence: Vec<Phrase>,
    /// A thread's index and a time in nanoseconds, unless the chart does not reach that far.
    pub place: Option<(usize, f64)>,
}
