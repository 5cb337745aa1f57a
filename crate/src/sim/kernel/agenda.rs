//! What happens next: a fixed set of slots, each with at most one due time.

use super::tournament::{Tournament, VACANT};
use crate::time::Nanos;

const INDEX_BITS: u32 = 13;
const KEY_BITS: u32 = 16;
/// Later than any run lasts.
pub const NEVER: Nanos = u64::MAX >> KEY_BITS;

/// About this many slots are kept in order. A machine with two cores seldom has more.
const FEW: usize = 8;

/// What a slot is for. At equal times they happen in this order, and then by index.
#[derive(Clone, Copy)]
pub enum Kind {
    Births,
    /// Each core has one of each of these three.
    Timer,
    Scheduler,
    Compute,
    /// A thread on another machine.
    Remote,
    /// The last, so that what is due at that very instant still happens.
    End,
}

const KINDS: usize = Kind::End as usize + 1;

/// Its due time, kind and index in one word, so that one comparison orders two slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(u64);

impl Slot {
    pub fn new(kind: Kind, index: usize) -> Self {
        Self(NEVER << KEY_BITS | (kind as u64) << INDEX_BITS | index as u64)
    }

    #[inline(always)]
    pub fn due(self) -> Nanos {
        self.0 >> KEY_BITS
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self.0 as u16 >> INDEX_BITS {
            0 => Kind::Births,
            1 => Kind::Timer,
            2 => Kind::Scheduler,
            3 => Kind::Compute,
            4 => Kind::Remote,
            _ => Kind::End,
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize % (1 << INDEX_BITS)
    }

    /// Its own among the slots of a machine.
    fn number(self) -> usize {
        self.index() * KINDS + self.kind() as usize
    }

    /// For the slot that `Agenda::pop` has just taken off.
    #[inline(always)]
    pub fn mark_done(&mut self) {
        self.0 |= NEVER << KEY_BITS;
    }
}

/// The slots that are due. There are usually few, and a new one is most often the soonest.
pub struct Agenda {
    soonest: Slot,
    /// The next few, the latest first.
    near: Vec<Slot>,
    /// The rest, which are all later still.
    far: Tournament,
    end: Nanos,
}

impl Agenda {
    /// Every slot's index is below `indices`.
    pub fn new(end: Nanos, indices: usize) -> Self {
        let soonest = Slot(end << KEY_BITS | (Kind::End as u64) << INDEX_BITS);
        Self { soonest, near: Vec::new(), far: Tournament::new(indices * KINDS), end }
    }

    #[inline(always)]
    pub fn soonest(&self) -> Slot {
        self.soonest
    }

    /// Takes off the soonest slot. False if that is the end, which stays.
    #[inline(always)]
    pub fn pop(&mut self) -> bool {
        self.near.pop().map(|next| self.soonest = next).is_some() || self.pop_far()
    }

    #[inline(never)]
    fn pop_far(&mut self) -> bool {
        let next = self.far.least();
        if next != VACANT {
            self.soonest = Slot(next);
            self.far.set(self.soonest.number(), VACANT);
        }
        next != VACANT
    }

    #[inline(always)]
    pub fn set(&mut self, slot: &mut Slot, due: Nanos) {
        if slot.due() != NEVER {
            self.remove(*slot);
            slot.mark_done();
        }
        // Nothing goes in behind the end, so the end is the soonest only when it is alone.
        if due <= self.end {
            slot.0 = due << KEY_BITS | u64::from(slot.0 as u16);
            self.insert(*slot);
        }
    }

    #[inline(always)]
    fn insert(&mut self, slot: Slot) {
        if slot < self.soonest {
            self.near.push(std::mem::replace(&mut self.soonest, slot));
        } else {
            self.insert_later(slot);
        }
    }

    #[inline(never)]
    fn insert_later(&mut self, slot: Slot) {
        if self.near.len() >= FEW {
            self.near.drain(..self.near.len() - FEW / 2).for_each(|late| self.far.set(late.number(), late.0));
        }
        if slot.0 > self.far.least() {
            return self.far.set(slot.number(), slot.0);
        }
        let mut place = self.near.len();
        self.near.push(slot);
        while place > 0 && self.near[place - 1] < slot {
            self.near.swap(place - 1, place);
            place -= 1;
        }
    }

    #[inline(never)]
    fn remove(&mut self, slot: Slot) {
        if slot == self.soonest {
            self.pop();
        } else if slot.0 >= self.far.least() {
            self.far.set(slot.number(), VACANT);
        } else {
            let mut carried = self.near.pop().unwrap_or(slot);
            for other in self.near.iter_mut().rev().take_while(|other| **other <= slot) {
                std::mem::swap(other, &mut carried);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::random::{Drawer, Stream};

    #[test]
    fn slots_come_off_in_order_however_many_there_are() {
        const END: Nanos = 40;
        let mut stream = Stream::new(1, Drawer::Kernel);
        for count in [1, 3, FEW + 2, 200] {
            let mut agenda = Agenda::new(END, count);
            let mut slots: Vec<Slot> = (0..count).map(|index| Slot::new(Kind::Compute, index)).collect();
            let mut dues = vec![NEVER; count];
            for _ in 0..5_000 {
                let (index, due) = (stream.bits() as usize % count, stream.bits() % (END + 5));
                agenda.set(&mut slots[index], due);
                dues[index] = due;
                if stream.bits().is_multiple_of(4) {
                    let expected = dues.iter().copied().zip(0..).filter(|&(due, _)| due <= END).min();
                    let soonest = agenda.soonest();
                    assert_eq!(agenda.pop().then(|| (soonest.due(), soonest.index())), expected);
                    if let Some((_, index)) = expected {
                        slots[index].mark_done();
                        dues[index] = NEVER;
                    }
                }
            }
        }
    }
}
