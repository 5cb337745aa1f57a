//! Charges each wait to its causes as it ends. A cause has a running clock, and a wait is charged the
//! difference between its readings at the two ends, so the work does not grow with the number of threads.

use super::thread_times::{Stretch, ThreadTimes};
use crate::events::{Cast, Event, ThreadId, ThreadState};
use crate::scenario::{GilKind, Scenario};
use crate::time::{MICROSECOND, MILLISECOND, Nanos};

/// The old GIL has no interval to judge a call's length by.
const LONG_CALL_ON_OLD_GIL: Nanos = MILLISECOND;
/// Waking a thread takes less than this, so a longer wait for a core was spent behind other threads.
pub const QUEUED: Nanos = 500 * MICROSECOND;
/// No shorter wait is called starvation.
pub const STARVED: Nanos = 50 * MILLISECOND;
/// Nor is one that is shorter than this many rounds in which every thread has a switch interval.
const STARVED_ROUNDS: u64 = 3;
/// An example comes from this many first waits, so that a timeline has room for it.
const EXAMPLE_AMONG: u64 = 32;

/// The time that one thread lost to one cause.
#[derive(Clone, Copy, Default)]
pub struct Loss {
    pub total: Nanos,
    pub count: u64,
    pub longest: Nanos,
    /// The last wait to double the total. That favours waits in proportion to their length.
    pub example: Stretch,
    total_at_example: Nanos,
}

