//! Threads that wait for each other through locks and queues.

use super::inquest::Inquest;
use super::measures::{millis, percent, share};
use super::{Case, Finding, Kind, Severity};
use crate::analysis::sentence::name;
use crate::analysis::waits::Cause;
use crate::scenario::Action;

impl Case<'_> {
    /// Whether the thread uses a lock that lends its owner the priority of its waiters.
    pub fn lends_priority(self, thread: usize) -> bool {
        let inherits = |lock| self.scenario.locks.get(lock).is_some_and(|lock| lock.inherit);
        self.actions(thread).any(|action| matches!(action, Action::Acquire(lock) if inherits(lock)))
    }
}

pub fn contention(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    if run.report.deadlock.is_some() || found.iter().any(|finding| finding.about.on_lock) {
        return None;
    }
    let victim = run.worst(&|thread| run.lost(thread, Cause::Lock), &|victim| run.is_notable(victim))?;
    let (waiter, owner) = (victim.thread, run.losses[victim.thread].lock_owner?);
    let (waited, stalled) = (run.lost(waiter, Cause::Lock), run.lost(waiter, Cause::StalledOwner));
    let lends = run.lends_priority(waiter) && run.outranks(waiter, owner);
    let told = name(run.name(waiter));
    let told = if lends {
        let told = told.say(format!(" spends {} waiting for a lock. Its owner, ", millis(waited)));
        told.name(run.name(owner)).say(", inherits its priority, so no thread in between can take the core.")
    } else {
        let waiting = percent(share([run.thread(waiter)], |_| waited));
        let told =
            told.say(format!(" spends {waiting} of its time waiting for a lock that another thread holds."));
        match stalled * 2.0 > waited {
            true => told.say(" For most of that, the owner is itself waiting for the GIL or a core."),
            false => told.say(" The lock is the limit here, not the GIL."),
        }
    };
    let finding =
        run.charge(Kind::LockContention, told, victim, Cause::Lock).with("owner_stalled_ms", stalled);
    let mut finding = finding.held_by(owner);
    finding.about.on_lock = true;
    Some(if lends { finding.ranked(Severity::Featured) } else { finding })
}

/// Events do not say which peer a thread waited for, so its steps must leave no doubt.
fn only_waits_to_put(run: &Inquest, thread: usize) -> bool {
    let waits_otherwise =
        |action: &Action| matches!(action, Action::Get(_) | Action::Wait(_) | Action::Join(_));
    let is_bounded = |queue| run.scenario.queues.get(queue).is_some_and(|queue| queue.capacity.is_some());
    run.actions(thread).any(|action| matches!(action, Action::Put(queue) if is_bounded(queue)))
        && !run.actions(thread).any(waits_otherwise)
}

pub fn backpressure(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let victim = run.worst(&|thread| run.thread(thread).state_ms.blocked_peer, &|victim| {
        run.is_notable(victim) && only_waits_to_put(run, victim.thread)
    })?;
    let producer = run.thread(victim.thread);
    let blocked = producer.state_ms.blocked_peer;
    let told = name(&producer.name).say(format!(
        " gets ahead, and spends {} of its time waiting for room in a full queue. Whatever empties the queue sets the pace.",
        percent(blocked / producer.lifetime_ms),
    ));
    let finding = run.finding(Kind::Backpressure, told, victim.thread, run.longest_wait(victim.thread));
    Some(finding.with("blocked_ms", blocked).costing(blocked, producer.lifetime_ms))
}
