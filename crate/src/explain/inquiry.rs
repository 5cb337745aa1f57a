//! Finds the causes of one wait.

use std::cmp::Reverse;

use super::Script;
use super::attribution::{Ledger, Share};
use super::cause::{Cause, CauseKind, Explanation, Place};
use super::scene::Scene;
use crate::events::{Event, Sink, ThreadId, ThreadState};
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
}

struct Span {
    state: ThreadState,
    start: Nanos,
    step: Option<u32>,
    was_forced: bool,
    ledger: Ledger,
}

impl Inquiry {
    /// Asks about the span of `place.thread`'s lane that has `place.at` in it.
    pub fn new(scenario: &Scenario, place: Place) -> Self {
        let sim = Sim::new(scenario, true);
        let span = Span {
            state: ThreadState::Absent,
            start: 0,
            step: None,
            was_forced: false,
            ledger: Ledger::default(),
        };
        let watch = Watch { place, scene: Scene::new(sim.cast()), now: 0, span, ended: false };
        Self { script: Script { scenario: scenario.clone(), cast: sim.cast().clone() }, sim, watch }
    }

    /// Does about `events` more events. True once the explanation is ready.
    pub fn advance(&mut self, events: u64) -> bool {
        for _ in 0..events.div_ceil(STRIDE) {
            if !self.watch.ended && self.sim.advance(STRIDE, &mut self.watch).is_some() {
                self.watch.move_on_to(self.sim.now());
                self.watch.ended = true;
            }
            if self.watch.ended {
                break;
            }
        }
        self.watch.ended
    }

    pub fn explanation(self) -> Explanation {
        let Self { script, watch: Watch { place: Place { thread, .. }, span, now: end, .. }, .. } = self;
        let causes =
            span.ledger.close().into_iter().map(|(blame @ (kind, culprit, _), Share { time, spans })| {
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
                Cause { kind, time, text: script.cause_text(blame), culprit, spans, follow }
            });
        let mut causes: Vec<Cause> = causes.collect();
        causes.sort_by_key(|cause| Reverse(cause.time));
        let Span { state, start, step, was_forced, .. } = span;
        let unfinished = if self.sim.outcome().is_some() && end == self.sim.now() && !causes.is_empty() {
            ", and the run ended there"
        } else {
            ""
        };
        let summary =
            format!("{}{unfinished}.", script.summary(thread, state, end - start, step, was_forced));
        Explanation { thread, state, start, end, summary, causes }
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
            let scene = self.scene.thread(thread);
            self.span = Span {
                state,
                start: self.now,
                step: scene.step,
                was_forced: scene.was_forced,
                ledger: Ledger::default(),
            };
        }
        self.span.ledger.charge(&self.scene, thread, state, self.now, at);
        self.now = at;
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
