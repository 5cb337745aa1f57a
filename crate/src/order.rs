//! Sorting and ordered collections that add little to the wasm module.
//!
//! The standard ones add kilobytes for each type that they are used with: every `sort_by_key`, every kind of B-tree,
//! and every `collect` into one, which sorts first. So B-trees are kept for names, which can be very many.

use std::collections::{BTreeMap, BTreeSet};

/// A stable sort. Cached keys of one type share its code.
pub fn least_first<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    items.sort_by_cached_key(key);
}

pub fn greatest_first<T>(items: &mut [T], key: impl Fn(&T) -> u64) {
    least_first(items, |item| !key(item));
}

/// Each number once, least first.
pub fn distinct<T: Copy + Eq + Into<u64>>(mut numbers: Vec<T>) -> Vec<T> {
    least_first(&mut numbers, |&number| number.into());
    numbers.dedup();
    numbers
}

pub fn set_of<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let mut set = BTreeSet::new();
    set.extend(names);
    set
}

pub fn map_of<K: Ord, V>(entries: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, V> {
    let mut map = BTreeMap::new();
    map.extend(entries);
    map
}

/// An ordered map for up to a few thousand keys. Adding one moves all those after it.
#[derive(Clone, Debug)]
pub struct SmallMap<K, V>(Vec<(K, V)>);

impl<K: Ord, V> SmallMap<K, V> {
    fn search(&self, wanted: &K) -> Result<usize, usize> {
        self.0.binary_search_by(|(key, _)| key.cmp(wanted))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    /// A new key starts with the default value.
    pub fn entry(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        let index = self.search(&key).unwrap_or_else(|index| {
            self.0.insert(index, (key, V::default()));
            index
        });
        &mut self.0[index].1
    }

    pub fn entries(&self) -> &[(K, V)] {
        &self.0
    }

    pub fn into_entries(self) -> Vec<(K, V)> {
        self.0
    }
}

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
