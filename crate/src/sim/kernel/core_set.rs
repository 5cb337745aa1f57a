//! A set of cores, so that finding an idle or a crowded one does not mean looking at each.

use crate::scenario::limits;

const WORDS: usize = limits::CORES as usize / 64;

#[derive(Clone, Copy, Default)]
pub struct CoreSet([u64; WORDS]);

impl CoreSet {
    pub fn of(cores: impl Iterator<Item = usize>) -> Self {
        let mut set = Self::default();
        cores.for_each(|core| set.insert(core));
        set
    }

    #[inline]
    pub fn insert(&mut self, core: usize) {
        self.0[core / 64 % WORDS] |= 1 << (core % 64);
    }

    #[inline]
    pub fn remove(&mut self, core: usize) {
        self.0[core / 64 % WORDS] &= !(1 << (core % 64));
    }

    #[inline]
    pub fn contains(&self, core: usize) -> bool {
        self.0.get(core / 64).is_some_and(|word| word >> (core % 64) & 1 == 1)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.0, [0, 0, 0, 0])
    }

    pub fn is_within(&self, other: &Self) -> bool {
        (0..WORDS).all(|word| self.0[word] & !other.0[word] == 0)
    }

    /// Its cores from `first` up.
    pub fn starting_at(&self, mut first: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            loop {
                match self.0.get(first / 64)? >> (first % 64) {
                    0 => first = (first / 64 + 1) * 64,
                    rest => {
                        first += rest.trailing_zeros() as usize + 1;
                        return Some(first - 1);
                    }
                }
            }
        })
    }
}
