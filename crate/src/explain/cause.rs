//! Why a thread waited, in plain words.

use serde::Serialize;

use super::Script;
use super::inquiry::Span;
use super::scene::Progress;
use crate::events::{ThreadId, ThreadState};
use crate::scenario::GilKind;
use crate::story::Phrase;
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
    pub summary: Vec<Phrase>,
    /// Longest first. Their times add up to the whole span. Empty if the thread was not waiting.
    pub causes: Vec<Cause>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cause {
    pub kind: CauseKind,
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub time: Nanos,
    /// `time` in words, rounded so that all the causes add up to the time in the summary.
    pub shown_time: String,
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "WaitPlace"))]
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
    /// A cause that is `pooled` stands for many of its kind, each about other threads.
    pub(super) fn cause_text(&self, (kind, culprit, usurper): Blame, pooled: bool) -> String {
        let unnamed = if pooled { "one of several other threads" } else { "another thread" };
        let other = culprit.map_or(unnamed, |culprit| self.name(culprit));
        let no_core = match usurper {
            Some(usurper) => format!("{} had its core", self.name(usurper)),
            None if pooled => "it had no core".to_owned(),
            None => "its core was still waking up".to_owned(),
        };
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
            CauseKind::LateTimer => "its timeout was up, but the OS had not yet fired the timer".to_owned(),
            CauseKind::LostToWaiter => {
                format!("it waited for nothing: when the GIL came free, {other} got there first")
            }
            CauseKind::HolderRetook => {
                format!("{other} let go and woke it, but had taken the GIL back before it arrived")
            }
            CauseKind::HolderRunning if interpreter.gil_kind() == GilKind::Old => {
                format!("{other} had the GIL and had not reached its next check")
            }
            CauseKind::HolderRunning => format!("{other} had the GIL and was taking its turn"),
            CauseKind::HolderResponding => {
                format!("{other} had been asked for the GIL, and was on its way to letting go")
            }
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

    /// `time` is the span's length in words, and `ending` the rest of the sentence.
    pub(super) fn summary(&self, thread: ThreadId, span: &Span, time: &str, ending: &str) -> Vec<Phrase> {
        let for_the_gil = format!("waited {time} for the GIL");
        // What it did, and the word that leads to its step, if that has any bearing.
        let (deed, link) = match span.state {
            ThreadState::WaitingGil
                if span.was_forced && self.scenario.interpreter.gil_kind() == GilKind::Old =>
            {
                (for_the_gil + " after releasing it at a check", None)
            }
            ThreadState::WaitingGil if span.was_forced => {
                (for_the_gil + " after being made to give it up", None)
            }
            ThreadState::WaitingGil => match span.progress {
                Progress::Starting => (for_the_gil + " before it could start", None),
                Progress::PassDone => (for_the_gil + " before its next pass", None),
                _ if span.is_before_call => (for_the_gil + " to change hands", Some("before")),
                _ => (for_the_gil, Some("on its way back from")),
            },
            ThreadState::HoldingNoCore => (format!("held the GIL for {time} with no core to run on"), None),
            ThreadState::WaitingCore => (format!("waited {time} for a core"), None),
            ThreadState::BlockedLock => (format!("waited {time} for a lock"), Some("at")),
            ThreadState::BlockedPeer => (format!("waited {time} for another thread"), Some("at")),
            ThreadState::BlockedIo if span.progress == Progress::PassDone => {
                (format!("slept for {time} until its next pass"), None)
            }
            ThreadState::BlockedIo => (format!("was blocked for {time}"), Some("in")),
            ThreadState::HoldingBlocked => (format!("slept for {time} with the GIL"), Some("in")),
            ThreadState::Holding => (format!("ran for {time} with the GIL"), None),
            ThreadState::Running if self.cast.threads[thread as usize].gil.is_some() => {
                (format!("ran for {time} without the GIL"), None)
            }
            ThreadState::Running => (format!("ran for {time}"), None),
            ThreadState::Absent => ("had not started, or had finished".to_owned(), None),
        };
        let name = Phrase::Name(self.name(thread).to_owned());
        match link.zip(self.step_text(thread, span.progress)) {
            Some((link, step)) => vec![
                name,
                Phrase::Plain(format!(" {deed} {link} ")),
                Phrase::Code(step),
                Phrase::Plain(ending.to_owned()),
            ],
            None => vec![name, Phrase::Plain(format!(" {deed}{ending}"))],
        }
    }
}
