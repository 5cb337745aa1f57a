//! A run from start to report: the simulator with its figures kept.

use crate::analysis::findings::Case;
use crate::analysis::{Figures, Outcome, Report, notes, statements};
use crate::events::{Cast, Event, Sink, ThreadId, ThreadState};
use crate::scenario::Scenario;
use crate::sim::Sim;
use crate::time::{Nanos, to_millis};

/// Runs a scenario to its end. It must be one that `scenario::read` accepts.
pub fn run(scenario: &Scenario) -> Report {
    let mut run = Run::new(scenario);
    run.advance(u64::MAX, &mut ());
    run.report()
}

/// A run that can be advanced a slice at a time, with the same result as in one go.
pub struct Run {
    scenario: Scenario,
    sim: Sim,
    figures: Figures,
}

impl Run {
    pub fn new(scenario: &Scenario) -> Self {
        let sim = Sim::new(scenario, false);
        Self { scenario: scenario.clone(), figures: Figures::new(scenario, sim.cast()), sim }
    }

    pub fn cast(&self) -> &Cast {
        self.sim.cast()
    }

    pub fn now(&self) -> Nanos {
        self.sim.now()
    }

    /// Does about `events` more events and tells `sink` of them. Returns how the run ended, once it has.
    pub fn advance(&mut self, events: u64, sink: &mut impl Sink) -> Option<Outcome> {
        self.sim.advance(events, &mut Both(&mut self.figures, sink))
    }

    /// The figures so far.
    pub fn report(&self) -> Report {
        let (scenario, figures, cast, now) = (&self.scenario, &self.figures, self.cast(), self.now());
        let mut report = Report {
            findings: Vec::new(),
            gilscope: env!("CARGO_PKG_VERSION").to_owned(),
            outcome: self.sim.outcome().unwrap_or(Outcome::Budget),
            elapsed_ms: to_millis(now),
            groups: figures.groups(scenario, now),
            clients: figures.clients(scenario, now),
            threads: figures.threads(scenario, cast, now),
            gils: figures.gils(cast, now),
            counters: self.sim.counters(),
            objects: self.sim.objects(),
            statements: statements(scenario),
            deadlock: self.sim.deadlock(),
            notes: notes(scenario),
            piles: self.sim.piles(),
            failure: self.sim.failure(),
            events: self.sim.events(),
            digest: figures.digest(now),
        };
        report.findings = figures.findings(Case { scenario, cast, report: &report }, now);
        report
    }
}

struct Both<'a, A, B>(&'a mut A, &'a mut B);

impl<A: Sink, B: Sink> Sink for Both<'_, A, B> {
    #[inline(always)]
    fn event(&mut self, at: Nanos, event: Event) {
        self.0.event(at, event);
        self.1.event(at, event);
    }

    #[inline(always)]
    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        self.0.state(at, thread, state);
        self.1.state(at, thread, state);
    }
}
