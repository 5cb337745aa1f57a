//! Threads that wait long for the GIL, by what keeps it from them.

use super::inquest::{Inquest, Victim};
use super::measures::{counted, gil_hold, gil_wait, millis, percent, share};
use super::rivals::TopRivals;
use super::{Finding, Kind, Severity, has};
use crate::analysis::Fate;
use crate::analysis::sentence::{Sentence, name, say};
use crate::analysis::waits::Cause;
use crate::scenario::{Action, GilKind};
use crate::time::{MILLISECOND, Nanos, to_millis};

/// In a battle, at least this share of the waiters' wake-ups are futile.
const FUTILE_SHARE: f64 = 0.2;
/// And there are at least this many for each second that somebody waits.
const FUTILE_PER_SECOND: f64 = 1000.0;
/// One wait this long for a call is worth a finding, however rare.
const FREEZE: Nanos = 20 * MILLISECOND;
/// A thread that holds the GIL for this share of its life is one that others queue behind.
const HOG_SHARE: f64 = 0.5;
/// Waits behind it count as a convoy from this mean length, in switch intervals.
const CONVOY_WAIT: f64 = 0.25;
/// Holds are brief, whatever the interval, if they add up to less than this share of the timeouts between them.
const BRIEF_HOLD: f64 = 0.25;
/// Threads that hold the GIL for this share of the time want more Python than one GIL can run.
const FULL_SHARE: f64 = 0.8;

pub fn is_battle(run: &Inquest, victim: Victim) -> bool {
    let gil = run.gil_report(victim.thread);
    let (futile, switches) = (f64::from(gil.futile_wakeups), f64::from(gil.switches));
    let waited_ms = run.lost(victim.thread, Cause::Turns);
    run.scenario.interpreter.gil_kind() == GilKind::Old
        && futile > FUTILE_SHARE * (futile + switches)
        && futile * 1000.0 >= FUTILE_PER_SECOND * waited_ms
}

pub fn battle(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let victim = run.worst(&|thread| run.lost(thread, Cause::Turns), &|victim| {
        run.is_felt(victim, Cause::Turns) && is_battle(run, victim)
    })?;
    let gil = run.gil_report(victim.thread);
    let told = say(format!(
        "The threads fight over the GIL. Its holder lets go at every check and wakes a waiter, then often takes it \
         back before the waiter arrives: {} in vain, and {}.",
        counted(gil.futile_wakeups, "wake-up"),
        counted(gil.switches, "hand-over"),
    ));
    let finding = run
        .charge(Kind::Battle, told, victim, Cause::Turns)
        .with("futile_wakeups", gil.futile_wakeups.into())
        .with("switches", gil.switches.into());
    // An inversion that the battle causes says more than the battle does.
    Some(if has(found, Kind::PriorityInversion) { finding } else { finding.ranked(Severity::Cause) })
}

fn long_caller(run: &Inquest, waiter: usize) -> Option<usize> {
    TopRivals::by(**run, &|rival| to_millis(run.losses[rival].in_long_calls)).of(**run, waiter)
}

pub fn long_hold(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let victim = run.worst(&|thread| run.lost(thread, Cause::LongCall), &|victim| {
        run.is_felt(victim, Cause::LongCall) || run.losses[victim.thread][Cause::LongCall].longest >= FREEZE
    })?;
    let holder = long_caller(run, victim.thread)?;
    let longest = millis(to_millis(run.losses[victim.thread][Cause::LongCall].longest));
    let calls = to_millis(run.losses[holder].in_long_calls);
    let told = run.tell_gil_wait(victim.thread).name(run.name(holder));
    let told = if run.thread(holder).state_ms.holding_blocked * 2.0 > calls {
        let asleep = percent(share([run.thread(holder)], |thread| thread.state_ms.holding_blocked));
        told.say(format!(" sleeps through {asleep} of its life in a call that keeps the GIL, so asking for it does nothing."))
    } else {
        told.say(format!(
            " cannot give it back in the middle of a C call, and such calls make one wait last {longest}."
        ))
    };
    let finding = run.charge(Kind::LongHold, told, victim, Cause::LongCall).with("long_calls_ms", calls);
    Some(finding.held_by(holder).leading_if_large())
}

