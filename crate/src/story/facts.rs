//! Everything that is known about a run that is over, and the questions that several topics ask of it.

use super::baseline::Baseline;
use super::figures::{Figure, figure};
use super::{core_wait, share};
use crate::analysis::{Fate, GilReport, Outcome, Report, ThreadReport};
use crate::controls::{busy_group, is_busy};
use crate::events::{Role, ThreadState};
use crate::scenario::{Action, Group, Refcounts, Repeat, Scenario};
use crate::timeline::Timeline;

/// Threads are given by their index in the cast, and groups by theirs in the scenario.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub scenario: &'a Scenario,
    pub report: &'a Report,
    pub timeline: &'a Timeline,
    /// Those that have been run so far.
    pub baselines: &'a [(Baseline, Report)],
}

impl<'a> Facts<'a> {
    pub fn python_threads(self) -> impl Iterator<Item = usize> + 'a {
        (0..self.report.threads.len()).filter(move |&thread| self.group_index(thread).is_some())
    }

    pub fn python_reports(self) -> impl Iterator<Item = &'a ThreadReport> {
        self.python_threads().map(move |thread| &self.report.threads[thread])
    }

    /// The groups that have any threads.
    pub fn groups(self) -> impl Iterator<Item = usize> + 'a {
        let present = |group: &Group| group.count > 0 && self.scenario.process(&group.process).copies() > 0;
        let groups = self.scenario.threads.iter().enumerate().filter(|(_, group)| present(group));
        groups.map(|(index, _)| index).collect::<Vec<_>>().into_iter()
    }

    pub fn group_index(self, thread: usize) -> Option<usize> {
        match self.timeline.cast().threads[thread].role {
            Role::Group(group) => Some(group),
            Role::Client(_) => None,
        }
    }

    pub fn group_of(self, thread: usize) -> Option<&'a Group> {
        self.group_index(thread).map(|group| &self.scenario.threads[group])
    }

    pub fn members(self, group: usize) -> impl Iterator<Item = usize> + 'a {
        self.python_threads().filter(move |&thread| self.group_index(thread) == Some(group))
    }

    pub fn actions(self, thread: usize) -> impl Iterator<Item = &'a Action> {
        let steps = self.group_of(thread).into_iter().flat_map(move |group| self.scenario.steps_of(group));
        steps.map(|step| &step.action)
    }

    pub fn name(self, thread: usize) -> &'a str {
        &self.report.threads[thread].name
    }

    pub fn gil_of(self, thread: usize) -> Option<usize> {
        self.timeline.cast().threads[thread].gil.map(Into::into)
    }

    pub fn gil_report(self, thread: usize) -> GilReport {
        self.gil_of(thread).map(|gil| self.report.gils[gil].clone()).unwrap_or_default()
    }

    pub fn gil_total(self, count: impl Fn(&GilReport) -> u32) -> f64 {
        self.report.gils.iter().map(|gil| f64::from(count(gil))).fold(0.0, |sum, count| sum + count)
    }

    /// The other threads that need the same GIL.
    pub fn rivals(self, thread: usize) -> impl Iterator<Item = usize> + 'a {
        self.python_threads()
            .filter(move |&other| other != thread && self.gil_of(other) == self.gil_of(thread))
    }

    /// Greater for a thread that the OS favours.
    pub fn rank(self, thread: usize) -> Option<(Option<u8>, i8)> {
        self.group_of(thread).map(|group| (group.realtime, -group.nice))
    }

    pub fn outranks(self, thread: usize, other: usize) -> bool {
        self.rank(thread) > self.rank(other)
    }

    /// The kind of wait that takes most of a thread's life, and its share.
    pub fn main_wait(self, thread: usize) -> (ThreadState, f64) {
        let report = &self.report.threads[thread];
        let others = [
            (ThreadState::WaitingCore, core_wait(report)),
            (ThreadState::BlockedLock, report.state_ms.blocked_lock),
            (ThreadState::BlockedPeer, report.state_ms.blocked_peer),
        ];
        let first = (ThreadState::WaitingGil, report.state_ms.waiting_gil);
        let (state, time) =
            others.into_iter().fold(first, |most, next| if next.1 > most.1 { next } else { most });
        (state, share([report], |_| time))
    }

    pub fn locks_each_object(self) -> bool {
        self.scenario.interpreter.refcounts == Some(Refcounts::Locked) && !self.report.objects.is_empty()
    }

    pub fn intact_object(self) -> Option<Figure> {
        let object = self.report.objects.first().filter(|object| object.fate == Fate::Intact)?;
        Some(figure("Intact", format!("the fate of {}", object.name)))
    }

    pub fn baseline(self, wanted: Baseline) -> Option<&'a Report> {
        self.baselines.iter().find(|(baseline, _)| *baseline == wanted).map(|(_, report)| report)
    }

    /// A baseline that finished the very work that this run did.
    pub fn same_work(self) -> Option<(Baseline, &'a Report)> {
        let (baseline, other) = self.baselines.iter().find(|(baseline, _)| baseline.does_same_work())?;
        [self.report, other].iter().all(|run| run.outcome == Outcome::Finished).then_some((*baseline, other))
    }

    pub fn own_gil(self) -> Option<Baseline> {
        self.scenario.interpreter.gil.map(|_| Baseline::OwnGil)
    }

    /// One thread, if there is only one group. Otherwise the run without the busy threads in the way.
    pub fn usual_baseline(self, subject: usize, culprit: Option<usize>) -> Option<Baseline> {
        if self.groups().count() > 1 {
            return self.without_busy(subject, culprit);
        }
        let group = &self.scenario.threads[subject];
        let comparable = self.report.outcome == Outcome::Finished || group.repeat == Repeat::Forever;
        let one_process = self.scenario.process(&group.process).copies() == 1;
        (comparable && one_process && group.count > 1).then_some(Baseline::OneThread(subject))
    }

    pub fn without_busy(self, subject: usize, culprit: Option<usize>) -> Option<Baseline> {
        let groups = &self.scenario.threads;
        let removable =
            |&group: &usize| group != subject && groups[group].count > 0 && is_busy(&groups[group]);
        let culprit = culprit.and_then(|thread| self.group_index(thread)).filter(removable);
        culprit.or_else(|| busy_group(self.scenario).filter(removable)).map(Baseline::Without)
    }
}
