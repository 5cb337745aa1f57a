//! Waits that go on and on.

use super::inquest::Inquest;
use super::measures::{active_time, counted, from_millis, gil_hold, greatest, millis};
use super::{Finding, Kind, NOTABLE_WAIT, Severity, has};
use crate::analysis::Outcome;
use crate::analysis::sentence::{name, say};
use crate::analysis::waits::{Cause, STARVED};
use crate::events::ThreadState::{self, *};
use crate::scenario::Action;
use crate::time::{readable, to_millis};

/// One wait that takes this share of a thread's life has all but stopped it.
const SHUT_OUT: f64 = 0.5;
/// Threads share the GIL as equals while none holds it this many times as long as another.
const EQUALS: f64 = 4.0;
/// A pool has stalled once it has been silent for this many times its slowest reply.
const SILENCE: f64 = 2.0;

pub fn awaited(state: ThreadState) -> &'static str {
    match state {
        WaitingGil => "the GIL",
        BlockedLock => "a lock",
        BlockedPeer => "another thread",
        _ => "a core",
    }
}

pub fn starvation(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    if run.report.deadlock.is_some() {
        return None;
    }
    shut_out(run).or_else(|| passed_over(run, found))
}

fn passed_over(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let victim = run.worst(&|thread| run.lost(thread, Cause::PassedOver), &|_| true)?;
    let (waiter, holder) = (victim.thread, run.main_holder(victim.thread)?);
    let longest = run.losses[waiter][Cause::PassedOver].longest;
    let told =
        name(run.name(waiter)).say(format!(" goes without the GIL for as long as {}. ", readable(longest)));
    let told = told.say("The GIL keeps no queue, so ").name(run.name(holder));
    let told = told.say(" can take it again and again, however long another has waited.");
    let finding = run.charge(Kind::Starvation, told, victim, Cause::PassedOver).held_by(holder);
    // Where turns among equals, timeouts or a battle account for the waits, these are only the worst of them.
    let is_tail = run.group_index(holder) == Some(victim.group)
        || gil_hold(run.thread(holder)) < EQUALS * gil_hold(run.thread(waiter))
        || has(found, Kind::Battle)
        || has(found, Kind::PriorityInversion)
        || run.lost(waiter, Cause::Timeout) * 2.0 > run.lost(waiter, Cause::PassedOver)
            && to_millis(longest) < SHUT_OUT * run.thread(waiter).lifetime_ms;
    Some(if is_tail { finding } else { finding.leading_if_large() })
}

/// A thread that others keep from a core or a lock for most of its life.
fn shut_out(run: &Inquest) -> Option<Finding> {
    let highest = run.python_threads().map(|thread| run.rank(thread)).max()?;
    let length = |thread: usize| {
        let wait = run.thread(thread).longest_wait.filter(|wait| {
            let is_denied = match wait.state {
                WaitingCore | HoldingNoCore => !wait.finished || run.rank(thread) < highest,
                state => state == BlockedLock && !wait.finished,
            };
            is_denied
                && from_millis(wait.length_ms) >= STARVED
                && wait.length_ms >= SHUT_OUT * run.thread(thread).lifetime_ms
        });
        wait.map_or(0.0, |wait| wait.length_ms)
    };
    let thread = greatest(run.python_threads(), length).filter(|&thread| length(thread) > 0.0)?;
    let wait = run.thread(thread).longest_wait?;
    let ending = if wait.finished { "" } else { ", and is still waiting when the run ends" };
    let told = name(run.name(thread)).say(format!(
        " waits {} on end for {}{ending}.",
        millis(wait.length_ms),
        awaited(wait.state)
    ));
    let is_outranked = wait.state != BlockedLock && run.rank(thread) < highest;
    let told = told.say(if is_outranked { " The OS runs threads of higher priority instead." } else { "" });
    let finding = run.finding(Kind::Starvation, told, thread, run.longest_wait(thread));
    let finding = finding
        .with("longest_wait_ms", wait.length_ms)
        .costing(wait.length_ms, active_time(run.thread(thread)));
    // With equal priorities it is the cores or the lock that are short, and this is how it shows.
    Some(finding.ranked(if is_outranked && !run.holds_up_others(thread) {
        Severity::Cause
    } else {
        Severity::Cost
    }))
}

