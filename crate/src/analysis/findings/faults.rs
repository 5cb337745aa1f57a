//! A program that fails, hangs, ignores Ctrl-C or corrupts its objects.

use super::inquest::{Inquest, instant};
use super::measures::{from_millis, greatest, millis};
use super::{Finding, Kind, Severity};
use crate::analysis::sentence::{Sentence, name, say};
use crate::analysis::{Deadlock, Failure, Fate, Outcome};
use crate::events::ThreadState::*;
use crate::scenario::Refcounts;
use crate::time::{MICROSECOND, Nanos, to_millis};

/// A longer cycle is told in the report's own words.
const MOST_THREADS_NAMED: usize = 4;
/// A delay to Ctrl-C that is shorter than this needs no explaining.
const PROMPT: Nanos = 500 * MICROSECOND;

pub fn error(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let &Failure { thread, at, ref what, threads } = run.report.failure.as_ref()?;
    let told = name(run.name(thread)).say(format!(" ended with an error at {what}."));
    let told =
        told.say(if threads > 1 { format!(" In all, {threads} threads ended so.") } else { String::new() });
    let mut finding =
        run.finding(Kind::Error, told, thread, instant(at)).with("failed_threads", threads.into());
    // Whatever follows, a deadlock too, may be its doing.
    finding.cost.share = 1.0;
    Some(finding.ranked(Severity::Fault))
}

pub fn deadlock(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let deadlock = run.report.deadlock.as_ref()?;
    let in_cycle = deadlock.names_in_cycle();
    let is_stuck = |&thread: &usize| match deadlock.cycle.is_empty() {
        true => run.at_end[thread].0 != Absent,
        false => in_cycle.contains(run.name(thread)),
    };
    let stuck = || run.python_threads().filter(is_stuck);
    let last = greatest(stuck(), |thread| run.at_end[thread].1.start as f64).unwrap_or(0);
    let cause = "A lock for each object, in place of the GIL, can be taken in any order. ";
    let told = say(if run.locks_each_object() { cause } else { "" }).then(tell_cycle(deadlock));
    let mut finding = run
        .finding(Kind::Deadlock, told, last, run.at_end[last].1)
        .with("stuck_threads", stuck().count() as f64);
    // They lose all the time to come, however little of it was simulated.
    finding.cost.share = 1.0;
    finding.cost.lost_ms = stuck().map(|thread| to_millis(run.at_end[thread].1.length)).sum();
    Some(finding.ranked(Severity::Fault))
}

fn tell_cycle(Deadlock { cycle, text }: &Deadlock) -> Sentence {
    if !(1..=MOST_THREADS_NAMED).contains(&cycle.len()) {
        return say("Deadlock: ").say(text);
    }
    cycle.iter().fold(say("Deadlock:"), |told, stuck| {
        let told = told.say(" ").name(&stuck.thread).say(format!(" waits for {}", stuck.waits_for));
        match &stuck.held_by {
            Some(holder) => told.say(", held by ").name(holder).say("."),
            None => told.say("."),
        }
    })
}

pub fn signal(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let signalled =
        run.python_threads().filter_map(|thread| Some((run.losses[thread].signalled_at?, thread)));
    let (at, main) = signalled.min()?;
    let (pending, acted) = (run.since(at), run.report.outcome == Outcome::Interrupted);
    let (delay, is_prompt) = (to_millis(pending.length), acted && pending.length < PROMPT);
    let told = match acted {
        true => say(format!("Ctrl-C takes {} to stop the program. ", millis(delay))),
        false => say(format!("Ctrl-C has not acted when the run ends, {} later. ", millis(delay))),
    };
    let obstacle = match run.losses[main].signal_obstacle.0 {
        _ if is_prompt => "gets to it at once",
        Some(BlockedLock | BlockedPeer) => "is in a wait that a signal cannot end on this version",
        Some(WaitingGil) => "must first wait its turn for the GIL",
        Some(WaitingCore | HoldingNoCore) => "must first wait for a core",
        Some(Holding | Running | HoldingBlocked | BlockedIo) => "must first come back from a call",
        Some(Absent) | None => "is not running",
    };
    let told = told
        .say("Only the main thread runs signal handlers, and ")
        .name(run.name(main))
        .say(format!(" {obstacle}."));
    let finding = run.finding(Kind::Signal, told, main, pending).with("pending_ms", delay);
    Some(finding.costing(delay, run.report.elapsed_ms).ranked(if acted {
        Severity::Featured
    } else {
        Severity::Fault
    }))
}

pub fn refcounts(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    run.scenario.interpreter.refcounts.filter(|&how| how == Refcounts::Unprotected)?;
    let objects = &run.report.objects;
    let harm = |object: usize| match objects[object].freed_at_ms {
        Some(at) => 2.0 + run.report.elapsed_ms - at,
        None => f64::from(objects[object].fate != Fate::Intact),
    };
    let worst = greatest(0..objects.len(), harm)?;
    let object = &objects[worst];
    let told = say(
        "With no GIL, two threads can change a reference count at once, and lose one change. The count of ",
    );
    let told = told.code(&object.name).say(match object.fate {
        Fate::Intact => " came out right in this run, but nothing makes sure of it.".into(),
        Fate::Leaked => " ends too high, so it will never be freed.".into(),
        Fate::Undercounted => " ends too low, so it will be freed too soon.".into(),
        Fate::Freed => format!(
            " hits zero after {}, and it is freed while in use. A real program would crash.",
            millis(object.freed_at_ms.unwrap_or_default())
        ),
    });
    let (thread, lost) = run.first_lost_update().unwrap_or((0, run.since(0)));
    let place = object.freed_at_ms.map_or(lost, |at| instant(from_millis(at)));
    let finding = run.finding(Kind::Refcounts, told, thread, place).with("refcount", object.refcount as f64);
    let mut finding = finding.with("references", object.references as f64);
    finding.about.object = Some(worst);
    Some(finding.ranked(if object.fate == Fate::Intact { Severity::Featured } else { Severity::Fault }))
}
