//! Replays a run and keeps what the plots need, in memory that does not grow with its length.

use super::periods::Periods;
use crate::analysis::{Report, Spread};
use crate::events::{Cast, Event, Role, Sink, ThreadId, ThreadState};
use crate::run::Run;
use crate::scenario::Scenario;
use crate::time::Nanos;
use crate::timeline::{Tenant, deal};

pub const BUCKETS_IN_A_DECADE: usize = 20;
const TENANTS: usize = Tenant::Nobody.class();

pub struct Census {
    run: Run,
    tally: Tally,
}

/// Everything that the plots show.
pub struct Results {
    pub(super) cast: Cast,
    pub(super) report: Report,
    pub(super) elapsed: Nanos,
    pub(super) tenants: Vec<Tenant>,
    /// Of the GILs that count: the shared ones, or all if none is shared.
    pub(super) gils: Occupancy,
    pub(super) cores: Occupancy,
    /// Clients, then groups, leaving out any that completed nothing.
    pub(super) series: Vec<Series>,
}

/// One client's replies or one group's passes.
pub(super) struct Series {
    pub name: String,
    /// `requests` or `passes`.
    pub things: &'static str,
    pub tenant: Tenant,
    pub spread: Spread,
    pub completions: Completions,
}

#[derive(Clone, Default)]
pub(super) struct Completions {
    pub periods: Periods,
    /// Counts by the logarithm of the nanoseconds that each took.
    pub histogram: Vec<u32>,
}

/// How many GILs or cores each class of tenant has, over time.
#[derive(Clone, Default)]
pub(super) struct Occupancy {
    /// How many there are.
    pub count: usize,
    pub periods: [Periods; TENANTS],
    /// How many it has now, and since when.
    levels: [(u64, Nanos); TENANTS],
}

struct Tally {
    tenants: Vec<Tenant>,
    roles: Vec<Role>,
    /// Whether each thread's GIL is one that counts.
    counts: Vec<bool>,
    /// What each thread counts as, while it holds a GIL.
    holding_as: Vec<Option<Tenant>>,
    gils: Occupancy,
    cores: Occupancy,
    groups: Vec<Completions>,
    clients: Vec<Completions>,
}

impl Census {
    pub fn new(scenario: &Scenario) -> Self {
        let run = Run::new(scenario);
        let threads = &run.cast().threads;
        let mut users = vec![0; run.cast().gils.len()];
        threads.iter().filter_map(|thread| thread.gil).for_each(|gil| users[usize::from(gil)] += 1);
        let fewest = if users.iter().any(|&users| users > 1) { 2 } else { 1 };
        let tally = Tally {
            counts: threads
                .iter()
                .map(|thread| thread.gil.is_some_and(|gil| users[usize::from(gil)] >= fewest))
                .collect(),
            tenants: deal(run.cast()),
            roles: threads.iter().map(|thread| thread.role).collect(),
            holding_as: vec![None; threads.len()],
            gils: Occupancy {
                count: users.iter().filter(|&&users| users >= fewest).count(),
                ..Occupancy::default()
            },
            cores: Occupancy { count: run.cast().cores, ..Occupancy::default() },
            groups: vec![Completions::default(); scenario.threads.len()],
            clients: vec![Completions::default(); scenario.clients.len()],
        };
        Self { run, tally }
    }

    /// Does about `events` more events. True once the run is over.
    pub fn advance(&mut self, events: u64) -> bool {
        self.run.advance(events, &mut self.tally).is_some()
    }

    pub fn results(self) -> Results {
        let Self { run, tally: Tally { tenants, mut gils, mut cores, groups, clients, .. } } = self;
        let (report, elapsed) = (run.report(), run.now());
        for class in 0..TENANTS {
            gils.change(elapsed, Tenant::from_class(class), 0);
            cores.change(elapsed, Tenant::from_class(class), 0);
        }
        let mut series = Vec::new();
        let mut add = |name: &str, things, tenant, spread: Option<Spread>, completions| {
            series.extend(spread.map(|spread| Series {
                name: name.to_owned(),
                things,
                tenant,
                spread,
                completions,
            }));
        };
        for (client, completions) in report.clients.iter().zip(clients) {
            add(&client.name, "requests", Tenant::Client, client.latency_ms, completions);
        }
        for (index, (group, completions)) in report.groups.iter().zip(groups).enumerate() {
            add(&group.name, "passes", Tenant::leading(index), group.loop_ms, completions);
        }
        Results { cast: run.cast().clone(), report, elapsed, tenants, gils, cores, series }
    }
}

impl Completions {
    fn add(&mut self, at: Nanos, took: Nanos) {
        self.periods.count(at);
        let bucket = (libm::log10(took.max(1) as f64) * BUCKETS_IN_A_DECADE as f64) as usize;
        self.histogram.resize(self.histogram.len().max(bucket + 1), 0);
        self.histogram[bucket] += 1;
    }
}

impl Occupancy {
    fn change(&mut self, at: Nanos, tenant: Tenant, by: i64) {
        let (level, since) = self.levels[tenant.class()];
        self.periods[tenant.class()].add(level, since, at);
        self.levels[tenant.class()] = (level.saturating_add_signed(by), at);
    }
}

impl Sink for Tally {
    fn event(&mut self, at: Nanos, event: Event) {
        match event {
            Event::OnCore { thread, .. } => self.cores.change(at, self.tenants[thread as usize], 1),
            Event::OffCore { thread, .. } => self.cores.change(at, self.tenants[thread as usize], -1),
            Event::LoopDone { thread, took } => {
                if let Role::Group(group) = self.roles[thread as usize] {
                    self.groups[group].add(at, took);
                }
            }
            Event::ReplyRead { client, latency } => self.clients[client as usize].add(at, latency),
            _ => {}
        }
    }

    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        let tenant = match state {
            _ if !self.counts[thread as usize] => None,
            ThreadState::Holding | ThreadState::HoldingBlocked => Some(self.tenants[thread as usize]),
            ThreadState::HoldingNoCore => Some(Tenant::Stalled),
            _ => None,
        };
        if let Some(former) = std::mem::replace(&mut self.holding_as[thread as usize], tenant) {
            self.gils.change(at, former, -1);
        }
        if let Some(tenant) = tenant {
            self.gils.change(at, tenant, 1);
        }
    }
}
