//! The running totals behind a report.

use super::backlog::Backlogs;
use super::findings::{self, Case, Finding, Inquest};
use super::samples::Samples;
use super::thread_times::ThreadTimes;
use super::waits::Waits;
use super::{ClientReport, GilReport, GroupReport, ThreadReport};
use crate::events::{Cast, Event, Role, Sink, ThreadId, ThreadState};
use crate::scenario::Scenario;
use crate::time::{Nanos, SECOND, to_millis};

pub struct Figures {
    times: Vec<ThreadTimes>,
    threads: Vec<ThreadTally>,
    groups: Vec<GroupTally>,
    clients: Vec<ClientTally>,
    gils: Vec<GilTally>,
    waits: Waits,
    backlogs: Backlogs,
    digest: u64,
}

struct ThreadTally {
    group: usize,
    gil: usize,
    /// A periodic thread's unfinished pass: its deadline, and how many passes follow it.
    due: Option<(Nanos, u32)>,
}

#[derive(Clone, Default)]
struct GroupTally {
    passes: Samples,
    misses: u64,
}

#[derive(Clone, Default)]
struct ClientTally {
    sent: u64,
    latencies: Samples,
}

#[derive(Clone, Default)]
struct GilTally {
    counts: GilReport,
    last_holder: Option<ThreadId>,
    held_since: Option<Nanos>,
    held: Nanos,
}

impl Figures {
    pub fn new(scenario: &Scenario, cast: &Cast) -> Self {
        let threads = cast.threads.iter().map(|thread| ThreadTally {
            group: if let Role::Group(group) = thread.role { group } else { usize::MAX },
            gil: thread.gil.map_or(usize::MAX, usize::from),
            due: None,
        });
        Self {
            times: vec![ThreadTimes::default(); cast.threads.len()],
            threads: threads.collect(),
            groups: vec![GroupTally::default(); scenario.threads.len()],
            clients: vec![ClientTally::default(); scenario.clients.len()],
            gils: vec![GilTally::default(); cast.gils.len()],
            waits: Waits::new(scenario, cast),
            backlogs: Backlogs::new(scenario, cast),
            digest: 0,
        }
    }

    pub fn groups(&self, scenario: &Scenario, now: Nanos) -> Vec<GroupReport> {
        let reports = scenario.threads.iter().zip(&self.groups).map(|(group, tally)| GroupReport {
            name: group.name.clone(),
            loops: tally.passes.count(),
            loop_ms: tally.passes.spread(),
            deadline_misses: group.period.map(|_| tally.misses),
        });
        let mut reports: Vec<GroupReport> = reports.collect();
        for thread in &self.threads {
            if let Some((by, later)) = thread.due.filter(|&(by, _)| by < now)
                && let Some((misses, period)) =
                    reports[thread.group].deadline_misses.as_mut().zip(scenario.threads[thread.group].period)
            {
                *misses += (now - by).div_ceil(period.0).min(u64::from(later) + 1);
            }
        }
        reports
    }

    pub fn clients(&self, scenario: &Scenario, now: Nanos) -> Vec<ClientReport> {
        let reports = scenario.clients.iter().zip(&self.clients).map(|(client, tally)| {
            let replies = tally.latencies.count();
            ClientReport {
                name: client.name.clone(),
                per_second: replies as f64 * SECOND as f64 / now.max(1) as f64,
                replies,
                unanswered: tally.sent - replies,
                latency_ms: tally.latencies.spread(),
            }
        });
        reports.collect()
    }

    pub fn threads(&self, scenario: &Scenario, cast: &Cast, now: Nanos) -> Vec<ThreadReport> {
        let reports = cast.threads.iter().zip(&self.times).map(|(thread, times)| {
            let times = times.up_to(now);
            ThreadReport {
                name: thread.name.clone(),
                group: match thread.role {
                    Role::Group(group) => scenario.threads[group].name.clone(),
                    Role::Client(client) => scenario.clients[client].name.clone(),
                },
                is_client: matches!(thread.role, Role::Client(_)),
                process: thread.process.clone(),
                lifetime_ms: to_millis(times.lifetime()),
                state_ms: times.states(),
                longest_wait: times.longest_of(&ThreadTimes::WAITS),
                longest_gil_wait: times.longest_of(&[ThreadState::WaitingGil]),
            }
        });
        reports.collect()
    }

