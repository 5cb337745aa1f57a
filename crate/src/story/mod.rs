//! What the page says about a run: a sentence, a few figures, and where to look.
//!
//! All of it follows from what the run did, so it stays true whatever the scenario.

mod baseline;
mod camera;
mod effect;
mod figures;
mod focus;
mod outline;
mod sentence;
mod sheet;
mod study;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use camera::Camera;
pub use figures::Figure;
pub use outline::Outline;
pub use sentence::Phrase;
pub use sheet::Sheet;
pub use study::Study;

use crate::analysis::{Report, ThreadReport};
use crate::events::Role;
use crate::scenario::{Group, Scenario};
use crate::time::{MILLISECOND, Nanos, three_digits};
use crate::timeline::Timeline;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Story {
    pub sentence: Vec<Phrase>,
    pub figures: Vec<Figure>,
    /// Caveats, such as a run that was cut short.
    pub notes: Vec<String>,
}

/// Everything that is known about a run that is over.
#[derive(Clone, Copy)]
struct Facts<'a> {
    scenario: &'a Scenario,
    report: &'a Report,
    timeline: &'a Timeline,
}

impl<'a> Facts<'a> {
    /// Each Python thread's index, with its group's.
    fn python_threads(self) -> impl Iterator<Item = (usize, usize)> + 'a {
        (0..self.report.threads.len()).filter_map(move |thread| Some((thread, self.group_index(thread)?)))
    }

    fn group_index(self, thread: usize) -> Option<usize> {
        match self.timeline.cast().threads[thread].role {
            Role::Group(group) => Some(group),
            Role::Client(_) => None,
        }
    }

    fn group_of(self, thread: usize) -> Option<&'a Group> {
        self.group_index(thread).map(|group| &self.scenario.threads[group])
    }

    fn members(self, group: usize) -> impl Iterator<Item = &'a ThreadReport> {
        self.python_threads()
            .filter(move |&(_, of)| of == group)
            .map(move |(thread, _)| &self.report.threads[thread])
    }

    fn gil_of(self, thread: usize) -> Option<usize> {
        self.timeline.cast().threads[thread].gil.map(Into::into)
    }

    fn name(self, thread: usize) -> &'a str {
        &self.report.threads[thread].name
    }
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

fn from_millis(millis: f64) -> Nanos {
    (millis * MILLISECOND as f64).round() as Nanos
}
