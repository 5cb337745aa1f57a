//! Folds a run's events into figures and findings. They cover the whole run, whatever a timeline had room to keep.

mod backlog;
mod figures;
pub mod findings;
mod notes;
mod report;
mod samples;
pub mod sentence;
mod thread_times;
mod waits;

pub use figures::Figures;
pub use notes::{notes, statements};
pub use report::*;
