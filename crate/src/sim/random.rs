//! Random streams that are the same on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::scenario::{Length, limits};
use crate::time::Nanos;

/// How many standard deviations above its median a normal distribution's 99th percentile is.
const DEVIATIONS_TO_P99: f64 = 2.326_347_874;

#[derive(Clone)]
pub struct Stream(Xoshiro256PlusPlus);

/// Who draws from a stream. Each has its own, so that one's draws never shift another's.
#[derive(Clone, Copy)]
pub enum Drawer {
    Kernel,
    Client(u16),
    Thread { group: usize, copy: usize, member: u32 },
}

impl Stream {
    pub fn new(seed: u64, drawer: Drawer) -> Self {
        let (kind, index) = match drawer {
            Drawer::Kernel => (0, 0),
            Drawer::Client(index) => (1, index.into()),
            Drawer::Thread { group, copy, member } => {
                (2 + group as u64, (copy as u64) << 16 | u64::from(member))
            }
        };
        let base = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(base ^ (kind << 32 | index)))
    }

    #[inline(always)]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Between 0 and 1, and never either.
    pub fn share(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// A factor within `spread` of 1.
    pub fn around_one(&mut self, spread: f64) -> f64 {
        1.0 + spread * (2.0 * self.share() - 1.0)
    }

    #[inline]
    pub fn draw(&mut self, length: Length) -> Nanos {
        let drawn = match length {
            Length::Fixed(time) => return time.0,
            Length::Exponential(mean) => self.exponential(mean.0 as f64),
            Length::Uniform(least, most) => least.0 as f64 + self.share() * (most.0 - least.0) as f64,
            Length::Lognormal { median, p99 } => {
                median.0 as f64 * libm::pow(p99.0 as f64 / median.0 as f64, self.normal() / DEVIATIONS_TO_P99)
            }
        };
        drawn.min(limits::TIME as f64).round() as Nanos
    }

    /// Box and Muller's method. `rand_distr` would use each platform's own maths, and so differ.
    fn normal(&mut self) -> f64 {
        self.exponential(2.0).sqrt() * libm::cos(std::f64::consts::TAU * self.share())
    }

    pub fn exponential(&mut self, mean: f64) -> f64 {
        -mean * libm::log(self.share())
    }
}
