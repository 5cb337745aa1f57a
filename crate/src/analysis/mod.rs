//! Folds a run's events into figures. They cover the whole run, whatever a timeline had room to keep.

mod figures;
mod notes;
mod report;
mod samples;
mod thread_times;

pub use figures::Figures;
pub use notes::{notes, statements};
pub use report::*;
