//! Assembles the kernel, the GILs and the workload, and advances them together.
//!
//! The busiest `async fn`s are written as functions that return an `async move` block. Only a block can be marked
//! for inlining, and it keeps one copy of its arguments where an `async fn` keeps two. That is a tenth of the time.
#![allow(clippy::manual_async_fn)]

mod cast;
mod gil;
mod kernel;
mod random;
mod states;
mod workload;

use std::cell::RefCell;
use std::rc::Rc;

use cast::{Casting, Part};

use kernel::{Kernel, Life, Lives, MachineSpec, Os, Stop, ThreadSpec, Turns};
use random::{Drawer, Stream};
pub use states::States;
use workload::{Thread, World, run_client, send_signals};

use crate::analysis::{CounterReport, Deadlock, Failure, ObjectReport, Outcome, Pile};
use crate::events::{Cast, Pseudocode, Sink};
use crate::scenario::Scenario;
use crate::time::Nanos;

/// Events are passed on in batches of about this many, which stay in the fastest cache.
const BATCH: u64 = 256;

pub struct Sim {
    cast: Cast,
    world: Rc<World>,
    turns: Rc<Turns>,
    lives: Lives,
    states: States,
    max_events: u64,
    outcome: Option<Outcome>,
}

impl Sim {
    /// A `detailed` run is the same run, with `Detail` events added.
    pub fn new(scenario: &Scenario, detailed: bool) -> Self {
        let casting = Casting::of(scenario);
        let (seed, machine) = (scenario.seed, &scenario.machine);
        let machine = MachineSpec {
            costs: machine.resolved_costs(),
            cores: casting.cast.cores,
            scheduler: machine.scheduler.unwrap_or(machine.profile.scheduler()),
            wake_order: machine.profile.wake_order(),
            end: scenario.duration.0,
            max_events: scenario.max_events,
            detailed,
        };
        let specs: Vec<ThreadSpec> = casting.threads.iter().map(|(spec, _)| *spec).collect();
        let (world, costs) = (Rc::new(World::new(scenario, &casting)), Rc::new(machine.costs));
        let (news, stream) = (world.clone(), Stream::new(seed, Drawer::Kernel));
        let kernel = Kernel::new(&machine, &specs, stream, Box::new(move || news.expects_news()));
        let outcome = kernel.all_finished().then_some(Outcome::Finished);
        let turns = Rc::new(Turns::new(kernel));
        let Casting { cast, threads, .. } = casting;
        let lives = threads.into_iter().zip(0..).map(|((_, part), thread)| {
            start(part, Os::new(thread, costs.clone(), turns.clone()), world.clone(), seed)
        });
        let (lives, states) = (lives.map(RefCell::new).collect(), States::new(cast.threads.len()));
        Self { cast, world, turns, lives, states, max_events: scenario.max_events, outcome }
    }

    /// Does about `events` more events. Returns how the run ended, once it has.
    pub fn advance(&mut self, events: u64, sink: &mut impl Sink) -> Option<Outcome> {
        let pause_at = self.events().saturating_add(events).min(self.max_events);
        while self.outcome.is_none() && self.events() < pause_at {
            self.outcome = self.run_until(pause_at.min(self.events() + BATCH));
            let mut kernel = self.turns.kernel.borrow_mut();
            self.states.pass_on_all(kernel.log(), sink);
            kernel.log().clear();
        }
        self.outcome = self.outcome.or((self.events() >= self.max_events).then_some(Outcome::Budget));
        if self.outcome.is_some() {
            self.states.flush(sink);
        }
        self.outcome
    }

    fn run_until(&mut self, pause_at: u64) -> Option<Outcome> {
        match self.turns.run(&mut self.lives, pause_at) {
            Stop::Paused => None,
            Stop::TimeUp => Some(Outcome::Duration),
            Stop::Finished => Some(Outcome::Finished),
            Stop::Stuck => Some(Outcome::Deadlock),
            Stop::Halted => Some(Outcome::Interrupted),
        }
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn now(&self) -> Nanos {
        self.turns.kernel.borrow().now()
    }

    pub fn events(&self) -> u64 {
        self.turns.kernel.borrow().events()
    }

    /// The algorithm of the GIL in use.
    pub fn pseudocode(scenario: &Scenario) -> Pseudocode {
        gil::Gil::new(0, scenario).pseudocode()
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn deadlock(&self) -> Option<Deadlock> {
        self.world.deadlock(&self.cast, self.outcome == Some(Outcome::Deadlock))
    }

    pub fn counters(&self) -> Vec<CounterReport> {
        self.world.counters()
    }

    pub fn objects(&self) -> Vec<ObjectReport> {
        self.world.objects()
    }

    pub fn piles(&self) -> Vec<Pile> {
        self.world.piles()
    }

    pub fn failure(&self) -> Option<Failure> {
        self.world.failure()
    }
}

fn start(part: Part, os: Os, world: Rc<World>, seed: u64) -> Life {
    match part {
        Part::Python(part) => {
            let stream =
                Stream::new(seed, Drawer::Thread { group: part.group, copy: part.copy, member: part.member });
            Box::pin(async move { Thread::new(&os, &world, part, stream).run().await })
        }
        Part::Client(client) => Box::pin(async move {
            run_client(&os, &world, client, Stream::new(seed, Drawer::Client(client))).await
        }),
        Part::Terminal(signals) => Box::pin(async move { send_signals(&os, &world, &signals).await }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::events::{Event, ThreadId, ThreadState};
    use crate::scenario::presets;

    #[derive(Default)]
    struct WithoutDetails(Vec<(Nanos, Event)>);

    impl Sink for WithoutDetails {
        fn event(&mut self, at: Nanos, event: Event) {
            self.0.extend((!matches!(event, Event::Detail { .. })).then_some((at, event)));
        }

        fn state(&mut self, _: Nanos, _: ThreadId, _: ThreadState) {}
    }

    #[test]
    fn a_detailed_run_is_the_same_run() {
        for preset in presets::ALL {
            for cores in [1, 2, 3, 16] {
                let mut scenario = Scenario { max_events: 20_000, ..preset.scenario() };
                scenario.machine.cores = cores;
                let [plain, detailed] = [false, true].map(|detailed| {
                    let mut heard = WithoutDetails::default();
                    Sim::new(&scenario, detailed).advance(u64::MAX, &mut heard);
                    heard.0
                });
                assert!(!plain.is_empty() && plain == detailed, "{} on {cores} cores", preset.name);
            }
        }
    }
}
