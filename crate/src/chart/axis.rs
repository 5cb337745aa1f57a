//! Where the view is in time: the axis, its grid, and the strip that shows the whole run.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::Chart;
use super::lanes::{Batches, COLUMN_WIDTH, paint, stack};
use super::look::Look;
use super::surface::{Align, Corners, Font, Rect, Surface};
use super::view::View;
use crate::order::distinct;
use crate::time::{Nanos, unit_for};
use crate::timeline::{LaneId, Tenant, Totals};

/// Round times across `view`, with just enough digits to tell them apart.
fn ticks(view: View, most: usize) -> Vec<(f64, String)> {
    let times = RangedCoordf64::from(view.from..view.to).key_points(most);
    let step = if let [first, second, ..] = times[..] { second - first } else { view.length() / 10.0 };
    let (unit, symbol) = unit_for(view.to as Nanos);
    let decimals = unit.ilog10().saturating_sub((step.round() as Nanos).max(1).ilog10()) as usize;
    let label = |time: f64| {
        if time == 0.0 { "0".into() } else { format!("{:.decimals$} {symbol}", time / unit as f64) }
    };
    times.into_iter().map(|time| (time, label(time))).collect()
}

impl Chart<'_> {
    /// The times at which a core changes hands, if they are few and short enough to write them all.
    fn changeovers(&self, most: usize) -> Option<Vec<(f64, String)>> {
        let range = self.view.range();
        let cores = self.layout.lanes().filter(|(id, _)| matches!(id, LaneId::Core(_)));
        let spans = cores.flat_map(|(id, _)| self.timeline.lane(id).spans_in(range.clone()).take(most + 1));
        let mut times = distinct(spans.flat_map(|span| [span.start, span.end]).collect());
        let all_read = times.len() <= most;
        times.retain(|time| (range.start..=range.end).contains(time));
        let (unit, symbol) = unit_for(range.end);
        let label =
            |time| if time == 0 { "0".into() } else { format!("{} {symbol}", time as f64 / unit as f64) };
        let round = times.iter().all(|time| time * 100 % unit == 0);
        (all_read && round && times.len() > 2)
            .then(|| times.into_iter().map(|time| (time as f64, label(time))).collect())
    }

    pub(super) fn draw_axis(&self, surface: &mut dyn Surface) {
        let plot = self.layout.plot;
        let font = Font::new(11.0, self.theme.muted).aligned(Align::Center);
        let mut free_from = 0.0;
        let room = ((plot.width() / 70.0) as usize).max(4);
        let exact = self.layout.exact_times.then(|| self.changeovers(2 * room)).flatten();
        for (time, label) in exact.unwrap_or_else(|| ticks(self.view, room)) {
            let x = self.x_of(time);
            surface.fill(
                &[Rect { left: x - 0.5, right: x + 0.5, top: plot.top - 3.0, ..plot }],
                Corners::Square,
                self.theme.grid,
            );
            let half = surface.text_width(&label, font) / 2.0;
            let centre = x.min(self.layout.width - half);
            if centre - half >= free_from && !self.measure_covers(centre - half, centre + half) {
                surface.text(&label, (centre, plot.top - 11.0), font);
                free_from = centre + half + 8.0;
            }
        }
    }

    pub(super) fn draw_overview(&self, surface: &mut dyn Surface) {
        let (strip, cast) = (self.layout.overview, self.timeline.cast());
        let name = if self.timeline.end() < self.timeline.elapsed() { "part kept" } else { "whole run" };
        surface.text(name, (0.0, strip.middle()), Font::new(11.0, self.theme.muted));
        surface.fill(&[strip], Corners::Round, self.theme.grid);

        // It adds up the GILs on show, or the cores where there is no GIL.
        let summed = |id: &LaneId| {
            if cast.gils.is_empty() { matches!(id, LaneId::Core(_)) } else { matches!(id, LaneId::Gil(_)) }
        };
        let lanes: Vec<_> = self.layout.lanes().map(|(id, _)| id).filter(summed).collect();
        let (mut looks, mut slices) = (self.gil_looks(0.55), Batches::default());
        let stalled = &mut looks[Tenant::Stalled.class()];
        *stalled = stalled.map(|look| Look::solid(self.theme.tint(look.slice, 0.55)));
        let columns = (strip.width() / COLUMN_WIDTH).ceil();
        let time_at = |column: f64| (self.extent as f64 * column / columns) as Nanos;
        let x_at = |column: f64| strip.left + strip.width() * column / columns;
        let mut sums = vec![Totals::default(); columns as usize];
        for id in lanes {
            let edges = (1..=columns as u32).map(|column| time_at(column.into()));
            for (sum, totals) in sums.iter_mut().zip(self.timeline.lane(id).totals_between(0, edges)) {
                sum.iter_mut().zip(totals).for_each(|(sum, time)| *sum += time);
            }
        }
        for (column, sum) in (0..).map(f64::from).zip(sums) {
            stack(Rect { left: x_at(column), right: x_at(column + 1.0), ..strip }, &sum, &looks, &mut slices);
        }
        paint(surface, &looks, &slices, Look::paint_slices);

        let [left, right] = [self.view.from, self.view.to]
            .map(|time| strip.left + strip.width() * (time / self.extent.max(1) as f64).min(1.0));
        let window = Rect { left: left - 2.0, right: right + 2.0, ..strip.grown(3.0) };
        surface.outline(&[window], 1.5, self.theme.ink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(range: std::ops::Range<Nanos>) -> Vec<String> {
        ticks(View::of(range), 4).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn labels_have_the_digits_that_tell_them_apart() {
        assert_eq!(labels(0..500_000_000), ["0", "200 ms", "400 ms"]);
        assert_eq!(
            labels(250_000_900..250_004_100),
            ["250.001 ms", "250.002 ms", "250.003 ms", "250.004 ms"]
        );
        assert_eq!(labels(3_599_000_000_001..3_599_000_000_025), ["3599.00000001 s", "3599.00000002 s"]);
    }
}
