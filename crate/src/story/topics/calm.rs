//! No thread waits long for a GIL: why not, and what limits the run instead.

use std::collections::{BTreeMap, BTreeSet};

use super::Topic;
use crate::chart::Annotation;
use crate::events::ThreadState;
use crate::scenario::{Action, GilKind};
use crate::story::baseline::Baseline;
use crate::story::figures::Figure;
use crate::story::focus::{Search, ring};
use crate::story::sentence::{Sentence, name, say};
use crate::story::{Facts, NOTABLE_WAIT, core_wait, counted, gil_wait, greatest, percent, share};
use crate::time::{Nanos, readable};

/// Below this use of the cores, waiting for one is more the time it takes to wake than a shortage.
const CORES_FULL: f64 = 0.8;

pub struct Calm {
    subject: Option<usize>,
    /// The producer that full queues hold up most.
    held_up: Option<usize>,
}

pub fn find(facts: Facts, subject: Option<usize>) -> Calm {
    let blocked =
        |thread: usize| share([&facts.report.threads[thread]], |thread| thread.state_ms.blocked_peer);
    let producers = facts.python_threads().filter(|&thread| blocked(thread) >= NOTABLE_WAIT);
    Calm { subject, held_up: greatest(producers.filter(|&thread| only_waits_to_put(facts, thread)), blocked) }
}

/// The report does not say which peer a thread waited for, so its steps must leave no doubt.
fn only_waits_to_put(facts: Facts, thread: usize) -> bool {
    let waits_otherwise =
        |action: &Action| matches!(action, Action::Get(_) | Action::Wait(_) | Action::Join(_));
    facts.actions(thread).any(|action| matches!(action, Action::Put(_)))
        && !facts.actions(thread).any(waits_otherwise)
}

/// An object that two threads of one process touch, and they do nothing else.
fn shared_object(facts: Facts<'_>) -> Option<&String> {
    let mut users = BTreeMap::new();
    let only_touches =
        |&thread: &usize| facts.actions(thread).all(|action| matches!(action.key(), "touch" | "repeat"));
    facts.python_threads().filter(only_touches).find_map(|thread| {
        let process = &facts.report.threads[thread].process;
        facts
            .actions(thread)
            .flat_map(Action::names)
            .find(|&object| *users.entry((process, object)).or_insert(thread) != thread)
    })
}

/// The process that costs most to start, if any costs anything.
fn slowest_start(facts: Facts<'_>) -> Option<(&String, Nanos)> {
    let processes = facts.groups().map(|group| &facts.scenario.threads[group].process);
    let costs = processes.map(|name| (name, facts.scenario.process(name).startup().0));
    costs.filter(|&(_, startup)| startup > 0).max_by_key(|&(_, startup)| startup)
}

fn tell_gil(facts: Facts) -> Sentence {
    let (interpreter, threads) = (&facts.scenario.interpreter, || facts.python_reports());
    let longest = threads().map(|thread| share([thread], gil_wait)).fold(0.0, f64::max);
    let calls_native =
        facts.python_threads().any(|thread| facts.actions(thread).any(|action| action.key() == "native"));
    let released = share(threads(), |thread| thread.state_ms.running);
    let processes: BTreeSet<_> = threads().map(|thread| &thread.process).collect();
    match (facts.report.gils.len(), threads().count()) {
        _ if facts.locks_each_object() => {
            say("A lock in each object keeps its count right without a GIL, but every use must take it. ")
        }
        (0, _) if interpreter.python.gil() != GilKind::None => {
            say("With the GIL taken away, any thread that has a core can run Python. ")
        }
        (0, _) => say(format!(
            "Python {} has no GIL, so any thread that has a core can run Python. ",
            interpreter.python
        )),
        (_, 1) => name(facts.name(0)).say(" has the GIL to itself, and never waits for it. "),
        (gils @ 2.., _) => {
            let owners = if gils > processes.len() { "interpreters" } else { "processes" };
            say(format!("Each of the {gils} {owners} has its own GIL, so none waits for another's. "))
        }
        _ if calls_native && released >= 0.5 => {
            say("Threads let go of the GIL for each ").code("native").say(format!(
                " call, and run without it {} of the time, so they seldom wait for it. ",
                percent(released)
            ))
        }
        _ if longest == 0.0 => say("No thread ever waits for the GIL. "),
        _ => say(format!(
            "The GIL costs little: the worst-off thread waits for it {} of its time. ",
            percent(longest)
        )),
    }
}

impl Calm {
    fn tell_limit(&self, facts: Facts) -> Sentence {
        let (machine, threads) = (&facts.scenario.machine, || facts.python_reports());
        let (coreless, locked) =
            (share(threads(), core_wait), share(threads(), |thread| thread.state_ms.blocked_lock));
        let cores = counted(machine.cores, "core");
        let running: f64 = facts.report.threads.iter().map(|t| t.state_ms.holding + t.state_ms.running).sum();
        let cores_used = running / facts.report.elapsed_ms.max(f64::MIN_POSITIVE);
        let used = cores_used / f64::from(machine.cores);
        let travels = facts.scenario.interpreter.python.gil() == GilKind::None
            && cores_used > 1.0
            && machine.resolved_costs().cache_transfer > 0;
        if locked >= NOTABLE_WAIT.max(coreless) {
            say(format!("Waiting for locks takes {} of the threads' time.", percent(locked)))
        } else if coreless >= NOTABLE_WAIT && used >= CORES_FULL {
            say(format!("With {cores}, waiting for a core takes {} of the threads' time.", percent(coreless)))
        } else if let Some(object) = shared_object(facts).filter(|_| travels) {
            say("But they share ")
                .code(object)
                .say(", and each touch waits for its memory to come from another core.")
        } else if let Some(thread) = self.held_up {
            let blocked =
                percent(share([&facts.report.threads[thread]], |thread| thread.state_ms.blocked_peer));
            name(facts.name(thread)).say(format!(
                " gets ahead, and spends {blocked} of its time waiting for room in a full queue."
            ))
        } else if let Some((process, startup)) = slowest_start(facts) {
            let told = say("But each ")
                .code(process)
                .say(format!(" process takes {} to start. ", readable(startup)));
            told.say(format!("The run uses {} of its {cores}.", percent(used)))
        } else {
            say(format!("The run uses {} of its {cores}.", percent(used)))
        }
    }
}

impl Topic for Calm {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        let baseline = match self.subject {
            _ if facts.scenario.interpreter.refcounts.is_some() => Some(Baseline::OwnGil),
            _ if facts.report.gils.len() > 1 => Some(Baseline::OneGil),
            subject => subject.and_then(|subject| facts.usual_baseline(subject, None)),
        };
        baseline.into_iter().collect()
    }

    fn sentence(&self, facts: Facts) -> Sentence {
        match facts.python_threads().next() {
            Some(_) => tell_gil(facts).then(self.tell_limit(facts)),
            None => say("There are no threads to run."),
        }
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let mut figures =
            self.subject.map(|group| facts.compared_pace(facts.measure(group))).unwrap_or_default();
        figures.extend(facts.intact_object());
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let wait = facts.typical(self.held_up?, ThreadState::BlockedPeer, search)?;
        let text = format!("waits {} for room in the queue", readable(wait.duration()));
        Some(ring(wait, text))
    }
}
