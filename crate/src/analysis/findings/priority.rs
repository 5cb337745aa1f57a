//! Urgent threads: the lesser ones that hold them up, and the deadlines that they miss.

use super::inquest::{Inquest, Victim, instant};
use super::measures::{active_time, counted, gil_hold, greatest, millis, percent, run_time, share};
use super::rivals::TopRivals;
use super::{Finding, Kind, NOTABLE_WAIT, Severity, gil};
use crate::analysis::sentence::{Sentence, name, say};
use crate::analysis::waits::{Cause, QUEUED};
use crate::scenario::GilKind;
use crate::time::readable;

/// A holder's or owner's own waits make an inversion when they are this share of the urgent thread's.
const STALLED_SHARE: f64 = 0.25;

/// The worst of the ways in which a lesser thread keeps an urgent one waiting.
pub fn inversion(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let found = [stalled_holder(run), stalled_owner(run), ignored_priority(run)].into_iter().flatten();
    let worst = found.reduce(|worst, next| if next.cost.share > worst.cost.share { next } else { worst })?;
    Some(worst.ranked(Severity::Cause))
}

/// The thread that ran most, of those that could have had the holder's core without its GIL.
fn usurper(run: &Inquest, waiter: usize, holder: usize, needs_gil: bool) -> Option<usize> {
    let cores = |thread| run.group_of(thread).map_or(&[][..], |group| &group.affinity);
    let ran = |other: usize| {
        let (own, others) = (cores(holder), cores(other));
        if !own.is_empty() && !others.is_empty() && !own.iter().any(|core| others.contains(core)) {
            0.0
        } else if needs_gil && run.gil_of(other) == run.gil_of(holder) {
            run.thread(other).state_ms.running
        } else {
            run_time(run.thread(other))
        }
    };
    let others = (0..run.report.threads.len()).filter(|&other| other != waiter && other != holder);
    greatest(others, ran).filter(|&other| ran(other) > 0.0)
}

fn stalled_holder(run: &Inquest) -> Option<Finding> {
    let stalled = TopRivals::by(**run, &|rival| run.thread(rival).state_ms.holding_no_core);
    let holder_of = |waiter| stalled.of(**run, waiter);
    let victim = run.worst(&|thread| run.lost(thread, Cause::StalledHolder), &|victim| {
        run.is_felt(victim, Cause::StalledHolder)
            && victim.lost_ms
                >= STALLED_SHARE * run.sum(victim.group, &|t| run.thread(t).state_ms.waiting_gil)
            && holder_of(victim.thread).is_some_and(|holder| run.outranks(victim.thread, holder))
    })?;
    let holder = holder_of(victim.thread)?;
    let usurper = usurper(run, victim.thread, holder, true);
    let stalled = percent(share([run.thread(holder)], |thread| thread.state_ms.holding_no_core));
    let told = run.tell_gil_wait(victim.thread).say("Lower-priority ").name(run.name(holder));
    let told = told
        .say(format!(" holds it with no core {stalled} of the time, and cannot let go while the OS runs "));
    let told = match usurper {
        Some(usurper) => told.name(run.name(usurper)).say(" instead."),
        None => told.say("other threads."),
    };
    // Every wait for this holder is one for a lesser thread, so the cost is all of them.
    let whole =
        Victim { lost_ms: victim.lost_ms + run.sum(victim.group, &|t| run.lost(t, Cause::Turns)), ..victim };
    let finding = run.charge(Kind::PriorityInversion, told, whole, Cause::StalledHolder).held_by(holder);
    let mut finding = finding.with("holder_stalled_ms", victim.lost_ms);
    (finding.about.usurper, finding.about.holder_stalled) = (usurper, true);
    Some(finding)
}

