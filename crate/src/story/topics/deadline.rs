//! A periodic thread: whether it keeps its deadlines, and what holds it up.

use super::Topic;
use crate::analysis::Report;
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::story::baseline::Baseline;
use crate::story::figures::{Figure, figure, longest_gil_wait, time};
use crate::story::focus::{Search, around};
use crate::story::sentence::{Sentence, name};
use crate::story::{Facts, NOTABLE_WAIT, counted, gil_hold, greatest, millis, percent, share};
use crate::time::{Nanos, readable, three_digits};

pub struct Deadline {
    group: usize,
    /// The thread of the group that waits most.
    thread: usize,
    period: Nanos,
    allowed: Nanos,
}

fn misses(report: &Report, group: usize) -> f64 {
    report.groups[group].deadline_misses.unwrap_or(0) as f64
}

pub fn find(facts: Facts, subject: Option<usize>) -> Option<Deadline> {
    let missed = |group| misses(facts.report, group);
    let group = greatest(facts.groups().filter(|&group| missed(group) > 0.0), missed).or(subject)?;
    let (settings, waited) = (&facts.scenario.threads[group], |thread| facts.main_wait(thread).1);
    let period = settings.period?;
    let thread = greatest(facts.members(group), waited)?;
    Some(Deadline { group, thread, period: period.0, allowed: settings.deadline.unwrap_or(period).0 })
}

impl Deadline {
    fn tell_cause(&self, facts: Facts, told: Sentence) -> Sentence {
        let (state, waited) = facts.main_wait(self.thread);
        let waits = |what| format!("waits for {what} {} of the time", percent(waited));
        let holder =
            greatest(facts.rivals(self.thread), |rival| share([&facts.report.threads[rival]], gil_hold));
        match (state, holder) {
            _ if waited < NOTABLE_WAIT => told.say("It seldom has to wait."),
            (ThreadState::WaitingGil, Some(holder)) if facts.outranks(self.thread, holder) => {
                let told = told.say("The OS ranks it above ").name(facts.name(holder));
                told.say(format!(", but the GIL ignores priority: it {}.", waits("the GIL")))
            }
            (ThreadState::WaitingGil, _) => told.say(format!("It {}.", waits("the GIL"))),
            (ThreadState::BlockedLock, _) => told.say(format!("It {}.", waits("a lock"))),
            (ThreadState::BlockedPeer, _) => told.say(format!("It {}.", waits("another thread"))),
            _ => told.say(format!("It {}.", waits("a core"))),
        }
    }
}

impl Topic for Deadline {
    fn baselines(&self, facts: Facts) -> Vec<Baseline> {
        facts.without_busy(self.group, None).into_iter().collect()
    }

    fn sentence(&self, facts: Facts) -> Sentence {
        let (allowed, period) = (readable(self.allowed), readable(self.period));
        let told = name(&facts.scenario.threads[self.group].name);
        let told = told.say(format!(" has {allowed} to do its work, every {period}, and "));
        let told = match misses(facts.report, self.group) {
            0.0 => told.say("is never late. "),
            missed => told.say(format!(
                "misses {} in {}. ",
                counted(missed, "deadline"),
                millis(facts.report.elapsed_ms)
            )),
        };
        self.tell_cause(facts, told)
    }

    fn figures(&self, facts: Facts) -> Vec<Figure> {
        let missed = |report| three_digits(misses(report, self.group));
        let mut figures = vec![figure(missed(facts.report), "deadlines missed")];
        figures.extend(facts.report.groups[self.group].loop_ms.map(|pass| time(pass.max, "slowest pass")));
        figures.extend(longest_gil_wait(facts.report, self.group).map(|ms| time(ms, "longest GIL wait")));
        figures.extend(facts.baselines.iter().map(|(baseline, report)| {
            figure(missed(report), format!("missed {}", baseline.words(facts.scenario)))
        }));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let wait = facts.typical(self.thread, facts.main_wait(self.thread).0, search)?;
        let mut annotation = facts.ring_wait(wait);
        if wait.duration() > self.allowed {
            let [waited, allowed] = [wait.duration(), self.allowed].map(readable);
            annotation.text = format!("waits {waited}, with a deadline of {allowed}");
        }
        Some(annotation)
    }

    fn view(&self, facts: Facts, place: Option<&Annotation>) -> Option<View> {
        let Some(place) = place else { return facts.sample_view(None) };
        let periods = (self.period as f64 / around(place, 0.0, 0.0).length()).max(1.0);
        Some(around(place, 1.2 * periods, 1.6 * periods))
    }
}
