//! A thread that waits long for the GIL.

use super::Topic;
use crate::analysis::findings::{About, Finding, Kind};
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::scenario::GilKind;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, Measure, longest_gil_wait, tally, time};
use crate::story::focus::{Search, a_few_rounds, around, ring};
use crate::story::{Facts, counted};
use crate::time::readable;
use crate::timeline::{LaneId, Mark, Span, Tenant};

const FUTILE_WAKES_TO_SHOW_A_PATTERN: usize = 4;
const FUTILE_WAKES_IN_VIEW: usize = 36;

#[derive(Clone, Copy)]
pub struct Contention {
    waiter: usize,
    /// The thread that is in the way.
    culprit: Option<usize>,
    cause: Cause,
}

/// What there is to point at.
#[derive(Clone, Copy)]
enum Cause {
    StalledHolder { holder: usize },
    LongCall { holder: usize },
    Convoy,
    Unfair,
    Battle,
    TakingTurns,
}

pub fn of(finding: &Finding) -> Option<Contention> {
    let About { thread, holder, usurper, unfair, holder_stalled, .. } = finding.about;
    let cause = match finding.kind {
        Kind::PriorityInversion if holder_stalled => Cause::StalledHolder { holder: holder? },
        Kind::LongHold => Cause::LongCall { holder: holder? },
        Kind::Convoy if unfair => Cause::Unfair,
        Kind::Convoy | Kind::PriorityInversion | Kind::Starvation if holder.is_some() => Cause::Convoy,
        Kind::Battle => Cause::Battle,
        Kind::Serialized => Cause::TakingTurns,
        _ => return None,
    };
    Some(Contention { waiter: thread, culprit: if holder_stalled { usurper } else { holder }, cause })
}

/// How often the GIL went from one other thread to another during a wait for it.
fn times_passed_over(facts: Facts, wait: Span) -> usize {
    let Some(gil) = facts.gil_of(wait.subject.into()) else { return 0 };
    let turns = facts.sample(LaneId::Gil(gil), wait.start..wait.end);
    let mut holders: Vec<_> =
        turns.filter(|turn| turn.class != Tenant::Nobody.class()).map(|turn| turn.subject).collect();
    holders.dedup();
    holders.len().saturating_sub(1)
}

impl Topic for Contention {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.subject().and_then(|subject| facts.usual_baseline(subject, self.culprit)).into_iter().collect()
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let Some(group) = facts.subject() else { return Vec::new() };
        let measure = facts.measure(group);
        let mut figures = facts.compared_pace(measure);
        let futile = || tally(facts.gil_total(|gil| gil.futile_wakeups), "futile wake-up");
        match (self.cause, measure) {
            (Cause::Unfair, _) => {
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
            Cause::StalledHolder { holder } => {
                let stall = facts.longest(holder, ThreadState::HoldingNoCore, search)?;
                let usurper = self.culprit.map_or("another thread", |usurper| facts.name(usurper));
                ring(stall, format!("{} has the GIL, {usurper} has the core", facts.name(holder)))
            }
            Cause::LongCall { holder } => {
                let Some(sleep) = facts.typical(holder, ThreadState::HoldingBlocked, search) else {
                    let wait = facts.longest(self.waiter, ThreadState::WaitingGil, search)?;
                    return Some(ring(
                        wait,
                        format!(
                            "waits {} for {}'s call to end",
                            readable(wait.duration()),
                            facts.name(holder)
                        ),
                    ));
                };
                ring(
                    sleep,
                    format!("{} sleeps {} with the GIL", facts.name(holder), readable(sleep.duration())),
                )
            }
            Cause::Unfair => {
                let wait = waits_with(Mark::HandOffLost, 1)?;
                match times_passed_over(facts, wait) as f64 {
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
            Cause::StalledHolder { .. } | Cause::Unfair => Some(around(place?, 0.4, 0.8)),
            Cause::Battle => self.end_of_battle(facts, place?).or(Some(around(place?, 0.6, 0.9))),
            Cause::Convoy if old => Some(around(place?, 0.3, 0.5)),
            Cause::Convoy | Cause::LongCall { .. } => place.map(a_few_rounds),
        }
    }
}

impl Contention {
    /// The last futile wake-ups of a wait that has too many to show, and the hand-over that ends it.
    fn end_of_battle(self, facts: Facts, wait: &Annotation) -> Option<View> {
        let count = facts.timeline.marks(self.waiter, Mark::FutileWake).count_in(wait.range.clone());
        let view = View::of(wait.range.clone());
        let shown = FUTILE_WAKES_IN_VIEW as f64 / count as f64;
        (shown < 1.0)
            .then(|| View { from: view.time_at(1.0 - shown * 0.7), to: view.time_at(1.0 + shown * 0.3) })
    }
}