/// The first step at which a thread always lets go of the GIL, as a scenario spells it.
fn releasing_step(run: &Inquest, thread: usize) -> Option<&'static str> {
    use Action::*;
    let releases =
        |action: &&Action| matches!(action, Recv(_) | Send(_) | Serve(_) | Io(_) | Sleep(_) | Native(_));
    run.actions(thread).find(releases).map(Action::key)
}

/// Which of a thread's waits are a convoy's. None are if it keeps the GIL for whole intervals itself.
fn convoy_cause(run: &Inquest, thread: usize) -> Option<Cause> {
    let (losses, interval) = (&run.losses[thread], to_millis(run.scenario.interpreter.switch_interval.0));
    let (held, waited) = (gil_hold(run.thread(thread)), run.lost(thread, Cause::Return));
    let is_brief =
        held < interval * (losses.returns + 1) as f64 || held < BRIEF_HOLD * run.lost(thread, Cause::Timeout);
    if run.scenario.interpreter.gil_kind() != GilKind::New || waited == 0.0 || !is_brief {
        return None;
    }
    let behind_a_hog = waited >= CONVOY_WAIT * interval * losses[Cause::Return].count as f64
        && run.main_holder(thread).is_some_and(|holder| {
            run.group_index(holder) != run.group_index(thread)
                && share([run.thread(holder)], gil_hold) >= HOG_SHARE
        });
    Some(if behind_a_hog { Cause::Return } else { Cause::Timeout })
}

/// For each GIL, how long it is held by the groups that have such waits. If they fill it themselves, their waits
/// are a queue's, and no switch interval would shorten them.
fn held_by_sufferers(run: &Inquest, lost: &dyn Fn(usize) -> f64) -> Vec<f64> {
    let mut held = vec![0.0; run.report.gils.len()];
    for group in run.groups().filter(|&group| run.sum(group, lost) > 0.0) {
        for (thread, gil) in run.members(group).filter_map(|thread| Some((thread, run.gil_of(thread)?))) {
            held[gil] += gil_hold(run.thread(thread));
        }
    }
    held
}

pub fn convoy(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let lost = |thread| convoy_cause(run, thread).map_or(0.0, |cause| run.lost(thread, cause));
    let held = held_by_sufferers(run, &lost);
    let is_full =
        |thread| run.gil_of(thread).is_some_and(|gil| held[gil] >= FULL_SHARE * run.report.elapsed_ms);
    let victim = run.worst(&lost, &|victim| run.is_felt(victim, Cause::Return) && !is_full(victim.thread))?;
    let (waiter, holder) = (victim.thread, run.main_holder(victim.thread)?);
    let (losses, interval) = (&run.losses[waiter], run.scenario.interpreter.switch_interval.0);
    // In a queue, each other thread would get one turn at most.
    let unfair =
        losses.switches_awaited > (run.rivals(waiter).count() as u64).max(2) * losses[Cause::Return].count;
    let told = run.tell_gil_wait(waiter).then(tell_convoy(run, waiter, holder, unfair));
    let mut finding = run
        .charge(Kind::Convoy, told, victim, convoy_cause(run, waiter)?)
        .with("releases", run.sum(victim.group, &|thread| run.losses[thread].returns as f64))
        .with("switch_interval_ms", to_millis(interval))
        .held_by(holder);
    finding.about.unfair = unfair;
    // A holder that keeps retaking the GIL restarts the timeout, so that the waiter never gets to ask.
    let is_starved = run.lost(waiter, Cause::PassedOver) > run.lost(waiter, Cause::Timeout) * 2.0;
    Some(if is_starved { finding } else { finding.leading_if_large() })
}

