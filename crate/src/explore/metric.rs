//! The figures that runs are compared by.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::analysis::{GroupReport, Outcome, Report, Spread, ThreadReport};
use crate::controls::is_busy;
use crate::scenario::{Action, Diagnostics, Group, Repeat, Scenario, all_steps, quoted, suggestion};

#[derive(Clone, Debug, PartialEq)]
enum Party {
    Run,
    Client(String),
    Group(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Elapsed,
    PerSecond,
    Completed,
    Mean,
    Median,
    P99,
    Longest,
    Unanswered,
    Misses,
    GilWait,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Metric(Party, Kind);

/// Each group's part of a report, by its name.
type Groups<'a> = BTreeMap<&'a str, (&'a GroupReport, Vec<&'a ThreadReport>)>;

/// An entry of a menu.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Choice {
    pub id: String,
    pub label: String,
    pub heading: String,
}

pub(super) fn does(group: &Group, wanted: impl Fn(&Action) -> bool) -> bool {
    all_steps(&group.steps).any(|step| wanted(&step.action))
}

pub(super) fn has_clients(group: &Group) -> bool {
    does(group, |action| matches!(action, Action::Recv(_) | Action::Send(_) | Action::Serve(_)))
}

/// Whether its passes wait for a request or an item, so that more threads cannot make more work.
pub(super) fn takes_work(group: &Group) -> bool {
    does(group, |action| matches!(action, Action::Recv(_) | Action::Serve(_) | Action::Get(_)))
}

pub(super) fn feeds(group: &Group) -> bool {
    does(group, |action| matches!(action, Action::Put(_)))
}

pub(super) fn has_end(scenario: &Scenario) -> bool {
    scenario.threads.iter().all(|group| group.count == 0 || group.repeat != Repeat::Forever)
}

impl Metric {
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        use Kind::*;
        let mut all = vec![Self(Party::Run, Elapsed)];
        for client in &scenario.clients {
            let kinds = [PerSecond, Mean, Median, P99, Longest, Completed, Unanswered];
            all.extend(kinds.map(|kind| Self(Party::Client(client.name.clone()), kind)));
        }
        for group in &scenario.threads {
            let kinds = [PerSecond, Mean, Median, P99, Longest, Completed, GilWait];
            let kinds = kinds.into_iter().chain(group.period.map(|_| Misses));
            all.extend(kinds.map(|kind| Self(Party::Group(group.name.clone()), kind)));
        }
        all
    }

    /// What each client and each group cares about, the likeliest concern first. A server's are its clients'.
    pub fn headlines(scenario: &Scenario) -> Vec<Self> {
        use Kind::*;
        let mut all = Vec::new();
        for client in scenario.clients.iter().filter(|client| client.count > 0) {
            // Arrivals at a set rate get that rate, or a backlog.
            let kinds = if client.rate.is_some() { [P99, PerSecond] } else { [PerSecond, P99] };
            all.extend(kinds.map(|kind| Self(Party::Client(client.name.clone()), kind)));
        }
        let mut groups: Vec<&Group> =
            scenario.threads.iter().filter(|group| group.count > 0 && !has_clients(group)).collect();
        let is_source = |group| feeds(group) && !takes_work(group);
        groups.sort_by_key(|group| (group.period.is_none(), is_busy(group), feeds(group), is_source(group)));
        let (periodic, others) = groups.split_at(groups.partition_point(|group| group.period.is_some()));
        let of = |group: &Group, kind| Self(Party::Group(group.name.clone()), kind);
        all.extend(periodic.iter().flat_map(|group| [of(group, P99), of(group, Misses)]));
        all.extend(has_end(scenario).then_some(Self(Party::Run, Elapsed)));
        all.extend(others.iter().map(|group| of(group, PerSecond)));
        if all.is_empty() { vec![Self(Party::Run, Elapsed)] } else { all }
    }

    pub fn find(scenario: &Scenario, id: &str) -> Result<Self, Diagnostics> {
        let all = Self::all(scenario);
        let ids: Vec<String> = all.iter().map(Self::id).collect();
        let found = ids.iter().position(|known| known == id.trim()).map(|index| all[index].clone());
        found.ok_or_else(|| {
            // The result's JSON has other names for them, such as `clients.web.latency_ms.p99`.
            let likely = id.replace("latency_ms.", "").replace("loop_ms.", "").replace("groups.", "threads.");
            let advice = suggestion(&likely, ids.iter().map(String::as_str));
            Diagnostics::of(format!("This scenario has no figure named {}. {advice}", quoted(id)))
        })
    }

