//! A pool's one lane: each column is stacked by how many of its threads are in each state but blocked.

use super::Chart;
use super::lanes::{Batches, COLUMN_WIDTH, paint, stack};
use super::look::Look;
use super::roster::{Pool, unnumbered};
use super::surface::{Corners, Font, Rect, Surface};
use crate::events::ThreadState;
use crate::time::{Nanos, grouped};
use crate::timeline::{CLASSES, LaneId, Totals};

const INDENT: f64 = 12.0;

impl Chart<'_> {
    pub(super) fn pool_name(&self, pool: &Pool) -> &str {
        unnumbered(&self.timeline.cast().threads[pool.threads.start].name)
    }

    /// Such as `worker × 1,000`.
    pub(super) fn pool_title(&self, pool: &Pool) -> String {
        format!("{} × {}", self.pool_name(pool), grouped(pool.threads.len()))
    }

    pub(super) fn draw_pool(&self, surface: &mut dyn Surface, pool: &Pool, open: bool, lane: Rect) {
        let y = lane.top + 8.0;
        let chevron = match open {
            true => [(0.0, y - 3.0), (8.0, y - 3.0), (4.0, y + 3.0)],
            false => [(1.0, y - 4.0), (7.0, y), (1.0, y + 4.0)],
        };
        surface.polygon(&chevron, self.theme.ink);
        let font = Font::new(if self.layout.is_narrow() { 11.0 } else { 13.0 }, self.theme.ink).bold();
        let name = surface.shortened(self.pool_name(pool), lane.left - INDENT - 6.0, font);
        surface.text(&name, (INDENT, y + 0.5), font);
        let count = format!("× {}", grouped(pool.threads.len()));
        surface.text(&count, (INDENT, y + 15.5), Font::new(11.0, self.theme.muted));

        let scale = self.draw_pool_columns(surface, pool, lane);
        let (words, font) = (format!("full height: {}", grouped(scale)), Font::new(10.0, self.theme.muted));
        let plate = Rect::new(lane.left + 1.0, lane.top + 1.0, surface.text_width(&words, font) + 6.0, 12.0);
        surface.fill(&[plate], Corners::Square, self.theme.paper);
        surface.text(&words, (plate.left + 3.0, plate.middle() + 0.5), font);
    }

    /// Returns how many threads the full height stands for.
    pub(super) fn draw_pool_columns(&self, surface: &mut dyn Surface, pool: &Pool, lane: Rect) -> u64 {
        // Columns end on multiples of the step, so that they do not shimmer as a view pans.
        let (range, step) = (self.view.range(), self.time_across(COLUMN_WIDTH));
        let edges: Vec<Nanos> = (range.start / step..=range.end.div_ceil(step)).map(|n| n * step).collect();
        let mut columns = self.timeline.pool_columns(pool.index, &edges);
        let looks = self
            .looks(LaneId::Thread(pool.threads.start))
            .map(|look| look.filter(|look| look.band.is_none()));
        let active =
            |totals: &Totals| looks.iter().zip(totals).filter_map(|(look, &time)| look.and(Some(time))).sum();
        // Most of a pool is often blocked. Doubling keeps the scale from changing at every move.
        let peak: Nanos = columns.iter().map(active).max().unwrap_or(0);
        let scale = peak.div_ceil(step).next_power_of_two().min(pool.threads.len() as u64);
        let mut slices = Batches::default();
        for (edges, totals) in edges.windows(2).zip(&mut columns) {
            let rest = (scale * step).saturating_sub(active(totals));
            (0..CLASSES).filter(|&class| looks[class].is_none()).for_each(|class| totals[class] = 0);
            totals[ThreadState::Absent as usize] = rest;
            stack(self.stretch(edges[0]..edges[1], lane), totals, &looks, &mut slices);
        }
        surface.outline(&[lane], 1.0, self.theme.grid);
        paint(surface, &looks, &slices, Look::paint_slices);
        scale
    }
}
