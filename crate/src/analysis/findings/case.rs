//! A run's scenario, cast and figures, and the questions that findings and the page both ask of them.

use std::ops::Range;

use super::measures::{core_wait, share};
use crate::analysis::{GilReport, Outcome, Report, ThreadReport};
use crate::events::{Cast, Role, ThreadState};
use crate::scenario::{Action, Group, Profile, Refcounts, Scenario};

/// Threads are given by their index in the cast, and groups by theirs in the scenario.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub scenario: &'a Scenario,
    pub cast: &'a Cast,
    pub report: &'a Report,
}

impl<'a> Case<'a> {
    /// The cast lists them before the clients.
    #[inline(never)]
    pub fn python_threads(self) -> Range<usize> {
        0..self.cast.threads.partition_point(|thread| matches!(thread.role, Role::Group(_)))
    }

    pub fn python_reports(self) -> impl Iterator<Item = &'a ThreadReport> {
        self.report.threads.iter().take(self.python_threads().end)
    }

    /// The groups that have any threads.
    pub fn groups(self) -> impl Iterator<Item = usize> + 'a {
        (0..self.scenario.threads.len()).filter(move |&group| !self.members(group).is_empty())
    }

    pub fn group_index(self, thread: usize) -> Option<usize> {
        match self.cast.threads[thread].role {
            Role::Group(group) => Some(group),
            Role::Client(_) => None,
        }
    }

    pub fn group_of(self, thread: usize) -> Option<&'a Group> {
        self.group_index(thread).map(|group| &self.scenario.threads[group])
    }

    /// The cast lists each group's threads together, in the groups' order.
    pub fn members(self, group: usize) -> Range<usize> {
        let before = |group| {
            self.cast.threads.partition_point(|thread| matches!(thread.role, Role::Group(own) if own < group))
        };
        before(group)..before(group + 1)
    }

    pub fn actions(self, thread: usize) -> impl Iterator<Item = &'a Action> {
        let steps = self.group_of(thread).map(|group| self.scenario.steps_of(group)).unwrap_or_default();
        steps.map(|step| &step.action)
    }

    /// Tells whether a thread has such a step. Each group's steps, which may be very many, are read only once.
    pub fn having(self, wanted: &dyn Fn(&Action) -> bool) -> impl Fn(usize) -> bool + use<'a> {
        let has = |group| self.scenario.steps_of(group).any(|step| wanted(&step.action));
        let groups: Vec<bool> = self.scenario.threads.iter().map(has).collect();
        move |thread| self.group_index(thread).is_some_and(|group| groups[group])
    }

    pub fn name(self, thread: usize) -> &'a str {
        &self.report.threads[thread].name
    }

    pub fn gil_of(self, thread: usize) -> Option<usize> {
        self.cast.threads[thread].gil.map(Into::into)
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

    /// A textbook's exercise in scheduling.
    pub fn is_exercise(self) -> bool {
        self.scenario.machine.profile == Profile::Textbook && self.report.outcome == Outcome::Finished
    }

    /// The part of all cores' time in which something ran.
    pub fn core_use(self) -> f64 {
        let running: f64 = self.report.threads.iter().map(super::measures::run_time).sum();
        running / self.report.elapsed_ms.max(f64::MIN_POSITIVE) / self.cast.cores as f64
    }
}
