//! Random streams that are the same on every platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct Stream(Xoshiro256PlusPlus);

/// Who draws from a stream. Each has its own, so that one's draws never shift another's.
#[derive(Clone, Copy)]
pub enum Drawer {
    Kernel,
    Client(usize),
}

impl Stream {
    pub fn new(seed: u64, drawer: Drawer) -> Self {
        let (kind, index) = match drawer {
            Drawer::Kernel => (0, 0),
            Drawer::Client(index) => (1, index as u64),
        };
        let base = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(base ^ (kind << 32 | index)))
    }

    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Between 0 and 1, and never either.
    pub fn share(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    pub fn exponential(&mut self, mean: f64) -> f64 {
        -mean * libm::log(self.share())
    }
}
