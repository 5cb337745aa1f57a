//! The rules that give each instant of a wait one cause.

use super::cause::{Blame, CauseKind};
use super::scene::{Cpu, Scene};
use crate::events::{Event, Stage, ThreadId, ThreadState};
use crate::order::{self, SmallMap};
use crate::time::Nanos;

const MOST_SPANS: usize = 1_000;
/// Causes of one kind beyond this many are pooled, so that a wait in a crowd has a short list.
const MOST_OF_A_KIND: usize = 3;

#[derive(Default)]
pub struct Share {
    pub time: Nanos,
    pub spans: Vec<(Nanos, Nanos)>,
    pub pooled: bool,
}

/// One wait's time, shared out among its causes.
#[derive(Default)]
pub struct Ledger {
    settled: SmallMap<Blame, Share>,
    /// The current attempt's time. If the attempt comes to nothing, that is the cause instead.
    provisional: SmallMap<Blame, Share>,
    /// Who got the GIL that this thread asked for in the current attempt.
    beaten_by: Option<ThreadId>,
    /// The attempt's timeout has run out, and it is not yet known whether that earns a request.
    timed_out: bool,
}

impl Share {
    fn add(&mut self, start: Nanos, end: Nanos) {
        self.time += end - start;
        let has_room = self.spans.len() < MOST_SPANS;
        match self.spans.last_mut() {
            Some(last) if last.1 == start => last.1 = end,
            _ if has_room => self.spans.push((start, end)),
            _ => {}
        }
    }

    fn absorb(&mut self, other: Self) {
        self.time += other.time;
        self.spans.extend(other.spans.into_iter().take(MOST_SPANS - self.spans.len()));
    }
}

impl Ledger {
    /// Charges a stretch in which `scene` did not change.
    pub fn charge(&mut self, scene: &Scene, thread: ThreadId, state: ThreadState, start: Nanos, end: Nanos) {
        let timeout = scene.thread(thread).waiting.and_then(|(_, timeout)| timeout);
        if let Some(timeout) = timeout.filter(|timeout| (start + 1..end).contains(timeout)) {
            self.charge(scene, thread, state, start, timeout);
            return self.charge(scene, thread, state, timeout, end);
        }
        let Some(blame) = blame(scene, thread, state, start) else { return };
        let is_provisional = state == ThreadState::WaitingGil
            && matches!(
                blame.0,
                CauseKind::OwnTimeout
                    | CauseKind::LateTimer
                    | CauseKind::HolderRunning
                    | CauseKind::WakeLatency
            );
        let book = if is_provisional { &mut self.provisional } else { &mut self.settled };
        book.entry(blame).add(start, end);
    }

    /// Notes how an attempt on the GIL ends. `scene` is as it was just before the waiting thread's `event`.
    pub fn observe(&mut self, scene: &Scene, thread: ThreadId, event: Event) {
        let Some(gil) = scene.gil_of(thread) else { return };
        if std::mem::take(&mut self.timed_out) {
            let counted = matches!(event, Event::DropRequested { .. }) || gil.holder.is_none();
            self.close_attempt((!counted).then_some((CauseKind::VoidedTimeout, None, None)));
        }
        match event {
            Event::GilTimedOut { .. } => self.timed_out = true,
            Event::HandOffLost { .. } => self.beaten_by = gil.holder,
            Event::FutileWake { .. } => {
                let kind = if gil.retaken { CauseKind::HolderRetook } else { CauseKind::LostToWaiter };
                self.close_attempt(Some((kind, gil.holder, None)));
            }
            _ => {}
        }
    }

    fn close_attempt(&mut self, failure: Option<Blame>) {
        let failure =
            self.beaten_by.take().map(|winner| (CauseKind::LostToWaiter, Some(winner), None)).or(failure);
        for (blame, share) in std::mem::take(&mut self.provisional).into_entries() {
            self.settled.entry(failure.unwrap_or(blame)).absorb(share);
        }
    }

