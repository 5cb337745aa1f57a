//! The chart as a thumbnail: a few lanes from edge to edge.

use super::Chart;
use super::layout::{Content, Layout};
use super::surface::{Rect, Surface};
use crate::timeline::LaneId;

const MOST_LANES: usize = 6;
const LANE: f64 = 22.0;
/// Room for the markers on a lane's edge.
const GAP: f64 = 7.0;

impl Layout {
    /// The first lanes alone, with no room for words.
    pub fn bare(mut self) -> Self {
        self.rows.retain(|row| matches!(row.content, Content::Lane(_) | Content::Pool { .. }));
        // Where there is a GIL, the threads tell the story.
        if !self.shared.is_empty() {
            self.rows.retain(|row| !matches!(row.content, Content::Lane(LaneId::Core(_))));
        }
        self.rows.truncate(MOST_LANES);
        self.plot = Rect::new(0.0, 0.0, self.width, GAP);
        for row in &mut self.rows {
            row.rect = Rect::new(0.0, self.plot.bottom, self.width, LANE);
            self.plot.bottom += LANE + GAP;
        }
        self
    }
}

impl Chart<'_> {
    /// Draws a layout that [`Layout::bare`] made.
    pub fn draw_bare(&self, surface: &mut dyn Surface) {
        self.layout.lanes().for_each(|(id, lane)| self.draw_lane(surface, id, lane));
        self.layout.pools().for_each(|(pool, _, lane)| _ = self.draw_pool_columns(surface, pool, lane));
        self.draw_marks(surface);
    }
}
