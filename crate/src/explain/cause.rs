//! Why a thread waited, in plain words.

use serde::Serialize;

use super::Script;
use crate::events::{ThreadId, ThreadState};
use crate::scenario::GilKind;
use crate::time::{Nanos, readable};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Explanation {
    pub thread: ThreadId,
    pub state: ThreadState,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub start: Nanos,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub end: Nanos,
    /// One sentence that says who waited for what, and for how long.
    pub summary: String,
    /// Longest first. Their times add up to the whole span. Empty if the thread was not waiting.
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cause {
    pub kind: CauseKind,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub time: Nanos,
    pub text: String,
    /// The other thread that it is about.
    pub culprit: Option<ThreadId>,
    /// When it applied, as starts and ends. Only the first thousand are kept.
    #[cfg_attr(feature = "typescript", ts(type = "[number, number][]"))]
    pub spans: Vec<(Nanos, Nanos)>,
    /// The culprit's own wait, where it was held up in turn.
    pub follow: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub thread: ThreadId,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub at: Nanos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    OwnTimeout,
    VoidedTimeout,
    LateTimer,
    LostToWaiter,
    HolderRetook,
    HolderRunning,
    HolderResponding,
    HolderInCall,
    HolderBlocked,
    HolderNoCore,
    NoCore,
    AwaitingSuccessor,
    WakeLatency,
    Handshake,
    OwnerWorking,
    OwnerWaitingGil,
    OwnerNoCore,
    OwnerBlocked,
    OwnCall,
    Peer,
}

/// A cause and who it is about: its culprit, and for a culprit with no core, who had that.
pub type Blame = (CauseKind, Option<ThreadId>, Option<ThreadId>);

impl Script {
    pub(super) fn cause_text(&self, (kind, culprit, usurper): Blame) -> String {
        let other = culprit.map_or("another thread", |culprit| self.name(culprit));
        let no_core = usurper.map_or("its core was still waking up".to_owned(), |usurper| {
            format!("{} had its core", self.name(usurper))
        });
        let interpreter = &self.scenario.interpreter;
        let interval = readable(interpreter.switch_interval.0);
        match kind {
            CauseKind::OwnTimeout => format!(
                "its own timeout: a waiter may not ask for the GIL until a switch interval ({interval}) has passed"
            ),
            CauseKind::VoidedTimeout => {
                "a timeout that did not count: the GIL changed hands meanwhile, so it had to start again"
                    .to_owned()
            }
            CauseKind::LateTimer => "its timer fired late, as timers do".to_owned(),
            CauseKind::LostToWaiter => format!("it lost the GIL to another waiter, {other}"),
            CauseKind::HolderRetook => {
                format!("{other} let go and woke it, but had taken the GIL back before it arrived")
            }
            CauseKind::HolderRunning if interpreter.gil_kind() == GilKind::Old => {
                format!("{other} had the GIL and had not reached its next check")
            }
            CauseKind::HolderRunning => format!("{other} had the GIL and was taking its turn"),
            CauseKind::HolderResponding => format!("{other} noticed the request and let go"),
            CauseKind::HolderInCall => {
                format!("{other} was in a C call, which keeps the GIL and sees no request")
            }
            CauseKind::HolderBlocked => format!("{other} was asleep with the GIL"),
            CauseKind::HolderNoCore => format!("{other} had the GIL but could not run: {no_core}"),
            CauseKind::NoCore => format!("it had no core itself: {other} was running there"),
            CauseKind::AwaitingSuccessor => {
                "it had dropped the GIL on request, and had to see another thread take it".to_owned()
            }
            CauseKind::WakeLatency => {
                "wake-up latency: it had been woken, and its core was not yet running it".to_owned()
            }
            CauseKind::Handshake => "the hand-over itself: locking, signalling and system calls".to_owned(),
            CauseKind::OwnerWorking => format!("{other} had the lock and was working"),
            CauseKind::OwnerWaitingGil => format!("{other} had the lock, and was waiting for the GIL"),
            CauseKind::OwnerNoCore => format!("{other} had the lock but could not run: {no_core}"),
            CauseKind::OwnerBlocked => format!("{other} had the lock, and was itself blocked"),
            CauseKind::OwnCall => "its own sleep or I/O was not yet over".to_owned(),
            CauseKind::Peer => "no other thread had yet done what it was waiting for".to_owned(),
        }
    }

    /// `step` is where the thread was, and `was_forced` whether it had been made to drop the GIL.
    pub(super) fn summary(
        &self,
        thread: ThreadId,
        state: ThreadState,
        time: Nanos,
        step: Option<u32>,
        was_forced: bool,
    ) -> String {
        let (name, time) = (self.name(thread), readable(time));
        let step = self.step_text(thread, step);
        let at = |word: &str| step.as_ref().map_or(String::new(), |step| format!(" {word} {step}"));
        match state {
            ThreadState::WaitingGil if was_forced => {
                format!("{name} waited {time} for the GIL after being made to give it up")
            }
            ThreadState::WaitingGil => format!("{name} waited {time} for the GIL{}", at("at")),
            ThreadState::HoldingNoCore => format!("{name} held the GIL for {time} with no core to run on"),
            ThreadState::WaitingCore => format!("{name} waited {time} for a core"),
            ThreadState::BlockedLock => format!("{name} waited {time} for a lock{}", at("at")),
            ThreadState::BlockedPeer => format!("{name} waited {time} for another thread{}", at("at")),
            ThreadState::BlockedIo => format!("{name} was blocked for {time}{}", at("in")),
            ThreadState::HoldingBlocked => format!("{name} slept for {time} with the GIL{}", at("in")),
            ThreadState::Holding => format!("{name} ran for {time} with the GIL"),
            ThreadState::Running => format!("{name} ran for {time} without the GIL"),
            ThreadState::Absent => format!("{name} had not started, or had finished"),
        }
    }
}
