//! The few large numbers under the sentence.

use serde::Serialize;

use super::baseline::Baseline;
use super::effect::Effect;
use super::{Facts, from_millis};
use crate::analysis::{Outcome, Report};
use crate::scenario::Action;
use crate::time::{readable, three_digits};

/// Speeds closer than this are called the same.
const SAME_SPEED: f64 = 1.005;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Figure {
    pub value: String,
    pub label: String,
}

fn number(value: f64, label: impl Into<String>) -> Figure {
    Figure { value: three_digits(value), label: label.into() }
}

fn tally(count: f64, noun: &str) -> Figure {
    number(count, if count == 1.0 { noun.into() } else { format!("{noun}s") })
}

fn time(millis: f64, label: impl Into<String>) -> Figure {
    Figure { value: readable(from_millis(millis)), label: label.into() }
}

/// What "faster" means for a run.
#[derive(Clone, Copy)]
enum Measure {
    Replies { client: usize },
    TimeToFinish,
    Passes { group: usize },
}

impl Measure {
    /// Work a second, if the run did any that can be compared.
    fn speed(self, report: &Report) -> Option<f64> {
        let speed = match self {
            Self::Replies { client } => report.clients[client].per_second,
            Self::TimeToFinish => {
                (report.outcome == Outcome::Finished).then_some(1000.0 / report.elapsed_ms)?
            }
            Self::Passes { group } => {
                // A group may finish long before the run does.
                let group = &report.groups[group];
                let members = report.threads.iter().filter(|thread| thread.group == group.name);
                group.loops as f64 * 1000.0 / members.map(|thread| thread.lifetime_ms).fold(0.0, f64::max)
            }
        };
        speed.is_normal().then_some(speed)
    }
}

impl Facts<'_> {
    fn measure(self, group: usize) -> Measure {
        let received = self.scenario.threads[group].steps.iter().find_map(|step| match &step.action {
            Action::Recv(name) | Action::Send(name) => {
                self.report.clients.iter().position(|client| client.name == *name)
            }
            _ => None,
        });
        match received {
            Some(client) => Measure::Replies { client },
            None if self.report.outcome == Outcome::Finished => Measure::TimeToFinish,
            None => Measure::Passes { group },
        }
    }

    pub(super) fn figures(self, effect: Effect, baseline: Option<(Baseline, &Report)>) -> Vec<Figure> {
        let Some(group) = self.subject(effect) else { return Vec::new() };
        let measure = self.measure(group);
        let speed = measure.speed(self.report).unwrap_or(0.0);
        let mut figures = Vec::new();
        match measure {
            Measure::Replies { client } => {
                let client = &self.report.clients[client];
                figures.push(number(speed, "requests a second"));
                figures.extend(client.latency_ms.map(|latency| time(latency.mean, "mean latency")));
                figures.push(match client.latency_ms {
                    Some(latency) => time(latency.p99, "p99 latency"),
                    None => number(client.unanswered as f64, "unanswered"),
                });
            }
            Measure::TimeToFinish => {
                figures.push(time(self.report.elapsed_ms, "to finish the work"));
                if let Some((Baseline::OneThread(_), alone)) = baseline
                    && alone.outcome == Outcome::Finished
                {
                    figures.push(time(alone.elapsed_ms, "with one thread"));
                }
            }
            Measure::Passes { group } => {
                let name = &self.report.groups[group].name;
                figures.push(number(speed, format!("passes a second by {name}")));
                figures.extend(self.report.groups[group].loop_ms.map(|pass| time(pass.mean, "mean pass")));
                let waits = self.members(group).filter_map(|thread| thread.longest_gil_wait);
                figures.extend(
                    waits.map(|wait| wait.length_ms).reduce(f64::max).map(|ms| time(ms, "longest GIL wait")),
                );
            }
        }
        figures.extend(baseline.and_then(|(baseline, report)| self.comparison(baseline, measure, report)));
        if matches!(measure, Measure::TimeToFinish) && !self.report.gils.is_empty() {
            let gils = self.report.gils.iter();
            figures.push(match effect {
                Effect::Battle { .. } => {
                    tally(gils.map(|gil| f64::from(gil.futile_wakeups)).sum(), "futile wake-up")
                }
                _ => tally(gils.map(|gil| f64::from(gil.switches)).sum(), "GIL hand-over"),
            });
        }
        figures
    }

    fn comparison(self, baseline: Baseline, measure: Measure, other: &Report) -> Option<Figure> {
        let ratio = measure.speed(self.report)? / measure.speed(other)?;
        let than = match baseline {
            Baseline::Without(group) => format!("without {}", self.scenario.threads[group].name),
            Baseline::OneThread(_) => "one thread".into(),
        };
        let (factor, direction) = if ratio < 1.0 { (1.0 / ratio, "slower") } else { (ratio, "faster") };
        Some(if factor < SAME_SPEED {
            Figure { value: "Same speed".into(), label: format!("as {than}") }
        } else {
            Figure { value: format!("{}× {direction}", three_digits(factor)), label: format!("than {than}") }
        })
    }
}
