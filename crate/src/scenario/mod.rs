//! The input to a run: its types, how it is read and checked, and how it travels as a link.

mod bytecode;
mod check;
mod costs;
mod defaults;
mod diagnostics;
mod duration;
mod group;
mod interpreter;
mod keyword;
mod length;
pub mod limits;
pub mod link;
pub mod presets;
mod profile;
mod python;
mod read;
mod resources;
mod step;
mod tidy_json;
mod types;

pub use bytecode::{Access, Instruction, Statement};
pub use costs::{CostOverrides, Costs};
pub use diagnostics::{Diagnostic, Diagnostics};
pub use duration::{Duration, parse_duration};
pub use group::{Client, Group, Repeat};
pub(crate) use interpreter::with_unshipped_gils;
pub use interpreter::{Interpreter, Refcounts, UnshippedGil};
pub use keyword::Keyword;
pub(crate) use keyword::keywords;
pub use length::Length;
pub use profile::{OldLock, Profile, Provenance, Scheduler, WakeOrder};
pub use python::{Bytecodes, GilKind, LockKind, Python};
pub use read::read;
pub use resources::{LockOptions, Process, QueueOptions, Signal};
pub use step::{Action, Step, all_steps};
pub use types::{Machine, Scenario};