fn stalled_owner(run: &Inquest) -> Option<Finding> {
    let victim = run.worst(&|thread| run.lost(thread, Cause::Lock), &|victim| {
        let (losses, thread) = (&run.losses[victim.thread], victim.thread);
        run.is_felt(victim, Cause::Lock)
            && losses[Cause::StalledOwner].longest >= QUEUED
            && run.lost(thread, Cause::StalledOwner) >= STALLED_SHARE * run.lost(thread, Cause::Lock)
            && losses.lock_owner.is_some_and(|owner| run.outranks(thread, owner))
    })?;
    let (waiter, owner) = (victim.thread, run.losses[victim.thread].lock_owner?);
    let usurper = usurper(run, waiter, owner, false);
    let told = name(run.name(waiter))
        .say(format!(" spends {} waiting for a lock. ", millis(run.lost(waiter, Cause::Lock))));
    let told = told.say("Its owner, lower-priority ").name(run.name(owner)).say(", is kept waiting too");
    let told = match usurper {
        Some(usurper) => told.say(", and meanwhile the OS mostly runs ").name(run.name(usurper)).say("."),
        None => told.say("."),
    };
    let finding = run.charge(Kind::PriorityInversion, told, victim, Cause::StalledOwner).held_by(owner);
    let mut finding = finding.with("owner_stalled_ms", run.lost(waiter, Cause::StalledOwner));
    (finding.about.usurper, finding.about.on_lock) = (usurper, true);
    Some(finding)
}

/// The old GIL's holder wins it back from a waiter that the OS favours, and the new one's makes a real-time
/// thread sit out its timeout. For an ordinary thread that timeout is a convoy.
fn ignored_priority(run: &Inquest) -> Option<Finding> {
    let is_old = run.scenario.interpreter.gil_kind() == GilKind::Old;
    let victim = run.worst(&|thread| run.lost(thread, Cause::Turns), &|victim| {
        let is_realtime = run.scenario.threads[victim.group].realtime.is_some();
        let is_felt = run.is_felt(victim, Cause::Turns);
        // A battle's waits are each short, so it is enough that they outweigh the work.
        let is_beaten = (is_felt || run.outweighs_work(victim)) && gil::is_battle(run, victim);
        (if is_old { is_beaten } else { is_felt && is_realtime })
            && run.main_holder(victim.thread).is_some_and(|holder| run.outranks(victim.thread, holder))
    })?;
    let (waiter, holder) = (victim.thread, run.main_holder(victim.thread)?);
    let told = tell_deadlines(run, victim.group).unwrap_or_else(|| run.tell_gil_wait(waiter));
    let told = if is_old {
        let told = told
            .say("The OS favours it, and wakes it again and again, only to find that ")
            .name(run.name(holder));
        told.say(" let go at a check and has already taken the GIL back.")
    } else {
        let told = told.say("The OS ranks it above ").name(run.name(holder));
        told.say(
            ", but the GIL ignores priority: it must wait a whole switch interval like any other thread.",
        )
    };
    let finding = run.charge(Kind::PriorityInversion, told, victim, Cause::Turns).held_by(holder);
    Some(finding.with("holder_gil_use", share([run.thread(holder)], gil_hold)))
}

fn misses(run: &Inquest, group: usize) -> f64 {
    run.report.groups[group].deadline_misses.unwrap_or(0) as f64
}

/// `None` unless the group is periodic.
pub fn tell_deadlines(run: &Inquest, group: usize) -> Option<Sentence> {
    let settings = &run.scenario.threads[group];
    let [allowed, period] =
        [settings.deadline.or(settings.period)?, settings.period?].map(|time| readable(time.0));
    let told = name(&settings.name).say(format!(" has {allowed} to do its work, every {period}, and "));
    Some(match misses(run, group) {
        0.0 => told.say("is never late. "),
        missed => {
            told.say(format!("misses {} in {}. ", counted(missed, "deadline"), millis(run.report.elapsed_ms)))
        }
    })
}

pub fn missed_deadlines(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let group = greatest(run.groups().filter(|&group| misses(run, group) > 0.0), |group| misses(run, group))?;
    let thread = greatest(run.members(group), |thread| run.main_wait(thread).1)?;
    let (state, waited) = run.main_wait(thread);
    let what = super::stalls::awaited(state);
    let report = run.thread(thread);
    let told = tell_deadlines(run, group)?.then(
        match waited * report.lifetime_ms < NOTABLE_WAIT * active_time(report) {
            true => say("It seldom has to wait."),
            false => say(format!("It waits for {what} {} of the time.", percent(waited))),
        },
    );
    let place = run.losses[thread].first_missed_deadline.map_or(run.longest_wait(thread), instant);
    let finding = run.finding(Kind::MissedDeadlines, told, thread, place).with("missed", misses(run, group));
    Some(finding.costing(waited * report.lifetime_ms, active_time(report)).ranked(Severity::Symptom))
}
