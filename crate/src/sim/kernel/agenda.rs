//! What happens next: a fixed set of slots, each with at most one due time.

use crate::time::Nanos;

const SLOT_BITS: u32 = 16;
/// Later than any run lasts.
pub const NEVER: Nanos = u64::MAX >> SLOT_BITS;

/// A tournament tree. Time and slot share one word, so ties go to the lower slot.
pub struct Agenda {
    tree: Vec<u64>,
    leaves: usize,
}

impl Agenda {
    pub fn new(slots: usize) -> Self {
        let leaves = slots.next_power_of_two().max(2);
        Self { tree: vec![u64::MAX; 2 * leaves], leaves }
    }

    #[inline]
    pub fn set(&mut self, slot: usize, due: Nanos) {
        let mut node = self.leaves + slot;
        let mut earliest = due.min(NEVER) << SLOT_BITS | slot as u64;
        if self.tree[node] == earliest {
            return;
        }
        while node > 1 {
            self.tree[node] = earliest;
            earliest = earliest.min(self.tree[node ^ 1]);
            node /= 2;
        }
        self.tree[1] = earliest;
    }

    pub fn due(&self, slot: usize) -> Nanos {
        self.tree[self.leaves + slot] >> SLOT_BITS
    }

    /// The earliest due time, and its slot.
    #[inline]
    pub fn next(&self) -> (Nanos, usize) {
        let earliest = self.tree[1];
        (earliest >> SLOT_BITS, (earliest & ((1 << SLOT_BITS) - 1)) as usize)
    }
}
