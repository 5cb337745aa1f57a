//! A plot's axis: linear, or logarithmic where its values are far apart.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::explore::LOGARITHMIC_FROM;

#[derive(Clone, Copy, Debug)]
pub struct Scale {
    from: f64,
    to: f64,
    logarithmic: bool,
}

impl Scale {
    /// From the least value to the greatest.
    pub fn across(values: &[f64]) -> Self {
        let from = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let to = values.iter().copied().reduce(f64::max).filter(|&to| to > from).unwrap_or(from + 1.0);
        Self { from, to, logarithmic: from > 0.0 && to / from >= LOGARITHMIC_FROM }
    }

    /// With room above, and from zero unless it is logarithmic, so that a small change looks small.
    pub fn upwards(values: &[f64]) -> Self {
        let (Self { from, to, logarithmic }, most) =
            (Self::across(values), values.iter().copied().fold(0.0, f64::max));
        match logarithmic && to / from >= 2.0 * LOGARITHMIC_FROM {
            true => Self { from: from / 1.3, to: to * 1.3, logarithmic },
            false => Self { from: 0.0, to: if most > 0.0 { most * 1.08 } else { 1.0 }, logarithmic: false },
        }
    }

    /// How far along a value is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        let [from, to, value] =
            [self.from, self.to, value].map(|at| if self.logarithmic { at.ln() } else { at });
        ((value - from) / (to - from)).clamp(0.0, 1.0)
    }

    pub fn within(self, value: f64) -> Option<f64> {
        (self.from..=self.to).contains(&value).then(|| self.share(value))
    }

    pub fn ticks(self, most: usize) -> Vec<f64> {
        if !self.logarithmic {
            return RangedCoordf64::from(self.from..self.to).key_points(most);
        }
        let decades = self.from.log10().floor() as i32..=self.to.log10().ceil() as i32;
        let steps: &[f64] = if self.to / self.from < 500.0 { &[1.0, 3.0] } else { &[1.0] };
        let all = decades.flat_map(|decade| steps.iter().map(move |step| step * 10f64.powi(decade)));
        all.filter(|&tick| self.within(tick).is_some()).collect()
    }

    pub fn remark(self) -> &'static str {
        if self.logarithmic { " (log scale)" } else { "" }
    }
}