impl Inquest<'_> {
    /// Whether its own long waits for a core are a priority inversion for some other thread.
    fn holds_up_others(&self, thread: usize) -> bool {
        let is_owner =
            |other: usize| self.losses[other].lock_owner == Some(thread) && self.outranks(other, thread);
        let stalls_gil = self.thread(thread).longest_wait.is_some_and(|wait| wait.state == HoldingNoCore);
        self.python_threads().any(is_owner)
            || stalls_gil && self.rivals(thread).any(|rival| self.outranks(rival, thread))
    }
}

/// The run ended in the middle of a long wait that no other finding is about.
pub fn stall(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let is_told = [Kind::Deadlock, Kind::Starvation, Kind::Signal].into_iter().any(|kind| has(found, kind));
    if is_told {
        return None;
    }
    silent_pool(run).or_else(|| stuck_thread(run, found))
}

fn silent_pool(run: &Inquest) -> Option<Finding> {
    run.pools.iter().find_map(|pool| {
        let silence = run.since(pool.last_progress);
        let (silent_ms, clients) =
            (to_millis(silence.length), || pool.clients.iter().map(|&c| &run.report.clients[c]));
        let slowest =
            clients().filter_map(|client| client.latency_ms).map(|latency| latency.max).fold(0.0, f64::max);
        let client = clients().find(|client| client.unanswered > 0)?;
        if silent_ms < NOTABLE_WAIT * run.report.elapsed_ms || silent_ms < SILENCE * slowest {
            return None;
        }
        let told = say("The run ends in mid-stall: ").name(&client.name).say(format!(
            " has had no reply for {}, with {} open.{}",
            millis(silent_ms),
            counted(pool.open as f64, "request"),
            if pool.workers == 0 { " No thread answers it." } else { "" },
        ));
        let thread = pool.groups.first().map_or(0, |&group| run.members(group).start);
        let finding = run.finding(Kind::Stall, told, thread, silence).with("unanswered", pool.open as f64);
        Some(finding.costing(silent_ms, run.report.elapsed_ms).ranked(Severity::Symptom))
    })
}

fn stuck_thread(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let is_told = |thread| {
        let is_about_it =
            |finding: &Finding| run.group_index(finding.about.thread) == run.group_index(thread);
        found.iter().any(|finding| finding.cost.lost_ms > 0.0 && is_about_it(finding))
    };
    let joins = run.having(&|action| matches!(action, Action::Join(_)));
    let stuck_for = |thread: usize| {
        let ((state, wait), report) = (run.at_end[thread], run.thread(thread));
        let length = to_millis(wait.length);
        let is_long = match state {
            WaitingGil | WaitingCore | HoldingNoCore | BlockedLock => {
                wait.length >= STARVED || length >= NOTABLE_WAIT * run.report.elapsed_ms
            }
            // Waiting for the end of other threads is all that some threads are for.
            BlockedPeer => length >= SHUT_OUT * report.lifetime_ms && !joins(thread),
            _ => false,
        };
        if is_long && !is_told(thread) { length } else { 0.0 }
    };
    let thread = greatest(run.python_threads(), stuck_for).filter(|&thread| stuck_for(thread) > 0.0)?;
    let ((state, wait), length) = (run.at_end[thread], stuck_for(thread));
    let opening = if run.report.outcome == Outcome::Budget { "The run is cut short" } else { "The run ends" };
    let told = say(opening).say(" in mid-stall: ").name(run.name(thread));
    let told = told.say(format!(" has been waiting for {} for {}.", awaited(state), millis(length)));
    Some(
        run.finding(Kind::Stall, told, thread, wait)
            .with("wait_ms", length)
            .costing(length, run.thread(thread).lifetime_ms),
    )
}
