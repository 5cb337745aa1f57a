//! The seeded noise in a machine's latencies.

use crate::scenario::Costs;
use crate::sim::random::Stream;
use crate::time::Nanos;

const QUANTILES: usize = 256;
/// Factors are fixed-point numbers with this many bits after the point.
const POINT: u32 = 12;

pub struct Jitter {
    stream: Stream,
    /// Quantiles of a log-logistic distribution with median 1.
    factors: [u32; QUANTILES],
    stall_below: u32,
    exact: bool,
}

impl Jitter {
    pub fn new(costs: &Costs, stream: Stream) -> Self {
        // The odds at the 90th percentile are 9 to 1.
        let shape = libm::log(1.0 + costs.jitter) / libm::log(9.0);
        let factors = std::array::from_fn(|index| {
            let share = (index as f64 + 0.5) / QUANTILES as f64;
            (libm::pow(share / (1.0 - share), shape) * f64::from(1 << POINT)) as u32
        });
        let stall_below = (costs.stall_share * f64::from(u32::MAX)) as u32;
        Self { stream, factors, stall_below, exact: costs.jitter == 0.0 }
    }

    #[inline]
    pub fn vary(&mut self, median: Nanos) -> Nanos {
        let bits = self.stream.bits();
        (median * u64::from(self.factors[bits as usize % QUANTILES])) >> POINT
    }

    /// As `vary`, for a delay that passes through the host and so is now and then much longer.
    #[inline]
    pub fn latency(&mut self, median: Nanos) -> Nanos {
        let bits = self.stream.bits();
        let quantile = bits as usize % QUANTILES;
        if ((bits >> 32) as u32) < self.stall_below {
            // From twice to ten times the median, with the short stalls the most common.
            return median * 10 * QUANTILES as u64 / (QUANTILES + 4 * quantile) as u64;
        }
        (median * u64::from(self.factors[quantile])) >> POINT
    }

    /// Where in its period a recurring interrupt happens to be when the run starts.
    pub fn phase(&mut self, period: Nanos) -> Nanos {
        if self.exact { 0 } else { self.stream.bits() % period }
    }
}
