//! The objects of one `touch`, kept so that it is quick to count how many another has too.

use std::cell::Cell;

use crate::order::least_first;

const BITS: usize = u64::BITS as usize;

pub struct ObjectSet {
    /// The words of a bit set that are not zero, each after its number.
    words: Vec<(usize, u64)>,
    /// The address of the set that was last compared with it, and the answer. Many threads may be using this one.
    last_asked: Cell<(usize, u64)>,
}

impl ObjectSet {
    pub fn of(objects: &[usize]) -> Self {
        let mut words: Vec<_> = objects.iter().map(|object| (object / BITS, 1 << (object % BITS))).collect();
        least_first(&mut words, |&(number, _)| number as u64);
        words.dedup_by(|(number, bits), (kept_number, kept)| {
            *kept |= if number == kept_number { *bits } else { 0 };
            number == kept_number
        });
        Self { words, last_asked: Cell::default() }
    }

    /// Both must stay where they are for as long as either is used.
    pub fn shared_with(&self, other: &Self) -> u64 {
        let address = std::ptr::from_ref(self).addr();
        if other.last_asked.get().0 != address {
            other.last_asked.set((address, self.count_shared(other)));
        }
        other.last_asked.get().1
    }

    fn count_shared(&self, other: &Self) -> u64 {
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(&(number, bits)), Some(&(other_number, other_bits))) =
            (self.words.get(mine), other.words.get(theirs))
        {
            shared += if number == other_number { (bits & other_bits).count_ones() } else { 0 };
            mine += usize::from(number <= other_number);
            theirs += usize::from(other_number <= number);
        }
        shared.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_counts_the_objects_that_two_sets_share() {
        let multiples = |step| ObjectSet::of(&(0..30_000).step_by(step).rev().collect::<Vec<_>>());
        let [halves, thirds, few] = [2, 3, 1_000].map(multiples);
        let pairs = [(&halves, &thirds), (&halves, &thirds), (&few, &thirds), (&thirds, &few), (&few, &few)];
        assert_eq!(pairs.map(|(one, other)| one.shared_with(other)), [5_000, 5_000, 10, 10, 30]);
        assert_eq!(ObjectSet::of(&[1, 64]).shared_with(&ObjectSet::of(&[0, 65, usize::MAX])), 0);
    }
}
