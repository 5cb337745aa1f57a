//! Many runs at once: comparisons, sweeps and advice.
//!
//! A [`Batch`] only says what to run and takes the results, so that the command line can use its cores and
//! the page its workers.

pub mod advice;
mod batch;
pub mod compare;
mod differences;
mod estimate;
mod metric;
mod setting;
pub mod sweep;
mod sweep_notes;
mod values;
mod variable;

pub use batch::{Batch, DEFAULT_SEEDS, Fault, Job, Sample, Trials};
pub use estimate::{Estimate, Ratio};
pub use metric::{Choice, Metric};
pub(crate) use values::{LOGARITHMIC_FROM, magnitude, shown};
pub use variable::Variable;
