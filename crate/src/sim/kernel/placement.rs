//! Which core a thread gets: when it starts, when it wakes, and when the load is uneven.

use super::Kernel;
use super::wake::Waker;
use crate::events::ThreadId;

/// Busy cores compare their loads only on every so many ticks.
const TICKS_BETWEEN_BALANCES: u64 = 8;
/// A balancing pass gives up after looking at this many threads on one core.
const MOST_CANDIDATES: usize = 32;

impl Kernel {
    pub(super) fn least_loaded_core(&self) -> usize {
        (0..self.cores.len()).min_by(|&a, &b| self.fair.load(a).total_cmp(&self.fair.load(b))).unwrap_or(0)
    }

    fn is_idle(&self, core: usize) -> bool {
        self.cores[core].runnable == 0
    }

    /// An idle core if there is one, its own first. Otherwise its own or the waker's, whichever is lighter.
    #[inline]
    pub(super) fn place(&self, waker: Waker, thread: ThreadId) -> usize {
        let own = self.threads[thread as usize].core;
        if self.is_idle(own) {
            return own;
        }
        let cores = self.cores.len();
        if waker.core < cores && self.is_idle(waker.core) {
            return waker.core;
        }
        if let Some(idle) = (own + 1..cores).chain(0..own).find(|&core| self.is_idle(core)) {
            return idle;
        }
        let Some(here) = self.cores.get(waker.core) else { return own };
        if waker.handing_over && here.runnable == 1 {
            return waker.core;
        }
        let leaving =
            here.running.filter(|_| waker.handing_over).map_or(0.0, |waker| self.fair.weight_of(waker));
        if self.fair.load(waker.core) - leaving < self.fair.load(own) { waker.core } else { own }
    }

    /// A core that has run out of work takes a waiting thread from another, unless its cache is still warm.
    #[inline]
    pub(super) fn balance_on_idle(&mut self, core: usize) {
        if self.surplus == 0 {
            return;
        }
        let crowded = (0..self.cores.len()).filter(|&other| self.cores[other].runnable > 1);
        let Some(busiest) = crowded.max_by_key(|&other| self.cores[other].runnable) else { return };
        let is_cold = |&thread: &ThreadId| {
            self.threads[thread as usize].left_core_at + self.costs.cache_hot <= self.now
        };
        let found = self.fair.spare(busiest).take(MOST_CANDIDATES).find(is_cold);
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
        let due = (self.now / self.costs.scheduler_tick).is_multiple_of(TICKS_BETWEEN_BALANCES);
        if !due && self.busy_cores == self.cores.len() {
            return;
        }
        let lightest = self.least_loaded_core();
        let gap = self.fair.load(core) - self.fair.load(lightest);
        let evens_out = |&thread: &ThreadId| self.fair.weight_of(thread) <= gap;
        let found = self.fair.spare(core).take(MOST_CANDIDATES).find(evens_out);
        if let Some(thread) = found {
            self.withdraw(core, thread);
            self.admit(lightest, thread, core);
        }
    }

    fn withdraw(&mut self, core: usize, thread: ThreadId) {
        self.fair.account(core, self.now);
        self.fair.withdraw(core, thread);
        self.count_out(core);
    }
}
