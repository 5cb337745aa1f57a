//! The least of many numbers, each of which has an entry of its own and can be changed.

const GROUP: usize = 8;
/// What an empty entry holds.
pub const VACANT: u64 = u64::MAX;

/// It is played in groups of eight. Counted from the start of the first, place `n` has the winner of group `n + 1`.
pub struct Tournament {
    groups: Vec<[u64; GROUP]>,
    least: u64,
}

impl Tournament {
    pub fn new(entries: usize) -> Self {
        Self { groups: vec![[VACANT; GROUP]; entries.div_ceil(GROUP - 1)], least: VACANT }
    }

    #[inline(always)]
    pub fn least(&self) -> u64 {
        self.least
    }

    pub fn set(&mut self, entry: usize, mut number: u64) {
        // The entries come after the places for winners.
        let mut next_place = Some(self.groups.len() - 1 + entry);
        while let Some(place) = next_place {
            let group = &mut self.groups[place / GROUP];
            group[place % GROUP] = number;
            let [a, b, c, d, e, f, g, h] = *group;
            number = a.min(b).min(c.min(d)).min(e.min(f).min(g.min(h)));
            next_place = (place / GROUP).checked_sub(1);
        }
        self.least = number;
    }
}
