//! The seeded noise in a machine's latencies.

use crate::scenario::Costs;
use crate::sim::random::Stream;
use crate::time::Nanos;

const QUANTILES: usize = 256;
/// Factors are fixed-point numbers with this many bits after the point.
const POINT: u32 = 12;

/// Quantiles of a log-logistic distribution with median 1.
type Factors = [u32; QUANTILES];

pub struct Jitter {
    stream: Stream,
    latencies: Factors,
    calls: Factors,
    stall_below: u32,
    exact: bool,
}

impl Jitter {
    pub fn new(costs: &Costs, stream: Stream) -> Self {
        let stall_below = (costs.stall_share * f64::from(u32::MAX)) as u32;
        let (latencies, calls) = (factors(costs.jitter), factors(costs.call_jitter));
        Self { stream, latencies, calls, stall_below, exact: costs.jitter == 0.0 }
    }

    /// For work in the kernel that takes microseconds.
    #[inline(always)]
    pub fn vary(&mut self, median: Nanos) -> Nanos {
        scale(median, &self.latencies, self.stream.bits())
    }

    /// For a call so short that a few cache misses change its length.
    #[inline(always)]
    pub fn call(&mut self, median: Nanos) -> Nanos {
        scale(median, &self.calls, self.stream.bits())
    }

    /// As `vary`, for a delay that passes through the host and so is now and then much longer.
    #[inline(always)]
    pub fn latency(&mut self, median: Nanos) -> Nanos {
        let bits = self.stream.bits();
        if ((bits >> 32) as u32) < self.stall_below {
            // From twice to ten times the median, with the short stalls the most common.
            return median * 10 * QUANTILES as u64 / (QUANTILES + 4 * (bits as usize % QUANTILES)) as u64;
        }
        scale(median, &self.latencies, bits)
    }

    /// Where in its period a recurring interrupt happens to be when the run starts.
    pub fn phase(&mut self, period: Nanos) -> Nanos {
        if self.exact { 0 } else { self.stream.bits() % period }
    }
}

/// `spread` is how far the 90th percentile lies above the median.
fn factors(spread: f64) -> Factors {
    // The odds at the 90th percentile are 9 to 1.
    let shape = libm::log(1.0 + spread) / libm::log(9.0);
    std::array::from_fn(|index| {
        let share = (index as f64 + 0.5) / QUANTILES as f64;
        (libm::pow(share / (1.0 - share), shape) * f64::from(1 << POINT)) as u32
    })
}

#[inline]
fn scale(median: Nanos, factors: &Factors, bits: u64) -> Nanos {
    (median * u64::from(factors[bits as usize % QUANTILES])) >> POINT
}