impl Loss {
    #[inline(always)]
    fn add(&mut self, part: Nanos, wait: Stretch) {
        if part == 0 {
            return;
        }
        let dwarfs_the_rest = part > self.total;
        (self.total, self.count, self.longest) = (self.total + part, self.count + 1, self.longest.max(part));
        if dwarfs_the_rest || self.count <= EXAMPLE_AMONG && self.total > 2 * self.total_at_example {
            (self.example, self.total_at_example) = (wait, self.total);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Cause {
    /// The GIL's holder had no core.
    StalledHolder,
    /// The holder was in a long call that keeps the GIL.
    LongCall,
    /// The rest of a wait for the GIL: others were using it.
    Turns,
    /// The part of `Turns` that followed a release of the thread's own choosing.
    Return,
    /// The part of `Return` spent behind holders that had to be forced off.
    Timeout,
    /// The part of `Turns` in waits far longer than a fair queue would make.
    PassedOver,
    Lock,
    /// The part of `Lock` in which the owner waited for a core or the GIL.
    StalledOwner,
    /// Other threads had the cores.
    Cores,
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    by_cause: [Loss; Cause::Cores as usize + 1],
    /// Times that it took the GIL after letting go of its own accord.
    pub returns: u64,
    /// Times that the GIL went to a different thread during its `Return` waits.
    pub switches_awaited: u64,
    /// The time that it kept the GIL through long calls of its own.
    pub in_long_calls: Nanos,
    /// The lock's owner in the wait with most `StalledOwner`, or else in the first.
    pub lock_owner: Option<usize>,
    /// When a Ctrl-C first came for it.
    pub signalled_at: Option<Nanos>,
    /// Its longest unbroken state since then, and for how long.
    pub signal_obstacle: (Option<ThreadState>, Nanos),
    pub first_lost_update: Option<Nanos>,
    pub first_missed_deadline: Option<Nanos>,
}

impl Losses {
    #[inline(never)]
    fn note_obstacle(&mut self, state: ThreadState, Stretch { start, length }: Stretch) {
        if let Some(since) = self.signalled_at.map(|signalled| signalled.max(start))
            && start + length > since + self.signal_obstacle.1
        {
            self.signal_obstacle = (Some(state), start + length - since);
        }
    }
}

impl std::ops::Index<Cause> for Losses {
    type Output = Loss;

    fn index(&self, cause: Cause) -> &Loss {
        &self.by_cause[cause as usize]
    }
}

/// Adds up the time for which something is so. Starts and stops at one instant may come in any order.
#[derive(Clone, Copy, Default)]
struct Clock {
    offset: Nanos,
    pace: u64,
}

impl Clock {
    #[inline]
    fn read(self, now: Nanos) -> Nanos {
        self.offset.wrapping_add(self.pace.wrapping_mul(now))
    }

    #[inline]
    fn change(&mut self, at: Nanos, was: bool, is: bool) {
        let change = u64::from(is).wrapping_sub(was.into());
        self.pace = self.pace.wrapping_add(change);
        self.offset = self.offset.wrapping_sub(change.wrapping_mul(at));
    }
}

#[derive(Clone, Default)]
struct GilClocks {
    stalled: Clock,
    long_calls: Nanos,
    /// On a clock that stops while the holder has no core, so that no time is charged twice.
    call_began: Option<Nanos>,
    forced_turns: Nanos,
    turn_began: Nanos,
    holder: ThreadId,
    switches: u64,
    starved_after: Nanos,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    stalled: Nanos,
    long_calls: Nanos,
    forced_turns: Nanos,
    switches: u64,
}

impl GilClocks {
    #[inline]
    fn call_so_far(&self, now: Nanos) -> Nanos {
        self.call_began.map_or(0, |began| now - self.stalled.read(now) - began)
    }
}

#[derive(Clone, Default)]
struct Waiter {
    gil: usize,
    chose_to_let_go: bool,
    /// What that was when its present wait began.
    is_returning: bool,
    at_start: Reading,
    /// The owner of the lock that it wants, and that thread's `ThreadTimes::held_up` at the time.
    owner: Option<(usize, Nanos)>,
    losses: Losses,
}

#[derive(Clone)]
pub struct Waits {
    threads: Vec<Waiter>,
    gils: Vec<GilClocks>,
    long_call: Nanos,
    any_signalled: bool,
}

impl Waits {
    pub fn new(scenario: &Scenario, cast: &Cast) -> Self {
        let long_call = match scenario.interpreter.gil_kind() {
            GilKind::Old => LONG_CALL_ON_OLD_GIL,
            _ => scenario.interpreter.switch_interval.0,
        };
        // Threads with no GIL get a spare one, which nobody waits for.
        let mut gils = vec![GilClocks::default(); cast.gils.len() + 1];
        let threads = cast.threads.iter().map(|thread| {
            let gil = thread.gil.map_or(cast.gils.len(), usize::from);
            gils[gil].starved_after += STARVED_ROUNDS * long_call;
            Waiter { gil, ..Waiter::default() }
        });
        Self { threads: threads.collect(), gils, long_call, any_signalled: false }
    }

    /// Counts the calls that are still going on, too.
    pub fn losses(mut self, now: Nanos) -> Vec<Losses> {
        for gil in 0..self.gils.len() - 1 {
            if self.gils[gil].call_began.is_some() {
                self.event(now, Event::HeldCall { thread: self.gils[gil].holder, begins: false }, &[]);
            }
        }
        self.threads.iter().map(|thread| thread.losses).collect()
    }

    #[inline(always)]
    pub fn event(&mut self, at: Nanos, event: Event, times: &[ThreadTimes]) {
        match event {
            Event::GilTaken { thread, gil } => {
                let (waiter, gil) = (&mut self.threads[thread as usize], &mut self.gils[gil as usize]);
                waiter.losses.returns += u64::from(std::mem::replace(&mut waiter.chose_to_let_go, true));
                gil.switches += u64::from(std::mem::replace(&mut gil.holder, thread) != thread);
                gil.turn_began = at;
            }
            Event::GilYielded { thread } => {
                let waiter = &mut self.threads[thread as usize];
                let gil = &mut self.gils[waiter.gil];
                waiter.chose_to_let_go = false;
                gil.forced_turns += at - gil.turn_began;
            }
            Event::HeldCall { thread, begins } => {
                let waiter = &mut self.threads[thread as usize];
                let gil = &mut self.gils[waiter.gil];
                let length = Some(gil.call_so_far(at)).filter(|&length| length > self.long_call).unwrap_or(0);
                gil.long_calls += length;
                waiter.losses.in_long_calls += length;
                gil.call_began = begins.then(|| at - gil.stalled.read(at));
            }
            Event::LockBusy { thread, owner } => {
                let held_up = times[owner as usize].held_up(at);
                self.threads[thread as usize].owner = Some((owner.into(), held_up));
            }
            Event::SignalArrived { thread } => {
                self.any_signalled = true;
                self.of(thread).signalled_at.get_or_insert(at);
            }
            Event::UpdateLost { thread } => _ = self.of(thread).first_lost_update.get_or_insert(at),
            Event::DeadlineMissed { thread } => _ = self.of(thread).first_missed_deadline.get_or_insert(at),
            _ => {}
        }
    }

    fn of(&mut self, thread: ThreadId) -> &mut Losses {
        &mut self.threads[thread as usize].losses
    }

    /// The thread has spent `spent` in the state that it `left`.
    #[inline(always)]
    pub fn state(
        &mut self,
        thread: usize,
        (left, spent): (ThreadState, Stretch),
        entered: ThreadState,
        times: &[ThreadTimes],
    ) {
        use ThreadState::*;
        let at = spent.start + spent.length;
        if left == WaitingGil {
            self.end_gil_wait(thread, spent);
        } else if left == BlockedLock {
            self.end_lock_wait(thread, spent, times);
        } else if spent.length >= QUEUED && matches!(left, WaitingCore | HoldingNoCore) {
            self.threads[thread].losses.by_cause[Cause::Cores as usize].add(spent.length, spent);
        }
        if self.any_signalled {
            self.threads[thread].losses.note_obstacle(left, spent);
        }
        if left == HoldingNoCore || entered == HoldingNoCore {
            self.gils[self.threads[thread].gil].stalled.change(
                at,
                left == HoldingNoCore,
                entered == HoldingNoCore,
            );
        }
        if entered == WaitingGil {
            let waiter = &mut self.threads[thread];
            let gil = &self.gils[waiter.gil];
            waiter.at_start = Reading {
                stalled: gil.stalled.read(at),
                long_calls: gil.long_calls + gil.call_so_far(at),
                forced_turns: gil.forced_turns,
                switches: gil.switches,
            };
            waiter.is_returning = waiter.chose_to_let_go;
        }
    }

    #[inline]
    fn end_gil_wait(&mut self, thread: usize, wait: Stretch) {
        let Waiter { gil, at_start, losses, is_returning, .. } = &mut self.threads[thread];
        let (gil, at) = (&self.gils[*gil], wait.start + wait.length);
        let stalled = gil.stalled.read(at) - at_start.stalled;
        let open_call = Some(gil.call_so_far(at)).filter(|&length| length > self.long_call).unwrap_or(0);
        let long_calls = (gil.long_calls + open_call).saturating_sub(at_start.long_calls);
        let turns = wait.length - stalled - long_calls;
        let mut charge = |cause: Cause, part| losses.by_cause[cause as usize].add(part, wait);
        charge(Cause::StalledHolder, stalled);
        charge(Cause::LongCall, long_calls);
        charge(Cause::Turns, turns);
        if turns >= gil.starved_after.max(STARVED) {
            charge(Cause::PassedOver, turns);
        }
        if *is_returning {
            charge(Cause::Return, turns);
            if turns >= self.long_call {
                charge(Cause::Timeout, turns.min(gil.forced_turns - at_start.forced_turns));
            }
            losses.switches_awaited += gil.switches - at_start.switches;
        }
    }

    fn end_lock_wait(&mut self, thread: usize, wait: Stretch, times: &[ThreadTimes]) {
        let Some((owner, at_start)) = self.threads[thread].owner else { return };
        let stalled = (times[owner].held_up(wait.start + wait.length) - at_start).min(wait.length);
        let losses = &mut self.threads[thread].losses;
        if losses.lock_owner.is_none() || stalled > losses[Cause::StalledOwner].longest {
            losses.lock_owner = Some(owner);
        }
        losses.by_cause[Cause::Lock as usize].add(wait.length, wait);
        losses.by_cause[Cause::StalledOwner as usize].add(stalled, wait);
    }
}
