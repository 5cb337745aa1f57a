//! What happens next: a fixed set of slots, each with at most one due time.

use crate::time::Nanos;

const SLOT_BITS: u32 = 16;
/// Later than any run lasts.
pub const NEVER: Nanos = u64::MAX >> SLOT_BITS;

const GROUP: usize = 8;

/// A tournament in groups of eight, so a machine of two cores needs one round. Time and slot share one
/// word, so ties go to the lower slot.
pub struct Agenda {
    last_round: [u64; GROUP],
    /// The other rounds. Entry `n`, counted from the start of `last_round`, is the winner of `groups[n]`.
    groups: Vec<[u64; GROUP]>,
    first_slot: usize,
    earliest: u64,
}

impl Agenda {
    pub fn new(slots: usize) -> Self {
        let groups = (slots - 1).div_ceil(GROUP - 1).saturating_sub(1);
        let empty = [u64::MAX; GROUP];
        Self { last_round: empty, groups: vec![empty; groups], first_slot: groups, earliest: u64::MAX }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, due: Nanos) {
        let (mut entry, mut word) = (self.first_slot + slot, due.min(NEVER) << SLOT_BITS | slot as u64);
        if entry >= GROUP {
            (entry, word) = self.climb(entry, word);
        }
        let was = std::mem::replace(&mut self.last_round[entry % GROUP], word);
        if word <= self.earliest {
            self.earliest = word;
        } else if was == self.earliest {
            self.earliest = winner(&self.last_round);
        }
    }

    /// Plays the earlier rounds, and returns who enters the final, and where.
    #[inline(never)]
    fn climb(&mut self, mut entry: usize, mut word: u64) -> (usize, u64) {
        while entry >= GROUP {
            let group = &mut self.groups[entry / GROUP - 1];
            group[entry % GROUP] = word;
            (entry, word) = (entry / GROUP - 1, winner(group));
        }
        (entry, word)
    }

    pub fn due(&self, slot: usize) -> Nanos {
        let entry = self.first_slot + slot;
        let group = if entry < GROUP { &self.last_round } else { &self.groups[entry / GROUP - 1] };
        group[entry % GROUP] >> SLOT_BITS
    }

    /// The earliest due time, and its slot.
    #[inline]
    pub fn next(&self) -> (Nanos, usize) {
        let earliest = self.earliest;
        (earliest >> SLOT_BITS, (earliest & ((1 << SLOT_BITS) - 1)) as usize)
    }
}

#[inline(never)]
fn winner(&[a, b, c, d, e, f, g, h]: &[u64; GROUP]) -> u64 {
    a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)))
}
