//! The few large numbers under the sentence.

use serde::Serialize;

use super::baseline::Baseline;
use super::{Facts, millis};
use crate::analysis::{Outcome, Report, ThreadReport};
use crate::scenario::{Action, all_steps};
use crate::time::three_digits;

/// Speeds closer than this are called the same.
const SAME_SPEED: f64 = 1.005;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Figure {
    pub value: String,
    pub label: String,
}

#[inline(never)]
pub fn figure(value: impl Into<String>, label: impl Into<String>) -> Figure {
    Figure { value: value.into(), label: label.into() }
}

pub fn tally(count: f64, noun: &str) -> Figure {
    figure(three_digits(count), if count == 1.0 { noun.into() } else { format!("{noun}s") })
}

pub fn time(length_ms: f64, label: impl Into<String>) -> Figure {
    figure(millis(length_ms), label)
}

/// Such as `3× slower`, or `None` for the same speed.
pub fn speed_change(ratio: f64) -> Option<String> {
    let (factor, direction) = if ratio < 1.0 { (1.0 / ratio, "slower") } else { (ratio, "faster") };
    (factor >= SAME_SPEED).then(|| format!("{}× {direction}", three_digits(factor)))
}

pub fn threads_of(report: &Report, group: usize) -> impl Iterator<Item = &ThreadReport> {
    report.threads.iter().filter(move |thread| thread.group_name() == Some(&report.groups[group].name))
}

pub fn longest_gil_wait(report: &Report, group: usize) -> Option<f64> {
    threads_of(report, group).filter_map(|thread| Some(thread.longest_gil_wait?.length_ms)).reduce(f64::max)
}

/// What "faster" means for a run.
#[derive(Clone, Copy)]
pub enum Measure {
    Replies { client: usize },
    TimeToFinish,
    Passes { group: usize },
}

impl Measure {
    /// Work a second, which is zero if none was completed.
    pub fn speed(self, report: &Report) -> f64 {
        let speed = match self {
            Self::Replies { client } => report.clients[client].per_second,
            Self::TimeToFinish if report.outcome == Outcome::Finished => 1000.0 / report.elapsed_ms,
            Self::TimeToFinish => 0.0,
            Self::Passes { group } => {
                // A group may finish long before the run does.
                let lifetime = threads_of(report, group).map(|thread| thread.lifetime_ms).fold(0.0, f64::max);
                report.groups[group].loops as f64 * 1000.0 / lifetime
            }
        };
        if speed.is_finite() { speed } else { 0.0 }
    }
}

impl Facts<'_> {
    /// A group's own progress: its first client's replies, or else its passes.
    pub(super) fn progress_of(self, group: usize) -> Measure {
        let client = all_steps(&self.scenario.threads[group].steps)
            .filter(|step| matches!(step.action, Action::Recv(_) | Action::Send(_) | Action::Serve(_)))
            .flat_map(|step| step.action.names())
            .find_map(|name| self.report.clients.iter().position(|client| client.name == *name));
        client.map_or(Measure::Passes { group }, |client| Measure::Replies { client })
    }

    pub(super) fn measure(self, group: usize) -> Measure {
        match self.progress_of(group) {
            Measure::Passes { .. } if self.report.outcome == Outcome::Finished => Measure::TimeToFinish,
            measure => measure,
        }
    }

    /// What runs are compared by. Arrivals at a set rate are answered at that rate, however late, so there it is latency.
    pub(super) fn merit(self, measure: Measure, report: &Report) -> f64 {
        match measure {
            Measure::Replies { client } if self.scenario.clients[client].rate.is_some() => {
                report.clients[client].latency_ms.map_or(0.0, |latency| 1.0 / latency.mean)
            }
            _ => measure.speed(report),
        }
    }

    /// How fast the work went, most telling figure first.
    pub(super) fn pace(self, measure: Measure) -> Vec<Figure> {
        let speed = three_digits(measure.speed(self.report));
        match measure {
            Measure::Replies { client } => {
                let (several, client) = (self.report.clients.len() > 1, &self.report.clients[client]);
                let whose = if several { format!("{} ", client.name) } else { String::new() };
                let rate = figure(speed, format!("{whose}requests a second"));
                match client.latency_ms {
                    Some(latency) => {
                        vec![rate, time(latency.mean, "mean latency"), time(latency.p99, "p99 latency")]
                    }
                    None => vec![rate, figure(three_digits(client.unanswered as f64), "unanswered")],
                }
            }
            Measure::TimeToFinish => vec![time(self.report.elapsed_ms, "to finish the work")],
            Measure::Passes { group } => {
                let report = &self.report.groups[group];
                let mut figures = vec![figure(speed, format!("passes a second by {}", report.name))];
                figures.extend(report.loop_ms.map(|pass| time(pass.mean, "mean pass")));
                figures.extend(longest_gil_wait(self.report, group).map(|ms| time(ms, "longest GIL wait")));
                figures
            }
        }
    }

    /// The pace, and how it compares with each baseline's.
    pub(super) fn compared_pace(self, measure: Measure) -> Vec<Figure> {
        let mut figures = self.pace(measure);
        if let (Measure::TimeToFinish, Some((baseline, other))) = (measure, self.same_work()) {
            figures.push(time(other.elapsed_ms, baseline.words(self.scenario)));
        }
        figures.extend(self.baselines.iter().filter_map(|(baseline, _)| self.comparison(*baseline, measure)));
        figures
    }

    pub(super) fn comparison(self, baseline: Baseline, measure: Measure) -> Option<Figure> {
        let ratio = self.merit(measure, self.report) / self.merit(measure, self.baseline(baseline)?);
        let other = baseline.words(self.scenario);
        ratio.is_normal().then(|| match speed_change(ratio) {
            None => figure("Same speed", format!("as {other}")),
            // A busy neighbour can help, by keeping a core from deep idle. That says nothing about the GIL.
            Some(_) if ratio > 1.0 && matches!(baseline, Baseline::Without(_)) => {
                figure("No slower", format!("than {other}"))
            }
            Some(change) => figure(change, format!("than {other}")),
        })
    }

    /// A time from a baseline's report, labelled with how that run differs.
    pub(super) fn time_in(self, baseline: Baseline, read: impl Fn(&Report) -> Option<f64>) -> Option<Figure> {
        Some(time(read(self.baseline(baseline)?)?, baseline.words(self.scenario)))
    }
}
