//! Everything that is known about a run that is over, and the questions that several topics ask of it.

use std::ops::Range;

use super::baseline::Baseline;
use super::figures::{Figure, figure};
use super::from_millis;
use crate::analysis::findings::{Case, Finding};
use crate::analysis::{Fate, Outcome, Report};
use crate::controls::{busy_group, is_busy};
use crate::scenario::Repeat;
use crate::time::Nanos;
use crate::timeline::Timeline;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub case: Case<'a>,
    pub timeline: &'a Timeline,
    /// Those that have been run so far.
    pub baselines: &'a [(Baseline, Report)],
}

impl<'a> std::ops::Deref for Facts<'a> {
    type Target = Case<'a>;

    fn deref(&self) -> &Case<'a> {
        &self.case
    }
}

impl<'a> Facts<'a> {
    pub fn top(self) -> &'a Finding {
        &self.case.report.findings[0]
    }

    /// The finding's place, if the timeline had room for it.
    pub fn place_of(self, finding: &Finding) -> Option<Range<Nanos>> {
        let place = finding.place.as_ref()?;
        let start = from_millis(place.start_ms);
        (start <= self.timeline.end())
            .then(|| start..self.timeline.end().min(start + from_millis(place.length_ms)))
    }

    /// The group whose progress the figures follow: one whose delays someone feels, if there is any.
    pub fn subject(self) -> Option<usize> {
        let costly =
            self.report.findings.iter().find(|finding| finding.cost.lost_ms > 0.0 && finding.place.is_some());
        let victim = costly.and_then(|finding| self.group_index(finding.about.thread));
        let works = |&group: &usize| !is_busy(&self.scenario.threads[group]);
        victim.filter(works).or_else(|| self.groups().find(works)).or(victim).or_else(|| self.groups().next())
    }

    pub fn intact_object(self) -> Option<Figure> {
        let object = self.report.objects.first().filter(|object| object.fate == Fate::Intact)?;
        Some(figure("Intact", format!("{}'s reference count", object.name)))
    }

    pub fn baseline(self, wanted: Baseline) -> Option<&'a Report> {
        self.baselines.iter().find(|(baseline, _)| *baseline == wanted).map(|(_, report)| report)
    }

    /// A baseline that finished the very work that this run did.
    pub fn same_work(self) -> Option<(Baseline, &'a Report)> {
        let (baseline, other) = self.baselines.iter().find(|(baseline, _)| baseline.does_same_work())?;
        [self.report, other].iter().all(|run| run.outcome == Outcome::Finished).then_some((*baseline, other))
    }

    pub fn own_gil(self) -> Option<Baseline> {
        self.scenario.interpreter.gil.map(|_| Baseline::OwnGil)
    }

    /// One thread, if there is only one group. Otherwise the run without the busy threads in the way.
    pub fn usual_baseline(self, subject: usize, culprit: Option<usize>) -> Option<Baseline> {
        if self.groups().count() > 1 {
            return self.without_busy(subject, culprit);
        }
        let group = &self.scenario.threads[subject];
        let comparable = self.report.outcome == Outcome::Finished || group.repeat == Repeat::Forever;
        let one_process = self.scenario.process(&group.process).copies() == 1;
        (comparable && one_process && group.count > 1).then_some(Baseline::OneThread(subject))
    }

    pub fn without_busy(self, subject: usize, culprit: Option<usize>) -> Option<Baseline> {
        let groups = &self.scenario.threads;
        let removable =
            |&group: &usize| group != subject && groups[group].count > 0 && is_busy(&groups[group]);
        let culprit = culprit.and_then(|thread| self.group_index(thread)).filter(removable);
        culprit.or_else(|| busy_group(self.scenario).filter(removable)).map(Baseline::Without)
    }
}
