//! Assembles the kernel, the GILs and the workload, and advances them together.

mod cast;
mod gil;
mod kernel;
mod random;
mod states;
mod workload;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use cast::{Casting, Part};
use gil::Gil;
use kernel::{Kernel, Limits, Next, Os, ThreadSpec};
use random::{Drawer, Stream};
use states::States;
use workload::{Thread, World, run_client};

use crate::analysis::{Deadlock, Outcome};
use crate::events::{Cast, GilId, Sink, ThreadId};
use crate::scenario::Scenario;
use crate::time::Nanos;

/// Events are passed on in batches of about this many, which stay in the fastest cache.
const BATCH: u64 = 256;

pub struct Sim {
    cast: Cast,
    kernel: Rc<RefCell<Kernel>>,
    world: Rc<World>,
    threads: Vec<Pin<Box<dyn Future<Output = ()>>>>,
    states: States,
    max_events: u64,
    outcome: Option<Outcome>,
}

impl Sim {
    pub fn new(scenario: &Scenario) -> Self {
        let Casting { cast, threads, interpreters } = cast::cast(scenario);
        let (seed, costs) = (scenario.seed, Rc::new(scenario.machine.resolved_costs()));
        let specs: Vec<ThreadSpec> = threads.iter().map(|(spec, _)| *spec).collect();
        let limits = Limits { end: scenario.duration.0, max_events: scenario.max_events };
        let kernel = Kernel::new(*costs, cast.cores, &specs, &limits, Stream::new(seed, Drawer::Kernel));
        let kernel = Rc::new(RefCell::new(kernel));
        let world = Rc::new(World::new(scenario, cast.threads.len()));
        let gils: Vec<Rc<Gil>> =
            (0..interpreters).map(|id| Rc::new(Gil::new(id as GilId, scenario))).collect();
        let start = |(id, (_, part)): (usize, (ThreadSpec, Part))| -> Pin<Box<dyn Future<Output = ()>>> {
            let (os, world) = (Os::new(id as ThreadId, costs.clone(), kernel.clone()), world.clone());
            match part {
                Part::Python { group, passes, interpreter } => {
                    let gil = gils[interpreter].clone();
                    Box::pin(
                        async move { Thread { os: &os, gil: &gil, world: &world }.run(group, passes).await },
                    )
                }
                Part::Client(index) => {
                    let stream = Stream::new(seed, Drawer::Client(index));
                    Box::pin(async move { run_client(&os, &world, index, stream).await })
                }
            }
        };
        let threads = threads.into_iter().enumerate().map(start).collect();
        let states = States::new(cast.threads.len());
        let outcome = kernel.borrow().all_finished().then_some(Outcome::Finished);
        Self { cast, kernel, world, threads, states, max_events: scenario.max_events, outcome }
    }

    /// Does about `events` more events. Returns how the run ended, once it has.
    pub fn advance(&mut self, events: u64, sink: &mut impl Sink) -> Option<Outcome> {
        let pause_at = self.events().saturating_add(events).min(self.max_events);
        while self.outcome.is_none() && self.events() < pause_at {
            self.outcome = self.run_until(pause_at.min(self.events() + BATCH));
            for (at, event) in self.kernel.borrow_mut().log().drain(..) {
                self.states.pass_on(at, event, sink);
            }
        }
        self.outcome = self.outcome.or((self.events() >= self.max_events).then_some(Outcome::Budget));
        if self.outcome.is_some() {
            self.states.flush(sink);
        }
        self.outcome
    }

    fn run_until(&mut self, pause_at: u64) -> Option<Outcome> {
        let mut context = Context::from_waker(Waker::noop());
        loop {
            let next = self.kernel.borrow_mut().next(pause_at);
            let thread = match next {
                Next::Poll(thread) => thread,
                Next::Paused => return None,
                Next::TimeUp => return Some(Outcome::Duration),
            };
            let done = self.threads[thread as usize].as_mut().poll(&mut context).is_ready();
            let mut kernel = self.kernel.borrow_mut();
            if done {
                kernel.exit(thread);
            }
            if kernel.all_finished() {
                return Some(Outcome::Finished);
            }
            if kernel.all_blocked() && !self.world.expects_request() {
                return Some(Outcome::Deadlock);
            }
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

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn deadlock(&self) -> Option<Deadlock> {
        self.world.deadlock(&self.cast, self.outcome == Some(Outcome::Deadlock))
    }

    /// Why a thread ended early, if one did.
    pub fn failure(&self) -> Option<String> {
        self.world.failure(&self.cast)
    }
}
