//! Assembles the kernel, the GILs and the workload, and advances them together.

mod cast;
mod gil;
mod kernel;
mod random;
mod states;
mod workload;

use std::cell::RefCell;
use std::rc::Rc;

use cast::{Casting, Part};

use kernel::{Kernel, Life, MachineSpec, Os, Stop, ThreadSpec, Turns};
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
    kernel: Rc<RefCell<Kernel>>,
    world: Rc<World>,
    turns: Rc<Turns>,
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
        let kernel = Rc::new(RefCell::new(Kernel::new(&machine, &specs, Stream::new(seed, Drawer::Kernel))));
        let (world, costs) = (Rc::new(World::new(scenario, &casting)), Rc::new(machine.costs));
        let Casting { cast, threads, .. } = casting;
        let threads = threads.into_iter().zip(0..).map(|((_, part), thread)| {
            start(part, Os::new(thread, costs.clone(), kernel.clone()), world.clone(), seed)
        });
        let news = world.clone();
        let turns = Turns::new(kernel.clone(), threads, Box::new(move || news.expects_news()));
        let states = States::new(cast.threads.len());
        let outcome = kernel.borrow().all_finished().then_some(Outcome::Finished);
        Self { cast, kernel, world, turns, states, max_events: scenario.max_events, outcome }
    }

    /// Does about `events` more events. Returns how the run ended, once it has.
    pub fn advance(&mut self, events: u64, sink: &mut impl Sink) -> Option<Outcome> {
        let pause_at = self.events().saturating_add(events).min(self.max_events);
        while self.outcome.is_none() && self.events() < pause_at {
            self.outcome = self.run_until(pause_at.min(self.events() + BATCH));
            let mut kernel = self.kernel.borrow_mut();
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
        match self.turns.run(pause_at) {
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
        self.kernel.borrow().now()
    }

    pub fn events(&self) -> u64 {
        self.kernel.borrow().events()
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
