//! Finds the thread that suffers most from the GIL, and why it waits.

use std::collections::BTreeMap;

use super::{Facts, NOTABLE_WAIT, gil_hold, gil_wait, greatest, share};
use crate::analysis::StateTimes;
use crate::controls::is_busy;
use crate::events::ThreadState;
use crate::scenario::{Action, GilKind, Group, all_steps};
use crate::timeline::{LaneId, Span, Tenant};

/// In a battle, at least this share of the waiters' wake-ups are futile.
const FUTILE_SHARE: f64 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contention {
    pub waiter: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// Most of the wait is for a holder that has no core.
    StalledHolder {
        holder: usize,
        usurper: Option<usize>,
    },
    /// Most of the wait is for a holder that is blocked.
    SleepingHolder {
        holder: usize,
    },
    /// The waiter keeps letting go, and waits behind another group, which holds the GIL far longer.
    Convoy {
        holder: usize,
    },
    /// A convoy in which others get more turns with the GIL than a queue would give them.
    Unfair {
        holder: usize,
    },
    Battle,
    TakingTurns,
}

impl Contention {
    /// The thread that is in the way.
    pub fn culprit(self) -> Option<usize> {
        match self.cause {
            Cause::StalledHolder { usurper, .. } => usurper,
            Cause::SleepingHolder { holder } | Cause::Convoy { holder } | Cause::Unfair { holder } => {
                Some(holder)
            }
            Cause::Battle | Cause::TakingTurns => None,
        }
    }
}

/// The first of a group's steps at which it always lets go of the GIL, as a scenario spells it.
pub fn releasing_step(group: &Group) -> Option<&'static str> {
    use Action::*;
    let releases =
        |action: &&Action| matches!(action, Recv(_) | Send(_) | Serve(_) | Io(_) | Sleep(_) | Native(_));
    all_steps(&group.steps).map(|step| &step.action).find(releases).map(Action::key)
}

impl Facts<'_> {
    pub(super) fn contention(self) -> Option<Contention> {
        let waiting = |thread: usize| share([&self.report.threads[thread]], gil_wait);
        let waiters = || self.python_threads().filter(|&thread| waiting(thread) >= NOTABLE_WAIT);
        // A thread that does I/O is the one whose delays someone feels.
        let releasing = waiters().filter(|&thread| self.group_of(thread).and_then(releasing_step).is_some());
        let waiter = greatest(releasing, waiting).or_else(|| greatest(waiters(), waiting))?;
        let cause = self.idle_holder(waiter).or_else(|| self.convoy(waiter)).or_else(|| self.battle(waiter));
        Some(Contention { waiter, cause: cause.unwrap_or(Cause::TakingTurns) })
    }

    /// The group whose progress the figures follow.
    pub(super) fn subject(self, contention: Option<Contention>) -> Option<usize> {
        let waiter = contention.and_then(|contention| self.group_index(contention.waiter));
        let works = |&group: &usize| !is_busy(&self.scenario.threads[group]);
        waiter.filter(works).or_else(|| self.groups().find(works)).or(waiter).or_else(|| self.groups().next())
    }

    fn idle_holder(self, waiter: usize) -> Option<Cause> {
        let explains_it = |state: fn(&StateTimes) -> f64| {
            let time = |thread: usize| state(&self.report.threads[thread].state_ms);
            let most =
                self.rivals(waiter).map(time).sum::<f64>() * 2.0 > gil_wait(&self.report.threads[waiter]);
            greatest(self.rivals(waiter), time).filter(|_| most)
        };
        if let Some(holder) = explains_it(|times| times.holding_no_core) {
            let stall = self.longest(holder, ThreadState::HoldingNoCore, &self.everywhere());
            return Some(Cause::StalledHolder {
                holder,
                usurper: stall.and_then(|stall| self.usurper(stall)),
            });
        }
        explains_it(|times| times.holding_blocked).map(|holder| Cause::SleepingHolder { holder })
    }

    fn convoy(self, waiter: usize) -> Option<Cause> {
        releasing_step(self.group_of(waiter)?)?;
        let held = |thread: usize| gil_hold(&self.report.threads[thread]);
        let holder = greatest(self.rivals(waiter), held)?;
        let wait = self.typical(waiter, ThreadState::WaitingGil, &self.everywhere());
        let unfair = self.scenario.interpreter.gil_kind() == GilKind::New
            && wait.is_some_and(|wait| self.times_passed_over(wait) >= self.rivals(waiter).count());
        (self.group_index(holder) != self.group_index(waiter) && held(holder) > held(waiter))
            .then_some(if unfair { Cause::Unfair { holder } } else { Cause::Convoy { holder } })
    }

    /// How often the GIL went from one other thread to another during a wait for it.
    pub(super) fn times_passed_over(self, wait: Span) -> usize {
        let Some(gil) = self.gil_of(wait.subject.into()) else { return 0 };
        let turns = self.sample(LaneId::Gil(gil), wait.start..wait.end);
        let mut holders: Vec<_> =
            turns.filter(|turn| turn.class != Tenant::Nobody.class()).map(|turn| turn.subject).collect();
        holders.dedup();
        holders.len().saturating_sub(1)
    }

    fn battle(self, waiter: usize) -> Option<Cause> {
        let gil = self.gil_report(waiter);
        let old = self.scenario.interpreter.gil_kind() == GilKind::Old;
        let (futile, switches) = (f64::from(gil.futile_wakeups), f64::from(gil.switches));
        (old && futile > FUTILE_SHARE * (futile + switches)).then_some(Cause::Battle)
    }

    /// Who had most of the core that a stalled holder lost.
    pub(super) fn usurper(self, stall: Span) -> Option<usize> {
        let last_ran = stall.start.checked_sub(1)?;
        let mut cores = (0..self.timeline.cast().cores).map(LaneId::Core);
        let core =
            cores.find(|&core| self.timeline.occupant(core, last_ran) == Some(stall.subject.into()))?;
        let mut times = BTreeMap::<u16, u64>::new();
        for span in
            self.sample(core, stall.start..stall.end).filter(|span| span.class != Tenant::Nobody.class())
        {
            *times.entry(span.subject).or_default() += span.end.min(stall.end) - span.start.max(stall.start);
        }
        times.into_iter().max_by_key(|&(_, time)| time).map(|(thread, _)| thread.into())
    }
}
