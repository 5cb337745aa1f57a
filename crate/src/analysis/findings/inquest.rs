//! Everything that findings are decided from, and the steps that most of them share.

use super::measures::{active_time, from_millis, gil_hold, gil_wait, greatest, percent, run_time, share};
use super::rivals::TopRivals;
use super::{About, Case, Cost, Finding, Kind, NOTABLE_WAIT, Place, Severity};
use crate::analysis::ThreadReport;
use crate::analysis::backlog::Pool;
use crate::analysis::sentence::{Sentence, name};
use crate::analysis::thread_times::Stretch;
use crate::analysis::waits::{Cause, Losses};
use crate::events::ThreadState;
use crate::time::{MILLISECOND, Nanos, to_millis};

pub struct Inquest<'a> {
    case: Case<'a>,
    pub losses: Vec<Losses>,
    pub pools: Vec<Pool>,
    /// What each thread was doing when the run ended, and since when.
    pub at_end: Vec<(ThreadState, Stretch)>,
    holders: TopRivals,
}

impl<'a> std::ops::Deref for Inquest<'a> {
    type Target = Case<'a>;

    fn deref(&self) -> &Case<'a> {
        &self.case
    }
}

/// A group that loses time to something.
#[derive(Clone, Copy)]
pub struct Victim {
    pub group: usize,
    /// The member that loses most.
    pub thread: usize,
    pub lost_ms: f64,
    pub active_ms: f64,
}

impl<'a> Inquest<'a> {
    pub fn new(
        case: Case<'a>,
        losses: Vec<Losses>,
        pools: Vec<Pool>,
        at_end: Vec<(ThreadState, Stretch)>,
    ) -> Self {
        let holders = TopRivals::by(case, &|thread| gil_hold(&case.report.threads[thread]));
        Self { case, losses, pools, at_end, holders }
    }

    pub fn end(&self) -> Nanos {
        from_millis(self.report.elapsed_ms)
    }

    #[inline(never)]
    pub fn thread(&self, thread: usize) -> &'a ThreadReport {
        &self.case.report.threads[thread]
    }

    #[inline(never)]
    pub fn lost(&self, thread: usize, cause: Cause) -> f64 {
        to_millis(self.losses[thread][cause].total)
    }

    pub fn sum(&self, group: usize, measure: &dyn Fn(usize) -> f64) -> f64 {
        self.members(group).map(measure).sum()
    }

    /// The group that loses the greatest share of its active time, of those that `qualify`.
    pub fn worst(&self, lost: &dyn Fn(usize) -> f64, qualify: &dyn Fn(Victim) -> bool) -> Option<Victim> {
        let victims = self.groups().filter_map(|group| {
            let (lost_ms, active_ms) =
                (self.sum(group, lost), self.sum(group, &|t| active_time(self.thread(t))));
            Some(Victim { group, thread: greatest(self.members(group), lost)?, lost_ms, active_ms })
        });
        victims.filter(|&victim| victim.lost_ms > 0.0 && qualify(victim)).reduce(|worst, next| {
            if next.lost_ms * worst.active_ms > worst.lost_ms * next.active_ms { next } else { worst }
        })
    }

    pub fn is_notable(&self, victim: Victim) -> bool {
        victim.lost_ms >= NOTABLE_WAIT * self.sum(victim.group, &|thread| self.thread(thread).lifetime_ms)
    }

    pub fn outweighs_work(&self, victim: Victim) -> bool {
        victim.lost_ms > self.sum(victim.group, &|thread| run_time(self.thread(thread)))
    }

    /// A thread that mostly sleeps loses little of its life, however late it is whenever it wakes.
    pub fn is_felt(&self, victim: Victim, cause: Cause) -> bool {
        self.is_notable(victim)
            || self.outweighs_work(victim) && self.losses[victim.thread][cause].longest >= MILLISECOND
    }

    pub fn main_holder(&self, thread: usize) -> Option<usize> {
        self.holders.of(self.case, thread)
    }

    pub fn tell_gil_wait(&self, thread: usize) -> Sentence {
        let waiting = percent(share([self.thread(thread)], gil_wait));
        name(self.name(thread)).say(format!(" spends {waiting} of its time waiting for the GIL. "))
    }

    pub fn finding(&self, kind: Kind, sentence: Sentence, thread: usize, place: Stretch) -> Finding {
        Finding {
            kind,
            severity: Severity::Cost,
            text: sentence.text().trim_end().into(),
            evidence: Vec::new(),
            cost: Cost::default(),
            place: self.report.threads.get(thread).map(|thread| Place {
                thread: thread.name.clone(),
                start_ms: to_millis(place.start),
                length_ms: to_millis(place.length),
            }),
            sentence,
            about: About { thread, ..About::default() },
        }
    }

    /// A finding with no one place to see it.
    pub fn general(&self, kind: Kind, sentence: Sentence, thread: usize) -> Finding {
        self.finding(kind, sentence, thread, self.since(0))
    }

    /// A finding whose cost, evidence and place are the victim's waits with this cause.
    pub fn charge(&self, kind: Kind, sentence: Sentence, victim: Victim, cause: Cause) -> Finding {
        let loss = self.losses[victim.thread][cause];
        self.finding(kind, sentence, victim.thread, loss.example)
            .costing(victim.lost_ms, victim.active_ms)
            .with("waits", self.sum(victim.group, &|thread| self.losses[thread][cause].count as f64))
            .with(
                "longest_wait_ms",
                to_millis(
                    self.members(victim.group).map(|t| self.losses[t][cause].longest).max().unwrap_or(0),
                ),
            )
    }

    pub fn since(&self, start: Nanos) -> Stretch {
        Stretch { start, length: self.end().saturating_sub(start) }
    }

    pub fn first_lost_update(&self) -> Option<(usize, Stretch)> {
        let losses =
            self.python_threads().filter_map(|thread| Some((self.losses[thread].first_lost_update?, thread)));
        losses.min().map(|(at, thread)| (thread, instant(at)))
    }

    pub fn longest_wait(&self, thread: usize) -> Stretch {
        self.thread(thread).longest_wait.map_or(self.since(0), |wait| Stretch {
            start: from_millis(wait.start_ms),
            length: from_millis(wait.length_ms),
        })
    }
}

pub fn instant(start: Nanos) -> Stretch {
    Stretch { start, length: 0 }
}
