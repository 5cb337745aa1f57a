//! Which core a thread gets: when it starts, when it wakes, and when the load is uneven.

use super::ranked::FAIR;
use super::wake::Waker;
use super::{CoreSet, Kernel};
use crate::events::ThreadId;

/// Busy cores compare their loads only on every so many ticks.
const TICKS_BETWEEN_BALANCES: u64 = 4;
/// A balancing pass gives up after looking at this many threads on one core.
const MOST_CANDIDATES: usize = 8;

/// A core with a ranked thread has no time to share, so it counts as heavier than any other.
const RANKED_LOAD: f64 = 1e9;

impl Kernel {
    pub(super) fn least_loaded_core(&self, thread: ThreadId) -> usize {
        self.lightest_outside(&self.threads[thread as usize].spec.barred)
    }

    fn lightest_outside(&self, barred: &CoreSet) -> usize {
        let (mut lightest, mut least) = (0, f64::INFINITY);
        for core in (0..self.cores.len()).filter(|&core| !barred.contains(core)) {
            let load = self.load(core);
            if load < least {
                (lightest, least) = (core, load);
            }
            if least == 0.0 {
                break;
            }
        }
        lightest
    }

    #[inline(always)]
    pub(super) fn may_use(&self, thread: ThreadId, core: usize) -> bool {
        core < self.cores.len() && !self.threads[thread as usize].spec.barred.contains(core)
    }

    #[inline(always)]
    fn load(&self, core: usize) -> f64 {
        let ranked = self.rank_in_use(core) != FAIR;
        self.fair.load(core) + if ranked { RANKED_LOAD } else { 0.0 }
    }

    /// An idle core if there is one, its own first. Otherwise its own or the waker's, whichever is lighter.
    pub(super) fn place(&self, waker: Waker, thread: ThreadId) -> usize {
        let own = self.threads[thread as usize].core;
        if self.cores[own].is_idle() {
            return own;
        }
        let may_follow = self.may_use(thread, waker.core);
        if may_follow && self.cores[waker.core].is_idle() {
            return waker.core;
        }
        let first_idle = |from| {
            self.unwanted
                .starting_at(from)
                .find(|&core| self.cores[core].is_idle() && self.may_use(thread, core))
        };
        if let Some(idle) = first_idle(own).or_else(|| first_idle(0)) {
            return idle;
        }
        if !may_follow {
            return own;
        }
        let here = &self.cores[waker.core];
        if waker.handing_over && here.runnable == 1 {
            return waker.core;
        }
        let leaving =
            here.running.filter(|_| waker.handing_over).map_or(0.0, |waker| self.fair.weight_of(waker));
        if self.load(waker.core) - leaving < self.load(own) { waker.core } else { own }
    }

    /// A core that has run out of work takes a waiting thread from another, unless its cache is still warm.
    pub(super) fn balance_on_idle(&mut self, core: usize) {
        let crowded = self.crowded.starting_at(0);
        let Some(busiest) = crowded.max_by_key(|&other| self.cores[other].runnable) else { return };
        let is_cold = |&thread: &ThreadId| {
            self.threads[thread as usize].left_core_at + self.costs.cache_hot <= self.now
        };
        let found = self
            .fair
            .spare(busiest)
            .take(MOST_CANDIDATES)
            .filter(is_cold)
            .find(|&thread| self.may_use(thread, core));
        if let Some(thread) = found {
            self.withdraw(busiest, thread);
            self.enqueue(core, thread);
        }
    }

    /// A crowded core sends a waiting thread to an idle core, or now and then to a lighter one.
    pub(super) fn balance_on_tick(&mut self, core: usize) {
        if self.cores[core].runnable < 2 {
            return;
        }
        // Cores balance on different ticks, or one would send straight back the thread that it was just sent.
        let due = (self.now / self.costs.scheduler_tick + core as u64).is_multiple_of(TICKS_BETWEEN_BALANCES);
        if !due && self.neighbours.busy_cores() == self.cores.len() {
            return;
        }
        let of_all = self.lightest_outside(&CoreSet::default());
        let evens_out = |thread: ThreadId| {
            let lightest = if self.may_use(thread, of_all) { of_all } else { self.least_loaded_core(thread) };
            (self.fair.weight_of(thread) <= self.load(core) - self.load(lightest))
                .then_some((thread, lightest))
        };
        let found = self.fair.spare(core).take(MOST_CANDIDATES).find_map(evens_out);
        if let Some((thread, lightest)) = found {
            self.withdraw(core, thread);
            self.admit(lightest, thread, core);
        }
    }

    pub(super) fn withdraw(&mut self, core: usize, thread: ThreadId) {
        self.fair.account(core, self.now);
        self.fair.withdraw(core, thread);
        self.count_out(core);
    }
}