    pub fn id(&self) -> String {
        let key = match self.1 {
            Kind::Elapsed => "finish_ms",
            Kind::PerSecond => "per_second",
            Kind::Completed => "completed",
            Kind::Mean => "mean_ms",
            Kind::Median => "p50_ms",
            Kind::P99 => "p99_ms",
            Kind::Longest => "max_ms",
            Kind::Unanswered => "unanswered",
            Kind::Misses => "deadline_misses",
            Kind::GilWait => "longest_gil_wait_ms",
        };
        match &self.0 {
            Party::Run => key.to_owned(),
            Party::Client(name) => format!("clients.{name}.{key}"),
            Party::Group(name) => format!("threads.{name}.{key}"),
        }
    }

    pub fn label(&self) -> String {
        let (name, work, time) = match &self.0 {
            Party::Run => return "time to finish".to_owned(),
            Party::Client(name) => (name, "requests", "latency"),
            Party::Group(name) => (name, "passes", "time of a pass"),
        };
        match self.1 {
            Kind::PerSecond => format!("{name}: {work} a second"),
            Kind::Completed => format!("{name}: {work} completed"),
            Kind::Mean => format!("{name}: mean {time}"),
            Kind::Median => format!("{name}: median {time}"),
            Kind::P99 => format!("{name}: p99 {time}"),
            Kind::Longest | Kind::Elapsed => format!("{name}: longest {time}"),
            Kind::Unanswered => format!("{name}: unanswered requests"),
            Kind::Misses => format!("{name}: missed deadlines"),
            Kind::GilWait => format!("{name}: longest wait for the GIL"),
        }
    }

    pub fn choice(&self) -> Choice {
        let heading = match &self.0 {
            Party::Run => "The run",
            Party::Client(name) | Party::Group(name) => name,
        };
        Choice { id: self.id(), label: self.label(), heading: heading.to_owned() }
    }

    pub fn is_of_same_party(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    /// For a figure of the tail: the count of what it is the tail of.
    pub fn population(&self) -> Option<Self> {
        (self.1 == Kind::P99).then(|| Self(self.0.clone(), Kind::Completed))
    }

    /// Whether it grows with the length of the run.
    pub fn is_a_total(&self) -> bool {
        matches!(self.1, Kind::Completed | Kind::Unanswered | Kind::Misses)
    }

    pub fn is_finish(&self) -> bool {
        self.1 == Kind::Elapsed
    }

    /// Whether it counts the passes of this group, over all its threads.
    pub fn counts_passes_of(&self, group: &str) -> bool {
        self.more_is_better() && matches!(&self.0, Party::Group(name) if name == group)
    }

    pub fn is_time(&self) -> bool {
        self.1 != Kind::PerSecond && !self.is_a_total()
    }

    pub(super) fn more_is_better(&self) -> bool {
        matches!(self.1, Kind::PerSecond | Kind::Completed)
    }

    /// Every figure that the run has a value for, by its id.
    pub fn read_all(scenario: &Scenario, report: &Report) -> BTreeMap<String, f64> {
        let mut groups: Groups = report.groups.iter().map(|group| (&*group.name, (group, vec![]))).collect();
        for thread in report.threads.iter().filter(|thread| !thread.is_client) {
            groups.entry(&thread.group).and_modify(|(_, threads)| threads.push(thread));
        }
        let read = |metric: Self| Some((metric.id(), metric.read(report, &groups)?));
        Self::all(scenario).into_iter().filter_map(read).collect()
    }

    fn read(&self, report: &Report, groups: &Groups) -> Option<f64> {
        let of_times = |times: Option<Spread>| {
            times.map(|times| match self.1 {
                Kind::Mean => times.mean,
                Kind::Median => times.p50,
                Kind::P99 => times.p99,
                _ => times.max,
            })
        };
        match &self.0 {
            Party::Run => matches!(report.outcome, Outcome::Finished | Outcome::Interrupted)
                .then_some(report.elapsed_ms),
            Party::Client(name) => {
                let client = report.clients.iter().find(|client| client.name == *name)?;
                match self.1 {
                    Kind::PerSecond => Some(client.per_second),
                    Kind::Completed => Some(client.replies as f64),
                    Kind::Unanswered => Some(client.unanswered as f64),
                    _ => of_times(client.latency_ms),
                }
            }
            Party::Group(name) => {
                let (group, threads) = groups.get(name.as_str())?;
                let threads = threads.iter();
                match self.1 {
                    // A group may finish long before the run does.
                    Kind::PerSecond => {
                        let life = threads.map(|thread| thread.lifetime_ms).fold(0.0, f64::max);
                        (life > 0.0).then(|| 1000.0 * group.loops as f64 / life)
                    }
                    Kind::Completed => Some(group.loops as f64),
                    Kind::Misses => group.deadline_misses.map(|misses| misses as f64),
                    Kind::GilWait => threads
                        .map(|thread| thread.longest_gil_wait.map_or(0.0, |wait| wait.length_ms))
                        .reduce(f64::max),
                    _ => of_times(group.loop_ms),
                }
            }
        }
    }
}
