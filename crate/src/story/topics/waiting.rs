//! A thread that waits long for the GIL.

use super::Topic;
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::scenario::{Action, GilKind};
use crate::story::baseline::Baseline;
use crate::story::contention::{Cause, Contention, releasing_step};
use crate::story::figures::{Figure, Measure, longest_gil_wait, tally, time};
use crate::story::focus::{Search, a_few_rounds, around, ring};
use crate::story::sentence::{Sentence, name, say};
use crate::story::{Facts, counted, gil_hold, gil_wait, percent, share};
use crate::time::readable;
use crate::timeline::Mark;

const FUTILE_WAKES_TO_SHOW_A_PATTERN: usize = 4;
const FUTILE_WAKES_IN_VIEW: usize = 36;

impl Topic for Contention {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        let subject = facts.subject(Some(*self));
        subject.and_then(|subject| facts.usual_baseline(subject, self.culprit())).into_iter().collect()
    }

    fn sentence(&self, facts: Facts) -> Sentence {
        let waiting = percent(share([&facts.report.threads[self.waiter]], gil_wait));
        let told =
            name(facts.name(self.waiter)).say(format!(" spends {waiting} of its time waiting for the GIL. "));
        match self.cause {
            Cause::StalledHolder { holder, usurper } => told.then(self.tell_stall(facts, holder, usurper)),
            Cause::SleepingHolder { holder } => {
                let asleep =
                    percent(share([&facts.report.threads[holder]], |thread| thread.state_ms.holding_blocked));
                told.name(facts.name(holder)).say(format!(
                    " sleeps through {asleep} of its life in a call that keeps the GIL, so asking for it does nothing."
                ))
            }
            Cause::Convoy { holder } => told.then(self.tell_convoy(facts, holder)),
            Cause::Unfair { .. } => {
                let told = told
                    .say("The GIL has no queue, so other threads can pass it back and forth while it waits.");
                match facts.gil_report(self.waiter).unfair_handoffs {
                    0 => told,
                    lost => told.say(format!(
                        " Even asking earns no claim: {}, a thread asks and another waiter gets it.",
                        counted(lost, "time")
                    )),
                }
            }
            Cause::Battle => say(format!(
                "The threads fight over the GIL. Its holder lets go at every check and wakes a waiter, then often takes it \
                 back before the waiter arrives: {} in vain, and {}.",
                counted(facts.gil_report(self.waiter).futile_wakeups, "wake-up"),
                counted(facts.gil_report(self.waiter).switches, "hand-over"),
            )),
            Cause::TakingTurns => self.tell_turns(facts),
        }
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let Some(group) = facts.subject(Some(*self)) else { return Vec::new() };
        let measure = facts.measure(group);
        let mut figures = facts.compared_pace(measure);
        let futile = || tally(facts.gil_total(|gil| gil.futile_wakeups), "futile wake-up");
        match (self.cause, measure) {
            (Cause::Unfair { .. }, _) => {
                let unfair = tally(facts.gil_total(|gil| gil.unfair_handoffs), "unfair hand-off");
                let longest = longest_gil_wait(facts.report, group).map(|ms| time(ms, "longest GIL wait"));
                let told = facts.pace(measure).len();
                figures.splice(1..told, [unfair].into_iter().chain(longest));
            }
            (Cause::Battle, Measure::TimeToFinish) => figures.push(futile()),
            (_, Measure::TimeToFinish) => figures.push(
                facts
                    .intact_object()
                    .unwrap_or_else(|| tally(facts.gil_total(|gil| gil.switches), "GIL hand-over")),
            ),
            _ => {}
        }
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let waits_with = |mark, enough: usize| {
            let mut waits = facts.spans(self.waiter, ThreadState::WaitingGil, search);
            let enough = waits.iter().map(|&wait| facts.marks_in(wait, mark)).max()?.min(enough);
            waits.retain(|&wait| facts.marks_in(wait, mark) >= enough);
            search.typical(waits)
        };
        Some(match self.cause {
            Cause::StalledHolder { holder, .. } => {
                let stall = facts.longest(holder, ThreadState::HoldingNoCore, search)?;
                let usurper = facts.usurper(stall).map_or("another thread", |usurper| facts.name(usurper));
                ring(stall, format!("{} has the GIL, {usurper} has the core", facts.name(holder)))
            }
            Cause::SleepingHolder { holder } => {
                let sleep = facts.typical(holder, ThreadState::HoldingBlocked, search)?;
                ring(
                    sleep,
                    format!("{} sleeps {} with the GIL", facts.name(holder), readable(sleep.duration())),
                )
            }
            Cause::Unfair { .. } => {
                let wait = waits_with(Mark::HandOffLost, 1)?;
                match facts.times_passed_over(wait) as f64 {
                    0.0 => facts.ring_wait(wait),
                    times => ring(
                        wait,
                        format!("passed over {} in {}", counted(times, "time"), readable(wait.duration())),
                    ),
                }
            }
            Cause::Battle => facts.ring_wait(waits_with(Mark::FutileWake, FUTILE_WAKES_TO_SHOW_A_PATTERN)?),
            _ => facts.ring_wait(facts.typical(self.waiter, ThreadState::WaitingGil, search)?),
        })
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        let old = facts.scenario.interpreter.gil_kind() == GilKind::Old;
        match self.cause {
            Cause::TakingTurns if facts.same_work().is_some() => None,
            Cause::TakingTurns => facts.sample_view(place),
            Cause::StalledHolder { .. } | Cause::Unfair { .. } => Some(around(place?, 0.4, 0.8)),
            Cause::Battle => self.end_of_battle(facts, place?).or(Some(around(place?, 0.6, 0.9))),
            Cause::Convoy { .. } if old => Some(around(place?, 0.3, 0.5)),
            Cause::Convoy { .. } | Cause::SleepingHolder { .. } => place.map(a_few_rounds),
        }
    }
}

