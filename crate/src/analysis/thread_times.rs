//! Where one thread's time went.

use super::{StateTimes, Wait};
use crate::events::ThreadState;
use crate::time::{Nanos, to_millis};

#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub start: Nanos,
    pub length: Nanos,
}

#[derive(Clone)]
pub struct ThreadTimes {
    state: ThreadState,
    since: Nanos,
    total: [Nanos; ThreadState::ALL.len()],
    longest: [Stretch; ThreadState::ALL.len()],
}

impl Default for ThreadTimes {
    fn default() -> Self {
        Self { state: ThreadState::Absent, since: 0, total: Default::default(), longest: Default::default() }
    }
}

impl ThreadTimes {
    /// The states in which a thread is held up by others, rather than by I/O that it asked for.
    pub const WAITS: [ThreadState; 5] = [
        ThreadState::WaitingGil,
        ThreadState::HoldingNoCore,
        ThreadState::WaitingCore,
        ThreadState::BlockedLock,
        ThreadState::BlockedPeer,
    ];

    #[inline]
    pub fn enter(&mut self, at: Nanos, state: ThreadState) {
        let (left, length) = (self.state as usize, at - self.since);
        self.total[left] += length;
        if length > self.longest[left].length {
            self.longest[left] = Stretch { start: self.since, length };
        }
        (self.state, self.since) = (state, at);
    }

    /// Its state, and how long it has been in it.
    #[inline]
    pub fn present(&self, now: Nanos) -> (ThreadState, Stretch) {
        (self.state, Stretch { start: self.since, length: now - self.since })
    }

    /// How long it has waited for the GIL or a core.
    pub fn held_up(&self, now: Nanos) -> Nanos {
        let states = [ThreadState::WaitingGil, ThreadState::WaitingCore, ThreadState::HoldingNoCore];
        let present = if states.contains(&self.state) { now - self.since } else { 0 };
        present + states.iter().map(|&state| self.total[state as usize]).sum::<Nanos>()
    }

    /// These times with the current state counted up to `now`.
    pub fn up_to(&self, now: Nanos) -> Self {
        let mut times = self.clone();
        times.enter(now, self.state);
        times
    }

    pub fn lifetime(&self) -> Nanos {
        self.total.iter().sum::<Nanos>() - self.total[ThreadState::Absent as usize]
    }

    pub fn states(&self) -> StateTimes {
        let millis = |state: ThreadState| to_millis(self.total[state as usize]);
        StateTimes {
            holding: millis(ThreadState::Holding),
            holding_no_core: millis(ThreadState::HoldingNoCore),
            holding_blocked: millis(ThreadState::HoldingBlocked),
            waiting_gil: millis(ThreadState::WaitingGil),
            running: millis(ThreadState::Running),
            waiting_core: millis(ThreadState::WaitingCore),
            blocked_io: millis(ThreadState::BlockedIo),
            blocked_lock: millis(ThreadState::BlockedLock),
            blocked_peer: millis(ThreadState::BlockedPeer),
        }
    }

    pub fn longest_of(&self, states: &[ThreadState]) -> Option<Wait> {
        let state = *states.iter().max_by_key(|&&state| self.longest[state as usize].length)?;
        let Stretch { start, length } = self.longest[state as usize];
        let finished = state != self.state || start + length != self.since;
        (length > 0).then(|| Wait {
            state,
            start_ms: to_millis(start),
            length_ms: to_millis(length),
            finished,
        })
    }
}