    pub fn gils(&self, cast: &Cast, now: Nanos) -> Vec<GilReport> {
        let reports = cast.gils.iter().zip(&self.gils).map(|(name, tally)| GilReport {
            name: name.clone(),
            held_ms: to_millis(tally.held + tally.held_since.map_or(0, |since| now - since)),
            ..tally.counts
        });
        reports.collect()
    }

    /// What most needs saying about the run, given the rest of its report.
    pub fn findings(&self, case: Case, now: Nanos) -> Vec<Finding> {
        let at_end: Vec<_> = self.times.iter().map(|times| times.present(now)).collect();
        let mut waits = self.waits.clone();
        for (thread, &(state, spent)) in at_end.iter().enumerate() {
            waits.state(thread, (state, spent), state, &self.times);
        }
        findings::rank(&Inquest::new(case, waits.losses(now), self.backlogs.up_to(now), at_end))
    }

    pub fn digest(&self, now: Nanos) -> String {
        format!("{:016x}", mix(mix(self.digest, now), 0))
    }

    #[inline(always)]
    fn counts_for(&mut self, thread: ThreadId) -> &mut GilReport {
        &mut self.gils[self.threads[thread as usize].gil].counts
    }
}

impl Sink for Figures {
    #[inline(always)]
    fn event(&mut self, at: Nanos, event: Event) {
        self.waits.event(at, event, &self.times);
        match event {
            Event::OnCore { thread, core } => {
                self.digest = mix(self.digest, u64::from(thread) << 16 | u64::from(core))
            }
            Event::GilTaken { thread, gil } => {
                let gil = &mut self.gils[gil as usize];
                gil.held_since = Some(at);
                gil.counts.switches +=
                    u32::from(gil.last_holder.replace(thread).is_some_and(|last| last != thread));
            }
            Event::GilDropped { gil, .. } => {
                let gil = &mut self.gils[gil as usize];
                gil.held += gil.held_since.take().map_or(0, |since| at - since);
            }
            Event::GilTimedOut { thread } => self.counts_for(thread).timeouts += 1,
            Event::DropRequested { thread } => self.counts_for(thread).drop_requests += 1,
            Event::FutileWake { thread } => self.counts_for(thread).futile_wakeups += 1,
            Event::LoopDone { thread, took } => {
                let thread = &mut self.threads[thread as usize];
                thread.due = None;
                self.groups[thread.group].passes.add(took);
                self.digest = mix(self.digest, took);
            }
            Event::HandOffLost { thread } => self.counts_for(thread).unfair_handoffs += 1,
            Event::PassDue { thread, by, later } => self.threads[thread as usize].due = Some((by, later)),
            Event::DeadlineMissed { thread } => self.groups[self.threads[thread as usize].group].misses += 1,
            Event::RequestSent { client } => {
                self.clients[client as usize].sent += 1;
                self.backlogs.sent(at, client);
            }
            Event::ReplyRead { client, latency } => {
                self.clients[client as usize].latencies.add(latency);
                self.backlogs.answered(at, client);
                self.digest = mix(self.digest, latency);
            }
            _ => {}
        }
    }

    #[inline(always)]
    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        let times = &mut self.times[thread as usize];
        let left = times.present(at);
        times.enter(at, state);
        self.waits.state(thread.into(), left, state, &self.times);
        self.digest = mix(self.digest, at << 20 | u64::from(thread) << 4 | state as u64);
    }
}

/// One multiplication for each event. Library hashers cost several times that, or differ on 32 bits.
#[inline]
fn mix(digest: u64, word: u64) -> u64 {
    (digest.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
