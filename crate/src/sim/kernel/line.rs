//! Threads in order, for a queue that most often has one and may have thousands.

use std::cell::Cell;
use std::collections::VecDeque;

use crate::events::ThreadId;

/// Half of this is the square root of the most threads, so neither the blocks nor one block take long to go through.
const LONGEST_BLOCK: usize = 128;
const UNKNOWN: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The lowest is first. Equals keep their order of arrival.
    pub key: u64,
    pub thread: ThreadId,
}

#[derive(Default)]
pub struct Line {
    first: Option<Place>,
    others: usize,
    /// The others. A block is empty only if it is the only one.
    blocks: Vec<Block>,
    /// Where `first_at_most` last found one, which is often the next to be removed. Thousands may share its key.
    found: Cell<(usize, usize)>,
}

#[derive(Default)]
struct Block {
    places: VecDeque<Place>,
    /// What `first_at_most` has found that none of these is below.
    floor: Cell<f64>,
}

impl Line {
    #[inline(always)]
    pub fn first(&self) -> Option<Place> {
        self.first
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first.is_none()
    }

    #[inline(always)]
    pub fn has_several(&self) -> bool {
        self.others > 0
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
        if self.blocks.is_empty() {
            self.blocks.push(Block::default());
        }
        let mut place = Place { key, thread };
        let (number, index) = match self.first.as_mut().filter(|first| key < first.key) {
            Some(first) => {
                std::mem::swap(first, &mut place);
                (0, 0)
            }
            None => self.position_of(key + 1),
        };
        self.others += 1;
        let Block { places, floor } = &mut self.blocks[number];
        floor.set(UNKNOWN);
        if index == places.len() {
            places.push_back(place)
        } else {
            places.insert(index, place)
        }
        if places.len() > LONGEST_BLOCK {
            let places = places.split_off(LONGEST_BLOCK / 2);
            self.blocks.insert(number + 1, Block { places, floor: Cell::new(UNKNOWN) });
        }
    }

    /// The block and the index in it of the first of the others whose key is at least `key`, or else of their end.
    #[inline(always)]
    fn position_of(&self, key: u64) -> (usize, usize) {
        let is_before = |block: &Block| block.places.back().is_none_or(|last| last.key < key);
        let last = self.blocks.len() - 1;
        if is_before(&self.blocks[last]) {
            return (last, self.blocks[last].places.len());
        }
        let number = self.blocks[..last].partition_point(is_before);
        (number, self.blocks[number].places.partition_point(|other| other.key < key))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<ThreadId> {
        let thread = self.first?.thread;
        self.first = None;
        if self.has_several() {
            self.first = self.take(0, 0);
        }
        Some(thread)
    }

    #[inline(never)]
    fn take(&mut self, number: usize, index: usize) -> Option<Place> {
        let places = &mut self.blocks[number].places;
        let place = if index == 0 { places.pop_front() } else { places.remove(index) };
        self.others -= 1;
        if places.is_empty() && self.has_several() {
            self.blocks.remove(number);
        }
        place
    }

    /// True if it was the first.
    #[inline(always)]
    pub fn remove(&mut self, place: Place) -> bool {
        let is_first = self.first == Some(place);
        if is_first {
            self.pop();
        } else if self.has_several() {
            self.remove_other(place.key, place.thread);
        }
        is_first
    }

    #[inline(never)]
    fn remove_other(&mut self, key: u64, thread: ThreadId) {
        let (mut number, mut index) = self.found.get();
        if self.blocks.get(number).and_then(|block| block.places.get(index)) != Some(&Place { key, thread }) {
            (number, index) = self.position_of(key);
        }
        while let Some(block) = self.blocks.get(number) {
            match block.places.get(index) {
                Some(other) if other.thread == thread => {
                    self.take(number, index);
                    return;
                }
                Some(other) if other.key > key => return,
                Some(_) => index += 1,
                None => (number, index) = (number + 1, 0),
            }
        }
    }

    /// The first thread whose `measure` is at most `limit`. A thread's measure must not change while it is in line.
    #[inline(always)]
    pub fn first_at_most(&self, limit: f64, measure: impl Fn(ThreadId) -> f64) -> Option<ThreadId> {
        let first = self.first?.thread;
        if measure(first) <= limit {
            return Some(first);
        }
        for (number, block) in self.blocks.iter().enumerate() {
            if block.floor.get() > limit {
                continue;
            }
            let mut floor = f64::INFINITY;
            for (index, &Place { thread, .. }) in block.places.iter().enumerate() {
                match measure(thread) {
                    value if value <= limit => {
                        self.found.set((number, index));
                        return Some(thread);
                    }
                    value if value < floor => floor = value,
                    _ => {}
                }
            }
            block.floor.set(floor);
        }
        None
    }

    /// The last first.
    pub fn backwards(&self) -> impl Iterator<Item = ThreadId> {
        let others = self.blocks.iter().rev().flat_map(|block| block.places.iter().rev());
        others.chain(&self.first).map(|place| place.thread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::random::{Drawer, Stream};

    #[test]
    fn a_line_of_any_length_behaves_as_a_sorted_list() {
        let mut stream = Stream::new(1, Drawer::Kernel);
        let measure = |thread: ThreadId| f64::from(thread.wrapping_mul(40_503) % 1_000);
        for (keys, longest) in [(5, 3), (5, 400), (10_000, 400)] {
            let (mut line, mut list) = (Line::default(), Vec::<Place>::new());
            for thread in 0..6_000 {
                let place = Place { key: stream.bits() % keys, thread };
                let is_filling = (usize::from(thread) / (2 * longest)).is_multiple_of(2);
                if list.is_empty() || stream.bits().is_multiple_of(8) != is_filling {
                    line.insert(place);
                    list.insert(list.partition_point(|other| other.key <= place.key), place);
                } else if stream.bits().is_multiple_of(2) {
                    assert_eq!(line.pop(), Some(list.remove(0).thread));
                } else {
                    let index = stream.bits() as usize % list.len();
                    assert!(!line.remove(place), "it was never in line");
                    assert_eq!(line.remove(list.remove(index)), index == 0);
                }
                let (threads, limit) = (list.iter().map(|place| place.thread), (stream.bits() % 30) as f64);
                assert!(line.backwards().eq(threads.clone().rev()));
                assert_eq!(line.has_several(), list.len() > 1);
                let expected = threads.clone().find(|&thread| measure(thread) <= limit);
                assert_eq!(line.first_at_most(limit, measure), expected);
            }
        }
    }
}
