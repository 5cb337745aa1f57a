//! Sleeping threads in order, for a queue that most often has one.

use std::collections::VecDeque;

use crate::events::ThreadId;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The lowest is first. Equals keep their order of arrival.
    pub key: u64,
    pub thread: ThreadId,
}

#[derive(Default)]
pub struct Line {
    first: Option<Place>,
    /// Sorted, so that one among thousands is soon found.
    rest: VecDeque<Place>,
}

impl Line {
    #[inline(always)]
    pub fn first(&self) -> Option<Place> {
        self.first
    }

    #[inline(always)]
    pub fn insert(&mut self, Place { key, thread }: Place) {
        match self.first {
            None => self.first = Some(Place { key, thread }),
            Some(_) => self.insert_among_others(key, thread),
        }
    }

    #[inline(never)]
    fn insert_among_others(&mut self, key: u64, thread: ThreadId) {
        let place = Place { key, thread };
        if let Some(first) = self.first.as_mut().filter(|first| key < first.key) {
            self.rest.push_front(std::mem::replace(first, place));
        } else if self.rest.back().is_none_or(|last| last.key <= key) {
            self.rest.push_back(place);
        } else {
            self.rest.insert(self.rest.partition_point(|other| other.key <= key), place);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<ThreadId> {
        let thread = self.first?.thread;
        self.first = None;
        if !self.rest.is_empty() {
            self.first = self.rest.pop_front();
        }
        Some(thread)
    }

    /// True if it was the first.
    #[inline(always)]
    pub fn remove(&mut self, place: Place) -> bool {
        let is_first = self.first == Some(place);
        if is_first {
            self.pop();
        } else {
            self.remove_from_rest(place.key, place.thread);
        }
        is_first
    }

    #[inline(never)]
    fn remove_from_rest(&mut self, key: u64, thread: ThreadId) {
        let from = self.rest.partition_point(|other| other.key < key);
        if let Some(offset) = self.rest.range(from..).position(|other| other.thread == thread) {
            self.rest.remove(from + offset);
        }
    }
}
