//! The objects of one `touch`, kept so that it is quick to count how many another has too.

use crate::order::least_first;

const BITS: usize = u64::BITS as usize;

/// The words of a bit set that are not zero, each after its number.
pub struct ObjectSet(Vec<(usize, u64)>);

impl ObjectSet {
    pub fn of(objects: &[usize]) -> Self {
        let mut words: Vec<_> = objects.iter().map(|object| (object / BITS, 1 << (object % BITS))).collect();
        least_first(&mut words, |&(number, _)| number as u64);
        words.dedup_by(|(number, bits), (kept_number, kept)| {
            *kept |= if number == kept_number { *bits } else { 0 };
            number == kept_number
        });
        Self(words)
    }

    pub fn shared_with(&self, other: &Self) -> u64 {
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(&(number, bits)), Some(&(other_number, other_bits))) =
            (self.0.get(mine), other.0.get(theirs))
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
        assert_eq!(multiples(2).shared_with(&multiples(3)), 5_000);
        assert_eq!(multiples(1_000).shared_with(&multiples(3)), 10);
        assert_eq!(multiples(3).shared_with(&multiples(1_000)), 10);
        assert_eq!(ObjectSet::of(&[1, 64]).shared_with(&ObjectSet::of(&[0, 65, usize::MAX])), 0);
    }
}
