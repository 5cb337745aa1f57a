//! A table with an entry for each core.

use std::ops::{Index, IndexMut};

use crate::scenario::limits;

const MOST: usize = limits::CORES as usize;

/// The scheduler looks at these tables dozens of times in each wake-up. With room in place for the largest
/// machine, a look needs neither a pointer nor a check.
pub struct PerCore<T> {
    entries: [T; MOST],
    cores: usize,
}

impl<T: Clone> PerCore<T> {
    pub fn new(entry: T, cores: usize) -> Self {
        Self { entries: std::array::from_fn(|_| entry.clone()), cores }
    }
}

impl<T> PerCore<T> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.cores
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.entries[..self.cores].iter()
    }
}

impl<T> Index<usize> for PerCore<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, core: usize) -> &T {
        debug_assert!(core < self.cores);
        &self.entries[core % MOST]
    }
}

impl<T> IndexMut<usize> for PerCore<T> {
    #[inline(always)]
    fn index_mut(&mut self, core: usize) -> &mut T {
        debug_assert!(core < self.cores);
        &mut self.entries[core % MOST]
    }
}