fn tell_convoy(run: &Inquest, waiter: usize, holder: usize, unfair: bool) -> Sentence {
    let told = match releasing_step(run, waiter) {
        Some(step) => say("It lets go at every ").code(step),
        None => say("It lets go whenever it sleeps"),
    };
    let told = if unfair {
        let told = told.say(", and the GIL has no queue, so others pass it back and forth while it waits.");
        match run.gil_report(waiter).unfair_handoffs {
            0 => told,
            lost => told.say(format!(
                " Even asking earns no claim: {}, a thread asks and another waiter gets it.",
                counted(lost, "time")
            )),
        }
    } else if run.lost(waiter, Cause::Timeout) * 2.0 >= run.lost(waiter, Cause::Return) {
        let told = told.say(", and once ").name(run.name(holder));
        told.say(" has it, must wait a whole switch interval before it may ask for it back.")
    } else {
        let held = percent(share([run.thread(holder)], gil_hold));
        told.say(", and ").name(run.name(holder)).say(format!(" holds it {held} of the time."))
    };
    told.say(if run.outranks(waiter, holder) { " Its higher OS priority is no help." } else { "" })
}

pub fn serialized(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let is_explained = |thread: usize, kind| {
        let about_it = |finding: &&Finding| {
            finding.kind == kind && run.group_index(finding.about.thread) == run.group_index(thread)
        };
        found.iter().find(about_it).is_some_and(|finding| {
            finding.cost.lost_ms * 2.0
                > run.sum(run.group_index(thread).unwrap_or(0), &|t| run.lost(t, Cause::Turns))
        })
    };
    // Threads that hold each other up with long calls are taking turns too.
    let lost = |thread: usize| {
        let calls_too = run.losses[thread].in_long_calls > 0;
        run.lost(thread, Cause::Turns) + if calls_too { run.lost(thread, Cause::LongCall) } else { 0.0 }
    };
    let victim = run.worst(&lost, &|victim| {
        let others = [Kind::Convoy, Kind::PriorityInversion];
        run.is_notable(victim) && !others.into_iter().any(|kind| is_explained(victim.thread, kind))
    })?;
    let waiter = victim.thread;
    let cause =
        if run.lost(waiter, Cause::Turns) * 2.0 >= lost(waiter) { Cause::Turns } else { Cause::LongCall };
    let held = run.gil_report(waiter).held_ms / run.report.elapsed_ms;
    let finding = run.charge(Kind::Serialized, tell_turns(run, victim), victim, cause);
    Some(finding.with("gil_use", held).with("switches", run.gil_report(waiter).switches.into()))
}

fn tell_turns(run: &Inquest, Victim { thread, group, .. }: Victim) -> Sentence {
    let cores = match run.cast.cores {
        1 => String::new(),
        cores => format!(", even with {cores} cores"),
    };
    let told = say(format!("Only the thread that holds the GIL runs Python{cores}. "));
    let peers = || run.members(group).filter(|&peer| run.gil_of(peer) == run.gil_of(thread));
    let waiting = percent(share(peers().map(|peer| run.thread(peer)), gil_wait));
    let told = match peers().count() {
        1 => told
            .then(name(run.name(thread)))
            .say(format!(" takes turns with the others, and spends {waiting} of its")),
        count => {
            let told = told.say(format!("The {count} ")).name(&run.scenario.threads[group].name);
            let place = if run.report.gils.len() > 1 { " that share one" } else { "" };
            told.say(format!(" threads{place} take turns, and spend {waiting} of their"))
        }
    };
    let is_intact = run.report.objects.first().is_some_and(|object| object.fate == Fate::Intact);
    told.say(" time waiting for it.").say(if is_intact {
        " In return, no two ever change a reference count at once."
    } else {
        ""
    })
}