    /// Longest first.
    pub fn close(mut self) -> Vec<(Blame, Share)> {
        self.close_attempt(None);
        let longest_first = |shares: &mut Vec<(Blame, Share)>| {
            order::greatest_first(shares, |(_, share)| share.time);
        };
        let mut all = self.settled.into_entries();
        longest_first(&mut all);
        let mut listed: Vec<(Blame, Share)> = Vec::new();
        for (blame, share) in all {
            match listed.iter_mut().filter(|(other, _)| other.0 == blame.0).nth(MOST_OF_A_KIND - 1) {
                Some((named, pool)) => {
                    (*named, pool.pooled) = ((blame.0, None, None), true);
                    pool.absorb(share);
                }
                None => listed.push((blame, share)),
            }
        }
        longest_first(&mut listed);
        listed
    }
}

fn blame(scene: &Scene, thread: ThreadId, state: ThreadState, at: Nanos) -> Option<Blame> {
    let plain = |kind| (kind, None, None);
    let for_a_core = || {
        scene
            .usurper_of(thread)
            .map_or(plain(CauseKind::WakeLatency), |usurper| (CauseKind::NoCore, Some(usurper), None))
    };
    Some(match state {
        ThreadState::WaitingGil => for_the_gil(scene, thread, at).unwrap_or_else(for_a_core),
        ThreadState::WaitingCore | ThreadState::HoldingNoCore => for_a_core(),
        ThreadState::BlockedLock => for_a_lock(scene, thread),
        ThreadState::BlockedIo | ThreadState::HoldingBlocked => plain(CauseKind::OwnCall),
        ThreadState::BlockedPeer => plain(CauseKind::Peer),
        ThreadState::Holding | ThreadState::Running | ThreadState::Absent => return None,
    })
}

/// `None` if the thread needs only a core.
fn for_the_gil(scene: &Scene, thread: ThreadId, at: Nanos) -> Option<Blame> {
    let (waiter, gil) = (scene.thread(thread), scene.gil_of(thread)?);
    let timeout = waiter.waiting.and_then(|(_, timeout)| timeout);
    // Until it has been asked, the holder of a timed GIL is not expected to let go, whatever it is doing.
    if let Some(holder) =
        gil.holder.filter(|_| gil.holder_asked || waiter.waiting.is_some() && timeout.is_none())
    {
        let holding = scene.thread(holder);
        match holding.cpu {
            Cpu::Queued(_) => return Some((CauseKind::HolderNoCore, Some(holder), scene.usurper_of(holder))),
            Cpu::Off if holding.in_held_call => return Some((CauseKind::HolderBlocked, Some(holder), None)),
            Cpu::On(_) if holding.in_held_call => return Some((CauseKind::HolderInCall, Some(holder), None)),
            Cpu::On(_) if gil.holder_asked => return Some((CauseKind::HolderResponding, Some(holder), None)),
            _ => {}
        }
    }
    Some(match (waiter.cpu, waiter.stage, timeout) {
        (Cpu::Queued(_), ..) => return None,
        (_, Stage::AwaitingSuccessor, _) => (CauseKind::AwaitingSuccessor, None, None),
        (_, Stage::Sleeping, Some(timeout)) if at < timeout && gil.holder.is_some() => {
            (CauseKind::OwnTimeout, None, None)
        }
        (Cpu::Off, Stage::Sleeping, Some(timeout)) if at >= timeout => (CauseKind::LateTimer, None, None),
        (Cpu::Off, Stage::Sleeping, None) => (CauseKind::HolderRunning, gil.last_holder, None),
        _ => (CauseKind::Handshake, None, None),
    })
}

fn for_a_lock(scene: &Scene, thread: ThreadId) -> Blame {
    let owner = scene.thread(thread).wanted_lock.and_then(|lock| *scene.lock_owners.get(&lock)?);
    let Some(owner) = owner else { return (CauseKind::Handshake, None, None) };
    let kind = match scene.states.of(owner) {
        ThreadState::Holding | ThreadState::Running => CauseKind::OwnerWorking,
        ThreadState::WaitingGil => CauseKind::OwnerWaitingGil,
        ThreadState::WaitingCore | ThreadState::HoldingNoCore => {
            return (CauseKind::OwnerNoCore, Some(owner), scene.usurper_of(owner));
        }
        _ => CauseKind::OwnerBlocked,
    };
    (kind, Some(owner), None)
}
