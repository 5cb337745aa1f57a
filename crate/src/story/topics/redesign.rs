//! A GIL that CPython never shipped, beside CPython's own: who gains, and who pays.

use super::Topic;
use crate::analysis::Report;
use crate::analysis::findings::Case;
use crate::analysis::sentence::{Sentence, name, say};
use crate::chart::{Annotation, View};
use crate::controls::is_busy;
use crate::events::ThreadState;
use crate::order;
use crate::scenario::UnshippedGil;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure, longest_gil_wait, speed_change, time};
use crate::story::focus::{Search, a_few_rounds, ring};
use crate::story::{Facts, from_millis, greatest, millis};
use crate::time::{readable, three_digits};

/// Smaller changes are within what another seed would make.
const NOTABLE_CHANGE: f64 = 1.1;
/// A longest wait varies more than a rate does.
const NOTABLE_WAIT_CHANGE: f64 = 1.3;

pub struct Redesign {
    design: UnshippedGil,
    subject: usize,
}

/// A group's speed over its speed on CPython's own GIL. It is zero or endless if either completes nothing.
#[derive(Clone, Copy)]
struct Change {
    group: usize,
    ratio: f64,
}

pub fn find(facts: Facts, subject: Option<usize>) -> Option<Redesign> {
    Some(Redesign { design: facts.scenario.interpreter.gil?, subject: subject? })
}

fn speed(facts: Facts, group: usize, report: &Report) -> f64 {
    match facts.scenario.threads[group].period {
        // Its passes come at a fixed rate, so only their length can change.
        Some(_) => report.groups[group].loop_ms.map_or(0.0, |pass| 1.0 / pass.mean),
        None => facts.merit(facts.progress_of(group), report),
    }
}

/// The groups that gain most and lose most, if any does notably.
fn winner_and_loser(facts: Facts) -> [Option<Change>; 2] {
    let Some(own) = facts.baseline(Baseline::OwnGil) else { return [None; 2] };
    let ratio = |group| speed(facts, group, facts.report) / speed(facts, group, own);
    [true, false].map(|gains| {
        let size = |group| if gains { ratio(group) } else { ratio(group).recip() };
        let changed = || facts.groups().filter(|&group| size(group) >= NOTABLE_CHANGE);
        // A thread that does more than compute is the one whose delays someone feels.
        let felt = changed().filter(|&group| !is_busy(&facts.scenario.threads[group]));
        let group = greatest(felt, size).or_else(|| greatest(changed(), size))?;
        Some(Change { group, ratio: ratio(group) })
    })
}

impl Change {
    fn words(self) -> Option<String> {
        speed_change(self.ratio).filter(|_| self.ratio.is_normal())
    }

    fn tell(self, facts: Facts) -> Sentence {
        name(&facts.scenario.threads[self.group].name).say(match self.words() {
            Some(change) => format!(" is {change}"),
            None if self.ratio > 1.0 => " is no longer starved".into(),
            None => " completes nothing".into(),
        })
    }

    fn figure(self, facts: Facts) -> Option<Figure> {
        Some(figure(self.words()?, format!("for {}", facts.scenario.threads[self.group].name)))
    }
}

impl Redesign {
    fn followed(&self, facts: Facts) -> usize {
        winner_and_loser(facts)[0].map_or(self.subject, |winner| winner.group)
    }

    /// The followed group's longest wait, here and on CPython's own GIL.
    fn longest_waits(&self, facts: Facts) -> Option<(f64, f64)> {
        let (group, own) = (self.followed(facts), facts.baseline(Baseline::OwnGil)?);
        Some((longest_gil_wait(facts.report, group).unwrap_or(0.0), longest_gil_wait(own, group)?))
    }
}

impl Topic for Redesign {
    fn baselines(&self, _: Facts) -> Vec<Baseline> {
        vec![Baseline::OwnGil]
    }

    fn sequel(&self, facts: Facts) -> Option<Sentence> {
        facts.baseline(Baseline::OwnGil)?;
        let [winner, loser] = winner_and_loser(facts);
        let shorter = self.longest_waits(facts).filter(|&(here, own)| here * NOTABLE_WAIT_CHANGE < own);
        let gain = winner.map(|winner| winner.tell(facts)).or(shorter.map(|(here, own)| {
            let told = say("the longest wait of ").name(&facts.scenario.threads[self.subject].name);
            told.say(format!(" falls from {} to {}", millis(own), millis(here)))
        }));
        let told = say(" Compared with CPython's own, ");
        Some(match (gain, loser.map(|loser| loser.tell(facts))) {
            (Some(gain), Some(cost)) => told.then(gain).say(". The price: ").then(cost).say("."),
            (Some(gain), None) => told.then(gain).say(", and no thread is much slower."),
            (None, Some(cost)) => told.say("no thread gains much here, and ").then(cost).say("."),
            (None, None) => told.say("no thread is much faster or slower here."),
        })
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let group = self.followed(facts);
        let mut figures = match facts.report.groups[group].deadline_misses {
            Some(misses) => vec![figure(three_digits(misses as f64), "deadlines missed")],
            None => facts.pace(facts.measure(group)).into_iter().take(1).collect(),
        };
        figures.extend(winner_and_loser(facts).into_iter().filter_map(|change| change?.figure(facts)));
        let waits = self
            .longest_waits(facts)
            .filter(|&(here, own)| here.max(own) > NOTABLE_WAIT_CHANGE * here.min(own));
        figures.extend(waits.map(|(here, own)| time(here, format!("longest wait, against {}", millis(own)))));
        if let (Some(own), true) = (facts.baseline(Baseline::OwnGil), figures.len() < 4) {
            let [here, own] =
                [*facts, Case { report: own, ..*facts }].map(|run| run.gil_total(|gil| gil.unfair_handoffs));
            let label = format!("unfair hand-offs, against {}", three_digits(own));
            figures.extend((here != own).then(|| figure(three_digits(here), label)));
        }
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let thread = facts.members(self.followed(facts)).next()?;
        if self.design == UnshippedGil::KeepOnInstantIo {
            let turn = facts.typical(thread, ThreadState::Holding, search)?;
            return Some(ring(turn, format!("keeps the GIL for {}", readable(turn.duration()))));
        }
        // A cure makes most waits short, and may leave a few long ones that would outweigh them.
        let mut waits = facts.spans(thread, ThreadState::WaitingGil, search);
        order::least_first(&mut waits, |wait| wait.duration());
        waits.truncate(waits.len() * 9 / 10 + 1);
        search.typical(waits).map(|wait| facts.ring_wait(wait))
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        let Some(rounds) = place.map(a_few_rounds) else { return facts.sample_view(None) };
        // A wait that is brief beside the thread's passes needs a few of those around it.
        let pass = facts.report.groups[self.followed(facts)].loop_ms.map_or(0, |pass| from_millis(pass.p50));
        Some(rounds.zoomed((rounds.length() / (3 * pass) as f64).min(1.0), 0.4))
    }
}
