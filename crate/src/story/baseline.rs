//! The other runs that a run's figures are compared with.

use crate::scenario::{self, Duration, Group, Repeat, Scenario};
use crate::time::Nanos;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// With none of this group's threads.
    Without(usize),
    /// With no requests from this client.
    WithoutClient(usize),
    /// All of this group's work, on one thread.
    OneThread(usize),
    /// Every thread in one process and one interpreter.
    OneGil,
    /// On the GIL that the version ships with.
    OwnGil,
    NoSignals,
    /// Only as far as this time.
    Until(Nanos),
    NoInheritance,
}

impl Baseline {
    /// `None` if the change makes no valid scenario.
    pub fn scenario(self, scenario: &Scenario) -> Option<Scenario> {
        let mut changed = scenario.clone();
        match self {
            Self::Without(group) => changed.threads[group].count = 0,
            Self::WithoutClient(client) => {
                let client = &mut changed.clients[client];
                (client.count, client.rate) = (0, None);
            }
            Self::OneThread(group) => {
                let group = &mut changed.threads[group];
                if !group.split {
                    multiply_passes(group, group.count);
                }
                group.count = 1;
            }
            Self::OneGil => merge_processes(&mut changed),
            Self::OwnGil => (changed.interpreter.gil, changed.interpreter.refcounts) = (None, None),
            Self::NoSignals => changed.signals.clear(),
            Self::Until(time) => changed.duration = Duration(time.max(1)),
            Self::NoInheritance => changed.locks = Default::default(),
        }
        scenario::read(&crate::text::json(&changed)).ok()
    }

    /// Completes "faster than…".
    pub fn words(self, scenario: &Scenario) -> String {
        match self {
            Self::Without(group) => format!("without {}", scenario.threads[group].name),
            Self::WithoutClient(client) => format!("without {}", scenario.clients[client].name),
            Self::OneThread(_) => "on one thread".into(),
            Self::OneGil => "under one GIL".into(),
            Self::OwnGil => "on CPython's own GIL".into(),
            Self::NoSignals | Self::Until(_) => "without Ctrl-C".into(),
            Self::NoInheritance => "without inheritance".into(),
        }
    }

    /// Whether it does the very same work, so that the times to finish can be set side by side.
    pub fn does_same_work(self) -> bool {
        matches!(self, Self::OneThread(_) | Self::OneGil)
    }
}

fn multiply_passes(group: &mut Group, by: u32) {
    if let Repeat::Times(each) = group.repeat {
        group.repeat = Repeat::Times(each.saturating_mul(by.into()));
    }
}

fn merge_processes(scenario: &mut Scenario) {
    let processes = std::mem::take(&mut scenario.processes);
    for group in &mut scenario.threads {
        let copies = processes.get(&group.process).map_or(1, |process| process.copies());
        if group.split {
            multiply_passes(group, copies);
        }
        group.count *= copies;
        (group.process, group.subinterpreter, group.main) = (Group::MAIN_PROCESS.into(), false, false);
    }
    scenario.signals.iter_mut().for_each(|signal| signal.process = None);
}
