//! Finds the causes of one wait.

use super::Script;
use super::attribution::{Ledger, Share};
use super::cause::{Cause, CauseKind, Explanation, Place};
use super::rounding::add_up;
use super::scene::{Progress, Scene};
use crate::analysis::Outcome;
use crate::events::{Event, Sink, Stage, ThreadId, ThreadState};
use crate::scenario::Scenario;
use crate::sim::Sim;
use crate::time::Nanos;

/// The replay looks up this often to see whether it has gone far enough.
const STRIDE: u64 = 1_024;

pub struct Inquiry {
    script: Script,
    sim: Sim,
    watch: Watch,
}

/// Follows one thread, and stops when it leaves the span that the place is in.
struct Watch {
    place: Place,
    scene: Scene,
    now: Nanos,
    span: Span,
    ended: bool,
    /// The place is after a deadlock, so the span is the one instant that would last for ever.
    endless: bool,
}

pub(super) struct Span {
    pub state: ThreadState,
    pub progress: Progress,
    pub was_forced: bool,
    /// It let go for a call, and a pending request makes it wait for a successor first.
    pub is_before_call: bool,
    start: Nanos,
    ledger: Ledger,
}

impl Span {
    fn new(scene: &Scene, thread: ThreadId, start: Nanos) -> Self {
        let own = scene.thread(thread);
        Self {
            state: scene.states.of(thread),
            progress: own.progress,
            was_forced: own.was_forced,
            is_before_call: own.stage == Stage::AwaitingSuccessor,
            start,
            ledger: Ledger::default(),
        }
    }
}

impl Inquiry {
    /// Asks about the span of `place.thread`'s lane that has `place.at` in it.
    pub fn new(scenario: &Scenario, place: Place) -> Self {
        let sim = Sim::new(scenario, true);
        let scene = Scene::new(sim.cast());
        let span = Span::new(&scene, place.thread, 0);
        let watch = Watch { place, scene, now: 0, span, ended: false, endless: false };
        Self { script: Script { scenario: scenario.clone(), cast: sim.cast().clone() }, sim, watch }
    }

    /// Does about `events` more events. True once the explanation is ready.
    pub fn advance(&mut self, events: u64) -> bool {
        for _ in 0..events.div_ceil(STRIDE) {
            if self.watch.ended {
                break;
            }
            if let Some(outcome) = self.sim.advance(STRIDE, &mut self.watch) {
                self.watch.finish(self.sim.now(), outcome);
            }
        }
        self.watch.ended
    }

    pub fn explanation(self) -> Explanation {
        let Self {
            script,
            sim,
            watch: Watch { place: Place { thread, .. }, mut span, now: end, endless, .. },
        } = self;
        let shares = std::mem::take(&mut span.ledger).close();
        let times: Vec<Nanos> = shares.iter().map(|(_, share)| share.time).collect();
        let (whole, parts) = match endless {
            true => ("for ever".to_owned(), vec!["for ever".to_owned(); times.len()]),
            false => add_up(end - span.start, &times),
        };
        let ending = match sim.outcome().filter(|_| end >= sim.now() && !shares.is_empty()) {
            Some(Outcome::Deadlock) => ", and the run ended in deadlock.",
            Some(_) => ", and the run ended there.",
            None => ".",
        };
        let summary = script.summary(thread, &span, &whole, ending);
        let causes =
            shares.into_iter().zip(parts).map(|((blame @ (kind, culprit, _), share), shown_time)| {
                let Share { time, spans, pooled } = share;
                let held_up = matches!(
                    kind,
                    CauseKind::HolderNoCore
                        | CauseKind::OwnerWaitingGil
                        | CauseKind::OwnerNoCore
                        | CauseKind::OwnerBlocked
                );
                let longest = spans.iter().max_by_key(|(start, end)| end - start).filter(|_| held_up);
                let follow = culprit
                    .zip(longest)
                    .map(|(thread, &(start, end))| Place { thread, at: start.midpoint(end) });
                Cause {
                    kind,
                    time,
                    shown_time,
                    text: script.cause_text(blame, pooled),
                    culprit,
                    spans,
                    follow,
                }
            });
        Explanation { thread, state: span.state, start: span.start, end, summary, causes: causes.collect() }
    }
}

impl Watch {
    /// The scene as it stands lasted from `self.now` until `at`.
    fn move_on_to(&mut self, at: Nanos) {
        if at == self.now || self.ended {
            return;
        }
        let thread = self.place.thread;
        let state = self.scene.states.of(thread);
        if state != self.span.state {
            self.ended = self.now > self.place.at;
            if self.ended {
                return;
            }
            self.span = Span::new(&self.scene, thread, self.now);
        }
        self.span.ledger.charge(&self.scene, thread, state, self.now, at);
        self.now = at;
    }

    fn finish(&mut self, end: Nanos, outcome: Outcome) {
        self.move_on_to(end);
        self.endless = outcome == Outcome::Deadlock && self.place.at >= end;
        if self.endless {
            self.span = Span::new(&self.scene, self.place.thread, end);
            self.move_on_to(end + 1);
        }
        self.ended = true;
    }
}

impl Sink for Watch {
    fn event(&mut self, at: Nanos, event: Event) {
        self.move_on_to(at);
        if self.ended {
            return;
        }
        if event.thread() == Some(self.place.thread) {
            self.span.ledger.observe(&self.scene, self.place.thread, event);
        }
        self.scene.apply(at, event);
    }

    fn state(&mut self, _: Nanos, _: ThreadId, _: ThreadState) {}
}
