//! A playhead that can be put anywhere in a run, or moved one protocol event at a time.
//!
//! A run cannot be copied, so this keeps a window of a replay's events. Going back past it starts again.

use std::collections::VecDeque;

use super::Script;
use super::moment::{Moment, Narration};
use super::narration::is_protocol_event;
use super::scene::Scene;
use crate::events::{Event, Sink, Stage, ThreadId, ThreadState};
use crate::scenario::Scenario;
use crate::sim::Sim;
use crate::time::Nanos;

/// How many events are kept behind the playhead.
const WINDOW: usize = 50_000;
const STRIDE: u64 = 512;

pub struct Stepper {
    script: Script,
    sim: Sim,
    tape: Tape,
    /// How many of the run's events have happened at the playhead.
    position: u64,
    at: Nanos,
    goal: Option<Goal>,
}

#[derive(Clone, Copy)]
enum Goal {
    Time(Nanos),
    /// The first protocol event from this one on.
    EventFrom(u64),
}

#[derive(Clone, Copy)]
struct Entry {
    at: Nanos,
    event: Event,
    is_stop: bool,
}

struct Tape {
    /// The scene before the first entry, and after the last.
    first_scene: Scene,
    last_scene: Scene,
    /// The number, in the whole run, of the first entry.
    first: u64,
    entries: VecDeque<Entry>,
    /// The last two stops that have left the window, the later one first.
    forgotten_stops: [Option<u64>; 2],
}

impl Stepper {
    pub fn new(scenario: &Scenario) -> Self {
        let sim = Sim::new(scenario, true);
        let script = Script { scenario: scenario.clone(), cast: sim.cast().clone() };
        Self { tape: Tape::new(&sim), script, sim, position: 0, at: 0, goal: Some(Goal::Time(0)) }
    }

    /// Moves the playhead to just after everything that happens at `at`. Follow with `advance`.
    pub fn seek(&mut self, at: Nanos) {
        if self.tape.first > 0 && self.tape.entries.front().is_some_and(|first| first.at > at) {
            self.restart();
        }
        self.goal = Some(Goal::Time(at));
    }

    pub fn next_event(&mut self) {
        self.goal = Some(Goal::EventFrom(self.position));
    }

    /// Goes to the last protocol event before the playhead, not counting one that it is on.
    pub fn previous_event(&mut self) {
        let done = (self.position - self.tape.first) as usize;
        let is_on_stop = self
            .tape
            .entries
            .range(..done)
            .next_back()
            .is_some_and(|last| last.is_stop && last.at == self.at);
        let kept = (0..done)
            .rev()
            .filter(|&index| self.tape.entries[index].is_stop)
            .map(|index| self.tape.first + index as u64);
        let target = kept.chain(self.tape.forgotten_stops.into_iter().flatten()).nth(usize::from(is_on_stop));
        if target.is_some_and(|target| target < self.tape.first) {
            self.restart();
        }
        self.goal = target.map(Goal::EventFrom);
    }

    /// Does about `events` more events. True once the playhead is where it was sent.
    pub fn advance(&mut self, events: u64) -> bool {
        let mut strides = events.div_ceil(STRIDE);
        while let Some(goal) = self.goal {
            let (tape, is_over) = (&mut self.tape, self.sim.outcome().is_some());
            let searched = match goal {
                Goal::Time(at) if is_over || tape.entries.back().is_some_and(|last| last.at > at) => {
                    let done = tape.entries.partition_point(|entry| entry.at <= at);
                    self.arrive(self.tape.first + done as u64, at.min(self.sim.now()));
                    break;
                }
                Goal::Time(_) => tape.end(),
                Goal::EventFrom(from) => {
                    let found = (from..tape.end()).find(|&number| tape.entry(number).is_stop);
                    if let Some(number) = found {
                        self.arrive(number + 1, self.tape.entry(number).at);
                        break;
                    } else if is_over {
                        self.arrive(self.tape.end(), self.sim.now());
                        break;
                    }
                    self.goal = Some(Goal::EventFrom(from.max(tape.end())));
                    tape.end()
                }
            };
            if strides == 0 {
                break;
            }
            strides -= 1;
            self.tape.forget_before(searched.saturating_sub(WINDOW as u64));
            self.position = self.position.max(self.tape.first);
            self.sim.advance(STRIDE, &mut self.tape);
        }
        self.goal.is_none()
    }

    pub fn at(&self) -> Nanos {
        self.at
    }

    pub fn moment(&self) -> Moment {
        let done = (self.position - self.tape.first) as usize;
        let last_stop = self.tape.entries.range(..done).rposition(|entry| entry.is_stop);
        let (mut scene, mut narration) = (self.tape.first_scene.clone(), None);
        for (index, &Entry { at, event, .. }) in self.tape.entries.range(..done).enumerate() {
            if Some(index) == last_stop {
                let told = self.script.narrate(at, event, &scene).zip(event.thread());
                narration = told.map(|(text, thread)| Narration { at, thread, text });
            }
            scene.apply(at, event);
        }
        // A willing drop takes no time of its own, so only a playhead that is right on it finds the thread there.
        if let Some(&Entry { at, event: Event::GilDropped { thread, .. }, .. }) =
            self.tape.entries.range(..done).next_back()
            && at == self.at
        {
            scene.threads[thread as usize].stage = Stage::Dropping;
        }
        let is_last =
            self.sim.outcome().is_some() && self.position == self.tape.end() && self.at == self.sim.now();
        self.script.moment(&scene, self.at, narration, is_last)
    }

    fn arrive(&mut self, position: u64, at: Nanos) {
        (self.position, self.at, self.goal) = (position, at, None);
    }

    fn restart(&mut self) {
        self.sim = Sim::new(&self.script.scenario, true);
        (self.tape, self.position) = (Tape::new(&self.sim), 0);
    }
}

impl Tape {
    fn new(sim: &Sim) -> Self {
        let scene = Scene::new(sim.cast());
        Self {
            first_scene: scene.clone(),
            last_scene: scene,
            first: 0,
            entries: VecDeque::new(),
            forgotten_stops: [None; 2],
        }
    }

    fn end(&self) -> u64 {
        self.first + self.entries.len() as u64
    }

    fn entry(&self, number: u64) -> Entry {
        self.entries[(number - self.first) as usize]
    }

    fn forget_before(&mut self, number: u64) {
        while self.first < number
            && let Some(Entry { at, event, is_stop }) = self.entries.pop_front()
        {
            self.first_scene.apply(at, event);
            if is_stop {
                self.forgotten_stops = [Some(self.first), self.forgotten_stops[0]];
            }
            self.first += 1;
        }
    }
}

impl Sink for Tape {
    fn event(&mut self, at: Nanos, event: Event) {
        self.entries.push_back(Entry { at, event, is_stop: is_protocol_event(event, &self.last_scene) });
        self.last_scene.apply(at, event);
    }

    fn state(&mut self, _: Nanos, _: ThreadId, _: ThreadState) {}
}
