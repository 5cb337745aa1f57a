//! Puts a run's effect into plain words.

use serde::Serialize;

use super::effect::{Effect, NOTABLE_WAIT, releasing_step};
use super::{Facts, counted, gil_hold, gil_wait, percent, share};
use crate::analysis::ThreadReport;
use crate::scenario::{Action, GilKind};

/// Below this use of the cores, waiting for one is more the time it takes to wake than a shortage.
const CORES_FULL: f64 = 0.8;

/// A run of text in one style. Names are the user's own, so they never pass through markup.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "style", content = "text", rename_all = "snake_case")]
pub enum Phrase {
    Plain(String),
    Name(String),
    Code(String),
}

#[derive(Default)]
struct Sentence(Vec<Phrase>);

impl Sentence {
    fn with(mut self, phrase: Phrase) -> Self {
        self.0.push(phrase);
        self
    }

    fn say(self, words: impl Into<String>) -> Self {
        self.with(Phrase::Plain(words.into()))
    }

    fn name(self, name: &str) -> Self {
        self.with(Phrase::Name(name.into()))
    }

    fn code(self, code: &str) -> Self {
        self.with(Phrase::Code(code.into()))
    }
}

impl<'a> Facts<'a> {
    pub(super) fn sentence(self, effect: Effect) -> Vec<Phrase> {
        let sentence = match effect {
            Effect::Deadlock => {
                Sentence::default().say(self.report.deadlock.as_ref().map_or("", |deadlock| &deadlock.text))
            }
            Effect::StalledHolder { waiter, holder, usurper } => self.tell_stall(waiter, holder, usurper),
            Effect::Convoy { waiter, holder } => self.tell_convoy(waiter, holder),
            Effect::Battle { waiter } => self.tell_battle(waiter),
            Effect::TakingTurns { waiter } => self.tell_turns(waiter),
            Effect::Calm => self.tell_calm(),
        };
        sentence.0
    }

    fn tell_wait(self, waiter: usize) -> Sentence {
        let waiting = percent(share([&self.report.threads[waiter]], gil_wait));
        Sentence::default()
            .name(self.name(waiter))
            .say(format!(" spends {waiting} of its time waiting for the GIL. "))
    }

    fn tell_stall(self, waiter: usize, holder: usize, usurper: Option<usize>) -> Sentence {
        let nice = |thread| self.group_of(thread).map(|group| group.nice);
        let rank = if nice(holder) > nice(waiter) { "Lower-priority " } else { "" };
        let stalled =
            percent(share([&self.report.threads[holder]], |thread| thread.state_ms.holding_no_core));
        let told = self.tell_wait(waiter).say(rank).name(self.name(holder));
        let told = told.say(format!(
            " holds it with no core {stalled} of the time, and cannot let go while the OS runs "
        ));
        match usurper {
            Some(usurper) => told.name(self.name(usurper)).say(" instead."),
            None => told.say("other threads."),
        }
    }

    fn tell_convoy(self, waiter: usize, holder: usize) -> Sentence {
        let interpreter = &self.scenario.interpreter;
        let release = self.group_of(waiter).and_then(releasing_step).unwrap_or_default();
        let told = self.tell_wait(waiter).say("It lets go at every ").code(release);
        let gil = self.gil_of(waiter).map(|gil| self.report.gils[gil].clone()).unwrap_or_default();
        let mut steps = self.group_of(holder).into_iter().flat_map(|group| &group.steps);
        let never_lets_go =
            steps.clone().all(|step| matches!(step.action, Action::Python(_) | Action::NativeHeld(_)));
        let name = self.name(holder);

        if steps
            .any(|step| matches!(step.action, Action::NativeHeld(time) if time.typical() > interpreter.switch_interval.0))
        {
            told.say(", and ")
                .name(name)
                .say(" cannot give it back in the middle of a ")
                .code("native_held")
                .say(" call.")
        } else if never_lets_go && gil.drop_requests > 0 {
            let told = told.say(", and once ").name(name);
            told.say(" has it, must wait a whole switch interval before it may ask for it back.")
        } else if never_lets_go && interpreter.gil_kind() == GilKind::Old && gil.futile_wakeups > 0 {
            told.say(". ")
                .name(name)
                .say(" lets go at every check, but can take it back before a waiter has woken.")
        } else {
            let held = percent(share([&self.report.threads[holder]], gil_hold));
            told.say(", and ").name(name).say(format!(" holds it {held} of the time."))
        }
    }

    fn tell_battle(self, waiter: usize) -> Sentence {
        let gil = self.gil_of(waiter).map(|gil| self.report.gils[gil].clone()).unwrap_or_default();
        Sentence::default().say(format!(
            "The threads fight over the GIL. Its holder lets go at every check and wakes a waiter, then often takes it \
             back before the waiter arrives: {} in vain, and {}.",
            counted(gil.futile_wakeups, "wake-up"),
            counted(gil.switches, "hand-over"),
        ))
    }

    fn tell_turns(self, waiter: usize) -> Sentence {
        let sharers = || self.threads_where(move |thread| self.gil_of(thread) == self.gil_of(waiter));
        let cores = match self.scenario.machine.cores {
            1 => String::new(),
            cores => format!(", even with {cores} cores"),
        };
        Sentence::default().say(format!(
            "Only the thread that holds the GIL runs Python{cores}. These {} threads take turns, and spend {} of \
             their time waiting for it.",
            sharers().count(),
            percent(share(sharers(), gil_wait)),
        ))
    }

    fn tell_calm(self) -> Sentence {
        let threads = || self.threads_where(|_| true);
        let told = Sentence::default();
        let longest = threads().map(|thread| share([thread], gil_wait)).fold(0.0, f64::max);
        let told = match (threads().next(), threads().count()) {
            (None, _) => return told.say("There are no threads to run."),
            _ if self.report.gils.is_empty() => told.say(format!(
                "Python {} has no GIL, so any thread that has a core can run Python. ",
                self.scenario.interpreter.python
            )),
            (Some(only), 1) => told.name(&only.name).say(" has the GIL to itself, and never waits for it. "),
            _ if longest == 0.0 => told.say("No thread ever waits for the GIL. "),
            _ => told.say(format!(
                "The GIL costs little: the worst-off thread waits for it {} of its time. ",
                percent(longest)
            )),
        };
        let coreless =
            share(threads(), |thread| thread.state_ms.waiting_core + thread.state_ms.holding_no_core);
        let locked = share(threads(), |thread| thread.state_ms.blocked_lock);
        let cores = counted(self.scenario.machine.cores, "core");
        let running: f64 = self.report.threads.iter().map(|t| t.state_ms.holding + t.state_ms.running).sum();
        let capacity = self.report.elapsed_ms * f64::from(self.scenario.machine.cores);
        let used = running / capacity.max(f64::MIN_POSITIVE);
        if locked >= NOTABLE_WAIT.max(coreless) {
            told.say(format!("Waiting for locks takes {} of the threads' time.", percent(locked)))
        } else if coreless >= NOTABLE_WAIT && used >= CORES_FULL {
            told.say(format!(
                "With {cores}, waiting for a core takes {} of the threads' time.",
                percent(coreless)
            ))
        } else {
            told.say(format!("The run uses {} of its {cores}.", percent(used)))
        }
    }

    fn threads_where(self, test: impl Fn(usize) -> bool) -> impl Iterator<Item = &'a ThreadReport> {
        self.python_threads()
            .filter(move |&(thread, _)| test(thread))
            .map(move |(thread, _)| &self.report.threads[thread])
    }
}
