//! The second run that a run's figures are compared with.

use super::Facts;
use super::effect::Effect;
use crate::analysis::Outcome;
use crate::controls::{busy_group, is_busy};
use crate::scenario::{Repeat, Scenario};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Baseline {
    /// The same scenario with none of this group's threads.
    Without(usize),
    /// All of this group's work, on one thread.
    OneThread(usize),
}

impl Baseline {
    pub fn scenario(self, scenario: &Scenario) -> Scenario {
        let mut changed = scenario.clone();
        match self {
            Self::Without(group) => changed.threads[group].count = 0,
            Self::OneThread(group) => {
                let group = &mut changed.threads[group];
                if let (Repeat::Times(each), false) = (group.repeat, group.split) {
                    group.repeat = Repeat::Times(each.saturating_mul(group.count.into()));
                }
                group.count = 1;
            }
        }
        changed
    }
}

impl Facts<'_> {
    /// The group whose progress the figures follow.
    pub(super) fn subject(self, effect: Effect) -> Option<usize> {
        let present =
            || (0..self.scenario.threads.len()).filter(|&group| self.scenario.threads[group].count > 0);
        let waiter = effect.waiter().and_then(|waiter| self.group_index(waiter));
        let works = |&group: &usize| !is_busy(&self.scenario.threads[group]);
        waiter.filter(works).or_else(|| present().find(works)).or(waiter).or_else(|| present().next())
    }

    pub(super) fn baseline(self, effect: Effect) -> Option<Baseline> {
        let (subject, groups) = (self.subject(effect)?, &self.scenario.threads);
        let culprit = match effect {
            Effect::Deadlock => return None,
            Effect::StalledHolder { usurper, .. } => usurper,
            Effect::Convoy { holder, .. } => Some(holder),
            _ => None,
        };
        if groups.iter().filter(|group| group.count > 0).count() == 1 {
            let comparable =
                self.report.outcome == Outcome::Finished || groups[subject].repeat == Repeat::Forever;
            return (comparable && groups[subject].count > 1).then_some(Baseline::OneThread(subject));
        }
        let removable =
            |&group: &usize| group != subject && groups[group].count > 0 && is_busy(&groups[group]);
        let culprit = culprit.and_then(|thread| self.group_index(thread)).filter(removable);
        culprit.or_else(|| busy_group(self.scenario).filter(removable)).map(Baseline::Without)
    }
}
