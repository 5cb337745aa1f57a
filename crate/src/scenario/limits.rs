//! The largest scenario that is accepted. Anything beyond is refused by name.

use crate::time::{Nanos, SECOND};

/// Python threads, over all groups and processes.
pub const THREADS: u32 = 4_096;
pub const CORES: u32 = 256;
/// Applies to the run and to every duration in it.
pub const TIME: Nanos = 3_600 * SECOND;
/// Bytes of JSON, after inflating a link.
pub const TEXT_BYTES: usize = 1_000_000;
/// The largest whole number that JavaScript holds exactly.
pub const WHOLE_NUMBER: u64 = (1 << 53) - 1;
pub const EVENTS: u64 = 4_000_000_000;
pub const CLIENTS: u64 = 256;
pub const SIGNALS: u64 = 1_000;
/// Over all groups, counting a client's steps once for each group that serves it.
pub const STEPS: u64 = 100_000;
/// Locks, queues, events and objects, counted once for each group and each interpreter that it runs in.
pub const NAMES: u64 = 100_000;
/// Repeats within repeats.
pub const NESTING: usize = 16;
/// Passes of one `statement` or `touch` step.
pub const TIMES: u64 = 1_000_000_000_000;
/// Callers of one client.
pub const CALLERS: u32 = 100_000;
/// Arrivals a second from one client.
pub const RATE: f64 = 10_000_000.0;
/// Unanswered requests that one client keeps. Later arrivals are turned away and stay unanswered.
pub const BACKLOG: u64 = 1_000_000;
pub const NOTES: u64 = 20;
pub const CAPTION_CHARS: u64 = 2_000;
/// Characters in a name, a label or a note.
pub const NAME_CHARS: usize = 200;
