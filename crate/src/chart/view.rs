//! The stretch of time on screen.

use std::ops::Range;

use crate::scenario::limits;
use crate::time::Nanos;

/// Fractions of a nanosecond are kept so that slow drags add up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub from: f64,
    pub to: f64,
}

const SHORTEST: f64 = 20.0;
const SMOOTH_IN_WHOLE_NANOS: f64 = 5_000.0;

impl View {
    pub fn of(range: Range<Nanos>) -> Self {
        let from = range.start as f64;
        Self { from, to: (range.end as f64).max(from + SHORTEST) }
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    pub fn range(self) -> Range<Nanos> {
        self.from as Nanos..self.to.ceil() as Nanos
    }

    /// The time at a fraction of the way across.
    pub fn time_at(self, fraction: f64) -> f64 {
        self.from + self.length() * fraction
    }

    /// The nearest view that lies within a run of length `extent`.
    pub fn within(self, extent: Nanos) -> Self {
        let extent = (extent as f64).max(SHORTEST);
        let length = self.length().clamp(SHORTEST, extent);
        let from = self.from.clamp(0.0, extent - length);
        Self { from, to: from + length }
    }

    /// Magnified by `factor`, with the time at `fraction` of the way across staying in place.
    pub fn zoomed(self, factor: f64, fraction: f64) -> Self {
        let length = (self.length() / factor).max(SHORTEST);
        let from = self.time_at(fraction) - length * fraction;
        Self { from, to: from + length }
    }

    /// Moved later by a fraction of its own length.
    pub fn panned(self, fraction: f64) -> Self {
        Self { from: self.time_at(fraction), to: self.time_at(1.0 + fraction) }
    }

    pub fn centred_on(self, time: f64) -> Self {
        Self { from: time - self.length() / 2.0, to: time + self.length() / 2.0 }
    }

    pub fn overlaps(self, range: Range<Nanos>) -> bool {
        range.end as f64 >= self.from && range.start as f64 <= self.to
    }

    /// `range`, with a margin on each side.
    pub fn around(range: Range<Nanos>) -> Self {
        let middle = range.start.midpoint(range.end) as f64;
        Self::of(range).centred_on(middle).zoomed(0.8, 0.5)
    }

    /// Panned, if need be, to show all of `range`, or some of one that is too long for that.
    pub fn reaching(self, range: Range<Nanos>) -> Self {
        let (start, end) = (range.start as f64, range.end as f64);
        let fits = end - start < 0.8 * self.length();
        if if fits { self.from <= start && end <= self.to } else { start < self.to && self.from < end } {
            return self;
        }
        // Most of the new view lies the way the reader is going.
        let (edge, place) = match (fits, start > self.from) {
            (true, true) => (start, 0.1),
            (true, false) => (end, 0.9),
            (false, true) => (start, 0.5),
            (false, false) => (end, 0.5),
        };
        self.panned((edge - self.time_at(place)) / self.length())
    }

    /// Panned, and zoomed if need be, so that `range` is whole and plain to see.
    pub fn framing(self, range: Range<Nanos>) -> Self {
        let share = (range.end - range.start) as f64 / self.length();
        if (0.02..0.8).contains(&share) { self.reaching(range) } else { Self::around(range).zoomed(0.4, 0.5) }
    }

    /// In whole nanoseconds, so that a link gives the very same picture, unless that would make a drag jerk.
    pub fn as_linked(self) -> Self {
        if self.length() < SMOOTH_IN_WHOLE_NANOS {
            self
        } else {
            Self { from: self.from.round(), to: self.to.round() }
        }
    }

    /// The form that links use: two times in nanoseconds, such as `68000000-90000000`.
    pub fn to_setting(self) -> String {
        format!("{}-{}", self.from.round(), self.to.round())
    }

    pub fn from_setting(text: &str) -> Option<Self> {
        let (from, to) = text.split_once('-')?;
        let range = from.parse().ok()?..to.parse().ok()?;
        (!range.is_empty() && range.end <= limits::TIME).then(|| Self::of(range))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_time_under_the_pointer_even_at_the_limit() {
        for factor in [0.5, 4.0, 1e9] {
            assert_eq!(View::of(1000..2000).zoomed(factor, 0.25).time_at(0.25), 1250.0);
        }
    }

    #[test]
    fn a_view_stays_inside_the_run() {
        let view = View::of(100..300);
        assert_eq!(view.panned(9.0).within(1000), View::of(800..1000));
        assert_eq!(view.panned(-9.0).within(1000), View::of(0..200));
        assert_eq!(view.zoomed(0.01, 0.5).within(1000), View::of(0..1000));
    }

    #[test]
    fn only_a_forward_range_is_read_from_a_link() {
        assert_eq!(View::from_setting(&View::of(5..900).to_setting()), Some(View::of(5..900)));
        assert_eq!(["9-5", "NaN-inf", "7", "", "0-18446744073709551615"].map(View::from_setting), [None; 5]);
    }
}
