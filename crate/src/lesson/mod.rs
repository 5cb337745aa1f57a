//! Holds a lesson's words to a run: fills in their figures, checks their claims, and finds what they point at.
//!
//! docs/lessons.md describes the notation. tools/lessons/ turns a lesson's Markdown into these types.

mod change;
mod facts;
mod formula;
mod pointer;
mod sitting;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use change::{Change, apply};
pub use pointer::Pointing;
pub use sitting::Sitting;

/// A paragraph, a table or one answer to a challenge. It is shown whole or not at all.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Passage {
    /// Such as `alone:elapsed_ms as time`.
    pub figures: Vec<String>,
    /// Such as `elapsed_ms > 2 * alone:elapsed_ms`.
    pub claims: Vec<String>,
    /// Such as `server/waiting_gil`. Each is also a claim that the run has such a span.
    pub pointers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    /// The passage's figures as text, if it holds.
    pub figures: Vec<String>,
    /// Why it does not hold, for its author.
    pub fault: Option<String>,
}
