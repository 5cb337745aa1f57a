//! Sorting and ordered collections that add little to the wasm module.
//!
//! The standard ones add kilobytes for each type that they are used with: every `sort_by_key`, every kind of B-tree,
//! and every `collect` into one, which sorts first. So B-trees are kept for names, which can be very many.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use serde::{Serialize, Serializer};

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

/// Gives out indices in order of first use, and is the list of their keys.
#[derive(Default)]
pub struct Numbering<K> {
    indices: BTreeMap<K, usize>,
    in_order: Vec<K>,
}

impl<K: Ord + Clone> Numbering<K> {
    pub fn index(&mut self, key: K) -> usize {
        *self.indices.entry(key).or_insert_with_key(|key| {
            self.in_order.push(key.clone());
            self.in_order.len() - 1
        })
    }
}

impl<K> Deref for Numbering<K> {
    type Target = [K];

    fn deref(&self) -> &[K] {
        &self.in_order
    }
}

/// An ordered map for up to a few thousand keys, or for more if they come in order. Adding one moves all those after it.
#[derive(Clone, Debug, PartialEq)]
pub struct SmallMap<K, V>(Vec<(K, V)>);

impl<K: Ord, V> SmallMap<K, V> {
    fn search<Q: Ord + ?Sized>(&self, wanted: &Q) -> Result<usize, usize>
    where
        K: Borrow<Q>,
    {
        self.0.binary_search_by(|(key, _)| key.borrow().cmp(wanted))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.search(key).ok().map(|index| &self.0[index].1)
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let index = self.search(&key).unwrap_or_else(|index| {
            self.0.insert(index, (key, value));
            index
        });
        &mut self.0[index].1
    }

    /// A new key starts with the default value.
    pub fn entry(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert(key, V::default())
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn retain(&mut self, keep: impl Fn(&K, &V) -> bool) {
        self.0.retain(|(key, value)| keep(key, value));
    }

    pub fn into_entries(self) -> Vec<(K, V)> {
        self.0
    }
}

impl<K, V> Deref for SmallMap<K, V> {
    type Target = [(K, V)];

    fn deref(&self) -> &[(K, V)] {
        &self.0
    }
}

impl<K, V> Default for SmallMap<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Serialize, V: Serialize> Serialize for SmallMap<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key, value)))
    }
}