impl Contention {
    fn tell_stall(self, facts: Facts, holder: usize, usurper: Option<usize>) -> Sentence {
        let stalled =
            percent(share([&facts.report.threads[holder]], |thread| thread.state_ms.holding_no_core));
        let told = say(if facts.outranks(self.waiter, holder) { "Lower-priority " } else { "" })
            .name(facts.name(holder));
        let told = told.say(format!(
            " holds it with no core {stalled} of the time, and cannot let go while the OS runs "
        ));
        match usurper {
            Some(usurper) => told.name(facts.name(usurper)).say(" instead."),
            None => told.say("other threads."),
        }
    }

    fn tell_convoy(self, facts: Facts, holder: usize) -> Sentence {
        let (interpreter, gil, name) =
            (&facts.scenario.interpreter, facts.gil_report(self.waiter), facts.name(holder));
        let release = facts.group_of(self.waiter).and_then(releasing_step).unwrap_or_default();
        let told = say("It lets go at every ").code(release);
        let never_lets_go = facts.actions(holder).all(|action| {
            use Action::*;
            matches!(action, Python(_) | NativeHeld(_) | Repeat { .. } | Statement { .. } | Touch { .. })
        });
        let long_call = |action: &Action| matches!(action, Action::NativeHeld(time) if time.typical() > interpreter.switch_interval.0);
        if facts.actions(holder).any(long_call) {
            told.say(", and ")
                .name(name)
                .say(" cannot give it back in the middle of a ")
                .code("native_held")
                .say(" call.")
        } else if never_lets_go && facts.timeline.marks(self.waiter, Mark::DropRequest).count() > 0 {
            let told = told.say(", and once ").name(name);
            told.say(" has it, must wait a whole switch interval before it may ask for it back.")
        } else if never_lets_go && interpreter.gil_kind() == GilKind::Old && gil.futile_wakeups > 0 {
            match facts.outranks(self.waiter, holder) {
                true => say("The OS favours it, and wakes it again and again, only to find that ")
                    .name(name)
                    .say(" let go at a check and has already taken the GIL back."),
                false => told
                    .say(". ")
                    .name(name)
                    .say(" lets go at every check, but can take it back before a waiter has woken."),
            }
        } else {
            let held = percent(share([&facts.report.threads[holder]], gil_hold));
            told.say(", and ").name(name).say(format!(" holds it {held} of the time."))
        }
    }

    fn tell_turns(self, facts: Facts) -> Sentence {
        let sharers =
            || facts.rivals(self.waiter).chain([self.waiter]).map(|thread| &facts.report.threads[thread]);
        let cores = match facts.scenario.machine.cores {
            1 => String::new(),
            cores => format!(", even with {cores} cores"),
        };
        let whose = match facts.report.gils.len() {
            1 => "These".into(),
            gils => format!("There are {gils} GILs, and under one of them"),
        };
        say(format!(
            "Only the thread that holds the GIL runs Python{cores}. {whose} {} threads take turns, and spend {} of \
             their time waiting for it.",
            sharers().count(),
            percent(share(sharers(), gil_wait)),
        ))
        .say(if facts.intact_object().is_some() { " In return, no two ever change a reference count at once." } else { "" })
    }

    /// The last futile wake-ups of a wait that has too many to show, and the hand-over that ends it.
    fn end_of_battle(self, facts: Facts, wait: &Annotation) -> Option<View> {
        let count = facts.timeline.marks(self.waiter, Mark::FutileWake).count_in(wait.range.clone());
        let view = View::of(wait.range.clone());
        let shown = FUTILE_WAKES_IN_VIEW as f64 / count as f64;
        (shown < 1.0)
            .then(|| View { from: view.time_at(1.0 - shown * 0.7), to: view.time_at(1.0 + shown * 0.3) })
    }
}
