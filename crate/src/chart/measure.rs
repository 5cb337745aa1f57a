//! A measured stretch of time: snapping its ends to the edges of spans, and drawing it.

use super::Chart;
use super::layout::Content;
use super::surface::{Align, Corners, Font, Point, Rect, Surface};
use crate::time::{Nanos, readable};
use crate::timeline::LaneId;

/// How many pixels away an edge pulls from.
const PULL: f64 = 7.0;

impl Chart<'_> {
    /// The time at a point, or at an edge close by: in the lane under it first, and then in any.
    pub fn snapped(&self, (x, y): Point) -> Nanos {
        let at = (self.time_at(x) as Nanos).min(self.timeline.end());
        let pull = self.time_across(PULL);
        let nearest_in = |id: LaneId| {
            let span = self.timeline.lane(id).span_at(at)?;
            let edge = if at - span.start <= span.end - at { span.start } else { span.end };
            (edge.abs_diff(at) <= pull).then_some(edge)
        };
        let own = self.layout.row_at(y).and_then(|row| match row.content {
            Content::Lane(id) => nearest_in(id),
            _ => None,
        });
        let any =
            || self.layout.lanes().filter_map(|(id, _)| nearest_in(id)).min_by_key(|edge| edge.abs_diff(at));
        own.or_else(any).unwrap_or(at)
    }

    fn measured_area(&self) -> Option<Rect> {
        let range = self.overlay.measured.clone().filter(|range| self.view.overlaps(range.clone()))?;
        Some(self.stretch(range, Rect { top: self.layout.plot.top - 3.0, ..self.layout.plot }))
    }

    /// Goes under the lanes.
    pub(super) fn shade_measured(&self, surface: &mut dyn Surface) {
        if let Some(area) = self.measured_area() {
            surface.fill(&[area], Corners::Square, self.theme.tint(self.theme.accent, 0.11));
        }
    }

    pub(super) fn draw_measured(&self, surface: &mut dyn Surface) {
        let (Some(area), Some(range)) = (self.measured_area(), &self.overlay.measured) else { return };
        let ends = [range.start, range.end].into_iter().filter(|&end| self.view.overlaps(end..end));
        let lines =
            ends.map(|end| self.x_of(end as f64)).map(|x| Rect { left: x - 0.5, right: x + 0.5, ..area });
        surface.fill(&lines.collect::<Vec<_>>(), Corners::Square, self.theme.accent);

        // The label takes the place of the axis's own, across the whole stretch.
        let font = Font::new(11.5, self.theme.paper).bold().aligned(Align::Center);
        let length = readable(range.end - range.start);
        let half = (surface.text_width(&length, font) / 2.0 + 6.0).max(area.width() / 2.0 + 0.5);
        let centre = area.left.midpoint(area.right).min(self.layout.width - half);
        let bar = Rect::new(centre - half, area.top - 17.0, 2.0 * half, 18.0);
        surface.fill(&[bar], Corners::Round, self.theme.accent);
        surface.text(&length, (centre, bar.middle() + 0.5), font);
    }

    /// Whether the label covers any of the axis between two places.
    pub(super) fn measure_covers(&self, left: f64, right: f64) -> bool {
        self.measured_area().is_some_and(|area| {
            let centre = area.left.midpoint(area.right);
            left < area.right.max(centre + 32.0) && area.left.min(centre - 32.0) < right
        })
    }
}
