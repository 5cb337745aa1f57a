//! Small sums over a report, and how their results are written.

use crate::analysis::ThreadReport;
use crate::time::{MILLISECOND, Nanos, readable, three_digits};

/// The first of those that measure most.
pub fn greatest(mut indices: impl Iterator<Item = usize>, measure: impl Fn(usize) -> f64) -> Option<usize> {
    greatest_of(&mut indices, &measure)
}

fn greatest_of(indices: &mut dyn Iterator<Item = usize>, measure: &dyn Fn(usize) -> f64) -> Option<usize> {
    indices.reduce(|best, next| if measure(next) > measure(best) { next } else { best })
}

/// The part of these threads' lives that `time` measures, from 0 to 1.
pub fn share<'a>(
    threads: impl IntoIterator<Item = &'a ThreadReport>,
    time: impl Fn(&ThreadReport) -> f64,
) -> f64 {
    let (part, whole) = threads
        .into_iter()
        .fold((0.0, 0.0), |(part, whole), thread| (part + time(thread), whole + thread.lifetime_ms));
    if whole > 0.0 { part / whole } else { 0.0 }
}

pub fn gil_wait(thread: &ThreadReport) -> f64 {
    thread.state_ms.waiting_gil
}

pub fn core_wait(thread: &ThreadReport) -> f64 {
    thread.state_ms.waiting_core + thread.state_ms.holding_no_core
}

pub fn gil_hold(thread: &ThreadReport) -> f64 {
    thread.state_ms.holding + thread.state_ms.holding_no_core + thread.state_ms.holding_blocked
}

pub fn run_time(thread: &ThreadReport) -> f64 {
    thread.state_ms.holding + thread.state_ms.running
}

/// The time in which it had something to do.
pub fn active_time(thread: &ThreadReport) -> f64 {
    thread.lifetime_ms - thread.state_ms.blocked_io - thread.state_ms.blocked_peer
}

/// Never rounds to all or nothing what was not.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        part if part > 0.0 && part < 1.0 => "under 1%".into(),
        part if part > 99.0 && part < 100.0 => "over 99%".into(),
        part => format!("{part:.0}%"),
    }
}

/// Such as `1 core` or `1,200 times`.
pub fn counted(count: impl Into<f64>, noun: &str) -> String {
    let count = count.into();
    format!("{} {noun}{}", three_digits(count), if count == 1.0 { "" } else { "s" })
}

#[inline(never)]
pub fn millis(length_ms: f64) -> String {
    readable(from_millis(length_ms))
}

pub fn from_millis(millis: f64) -> Nanos {
    (millis * MILLISECOND as f64).round() as Nanos
}
