//! The input to a run: its types, how it is read and checked, and how it travels as a link.

mod check;
mod diagnostics;
mod duration;
mod keyword;
pub mod limits;
pub mod link;
pub mod presets;
mod profile;
mod python;
mod read;
mod step;
mod tidy_json;
mod types;

pub use diagnostics::{Diagnostic, Diagnostics};
pub use duration::{Duration, parse_duration};
pub use keyword::Keyword;
pub use profile::{CostOverrides, Costs, OldLock, Profile};
pub use python::{GilKind, LockKind, Python};
pub use read::read;
pub use step::{Action, Step};
pub use types::{Client, Group, Interpreter, Machine, Repeat, Scenario};
