//! Picks the one thing about a run that most needs saying.

use std::collections::BTreeMap;

use super::{Facts, gil_hold, gil_wait, share};
use crate::events::ThreadState;
use crate::scenario::{Action, GilKind, Group};
use crate::timeline::{LaneId, Span, Tenant};

/// Below this share of a thread's life, waiting for the GIL is not worth a headline.
pub const NOTABLE_WAIT: f64 = 0.1;
/// In a battle, at least this share of the waiters' wake-ups are futile.
const FUTILE_SHARE: f64 = 0.2;

/// Threads are given by their index in the cast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Deadlock,
    /// Most of the waiter's wait is for a holder that has no core.
    StalledHolder {
        waiter: usize,
        holder: usize,
        usurper: Option<usize>,
    },
    /// A thread that keeps letting go waits behind another group, which holds the GIL far longer.
    Convoy {
        waiter: usize,
        holder: usize,
    },
    Battle {
        waiter: usize,
    },
    TakingTurns {
        waiter: usize,
    },
    /// No thread waits long for a GIL.
    Calm,
}

impl Effect {
    pub fn waiter(self) -> Option<usize> {
        match self {
            Self::StalledHolder { waiter, .. }
            | Self::Convoy { waiter, .. }
            | Self::Battle { waiter }
            | Self::TakingTurns { waiter } => Some(waiter),
            Self::Deadlock | Self::Calm => None,
        }
    }
}

/// The first of a group's steps at which it always lets go of the GIL, as a scenario spells it.
pub fn releasing_step(group: &Group) -> Option<&'static str> {
    group.steps.iter().find_map(|step| match step.action {
        Action::Recv(_) => Some("recv"),
        Action::Send(_) => Some("send"),
        Action::Io(_) => Some("io"),
        Action::Native(_) => Some("native"),
        _ => None,
    })
}

fn greatest(threads: impl Iterator<Item = usize>, measure: impl Fn(usize) -> f64) -> Option<usize> {
    threads.reduce(|best, next| if measure(next) > measure(best) { next } else { best })
}

impl Facts<'_> {
    pub(super) fn effect(self) -> Effect {
        if self.report.deadlock.is_some() {
            return Effect::Deadlock;
        }
        let waiting = |thread: usize| share([&self.report.threads[thread]], gil_wait);
        let waiters = || {
            self.python_threads().map(|(thread, _)| thread).filter(|&thread| waiting(thread) >= NOTABLE_WAIT)
        };
        let Some(worst) = greatest(waiters(), waiting) else { return Effect::Calm };
        // A thread that does I/O is the one whose delays someone feels.
        let releasing = waiters().filter(|&thread| self.group_of(thread).and_then(releasing_step).is_some());
        let waiter = greatest(releasing, waiting).unwrap_or(worst);
        let effect =
            self.stalled_holder(waiter).or_else(|| self.convoy(waiter)).or_else(|| self.battle(waiter));
        effect.unwrap_or(Effect::TakingTurns { waiter })
    }

    /// The other threads that need the same GIL.
    fn rivals(self, waiter: usize) -> impl Iterator<Item = usize> {
        (0..self.report.threads.len())
            .filter(move |&other| other != waiter && self.gil_of(other) == self.gil_of(waiter))
    }

    fn stalled_holder(self, waiter: usize) -> Option<Effect> {
        let stalled = |thread: usize| self.report.threads[thread].state_ms.holding_no_core;
        let holder = greatest(self.rivals(waiter), stalled)?;
        let explains_it =
            self.rivals(waiter).map(stalled).sum::<f64>() * 2.0 > gil_wait(&self.report.threads[waiter]);
        explains_it.then(|| {
            let usurper =
                self.longest_stall(holder, 0..self.timeline.end()).and_then(|stall| self.usurper(stall));
            Effect::StalledHolder { waiter, holder, usurper }
        })
    }

    fn convoy(self, waiter: usize) -> Option<Effect> {
        releasing_step(self.group_of(waiter)?)?;
        let held = |thread: usize| gil_hold(&self.report.threads[thread]);
        let holder = greatest(self.rivals(waiter), held)?;
        let apart = self.group_index(holder) != self.group_index(waiter);
        (apart && held(holder) > held(waiter)).then_some(Effect::Convoy { waiter, holder })
    }

    fn battle(self, waiter: usize) -> Option<Effect> {
        let gil = &self.report.gils[self.gil_of(waiter)?];
        let old = self.scenario.interpreter.gil_kind() == GilKind::Old;
        let (futile, switches) = (f64::from(gil.futile_wakeups), f64::from(gil.switches));
        (old && futile > FUTILE_SHARE * (futile + switches)).then_some(Effect::Battle { waiter })
    }

    pub(super) fn longest_stall(self, holder: usize, within: std::ops::Range<u64>) -> Option<Span> {
        let stalls = self.sample(LaneId::Thread(holder), within);
        stalls.filter(|span| span.class == ThreadState::HoldingNoCore as usize).max_by_key(Span::duration)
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
