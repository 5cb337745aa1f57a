//! Cores share caches and power, so work is slower while another core is busy.

use crate::time::Nanos;

pub struct Neighbours {
    slowdown: f64,
    /// The part of the time that a slowed core loses.
    share_lost: f64,
    busy_cores: usize,
    /// When sharing stopped, less when it started, over all the times that it did.
    balance: Nanos,
}

impl Neighbours {
    pub fn new(slowdown: f64) -> Self {
        Self { slowdown, share_lost: slowdown / (1.0 + slowdown), busy_cores: 0, balance: 0 }
    }

    pub fn busy_cores(&self) -> usize {
        self.busy_cores
    }

    #[inline(always)]
    pub fn core_starts(&mut self, now: Nanos) {
        self.busy_cores += 1;
        if self.busy_cores == 2 {
            self.balance = self.balance.wrapping_sub(now);
        }
    }

    #[inline(always)]
    pub fn core_stops(&mut self, now: Nanos) {
        if self.busy_cores == 2 {
            self.balance = self.balance.wrapping_add(now);
        }
        self.busy_cores -= 1;
    }

    /// The time for which two or more cores have been busy.
    #[inline(always)]
    pub fn shared_time(&self, now: Nanos) -> Nanos {
        self.balance.wrapping_add(if self.busy_cores > 1 { now } else { 0 })
    }

    /// How long `work` takes while the other cores stay as they are.
    #[inline(always)]
    pub fn stretched(&self, work: Nanos) -> Nanos {
        if work > 0 && self.busy_cores > 1 { work + scale(work, self.slowdown) } else { work }
    }

    #[inline(always)]
    pub fn work_lost_in(&self, shared_time: Nanos) -> Nanos {
        scale(shared_time, self.share_lost)
    }
}

#[inline(always)]
fn scale(time: Nanos, factor: f64) -> Nanos {
    // Signed conversions are single instructions.
    (time as i64 as f64 * factor) as i64 as Nanos
}
