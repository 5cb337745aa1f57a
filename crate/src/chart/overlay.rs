//! What the reader has put over the lanes: a selection, highlights, a measure and a playhead.

use std::ops::Range;

use serde::Serialize;

use super::Chart;
use super::selection::Selection;
use super::surface::{Corners, Rect, Surface};
use crate::time::Nanos;

/// A ring is at least this wide, so that it shows round the briefest span.
const NARROWEST_RING: f64 = 8.0;

/// A stretch of one thread's life, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ThreadSpan {
    pub thread: usize,
    pub start: Nanos,
    pub end: Nanos,
}

impl ThreadSpan {
    pub fn range(self) -> Range<Nanos> {
        self.start..self.end
    }
}

#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub selection: Option<Selection>,
    pub highlights: Vec<ThreadSpan>,
    pub measured: Option<Range<Nanos>>,
    pub playhead: Option<Nanos>,
}

impl Chart<'_> {
    pub fn selected(&self) -> Option<ThreadSpan> {
        self.overlay.selection?.span(self.timeline)
    }

    /// Where a span is on screen, if it is.
    fn place_of(&self, span: ThreadSpan, narrowest: f64) -> Option<Rect> {
        let rect = self.stretch(span.range(), self.layout.home_of(span.thread)?);
        let lack = (narrowest - rect.width()).max(0.0) / 2.0;
        self.view.overlaps(span.range()).then_some(Rect {
            left: rect.left - lack,
            right: rect.right + lack,
            ..rect
        })
    }

    pub(super) fn draw_overlay(&self, surface: &mut dyn Surface) {
        self.draw_measured(surface);
        self.draw_highlights(surface);
        if let Some(rect) = self.selected().and_then(|span| self.place_of(span, NARROWEST_RING - 2.0)) {
            let ring = rect.grown(2.0);
            let ring =
                Rect { left: rect.left - 1.0, right: (rect.right + 1.0).min(self.layout.width), ..ring };
            surface.outline(&[ring], 2.0, self.theme.ink);
        }
        self.draw_playhead(surface);
    }

    /// Each is framed and underlined in a colour that no thread has.
    fn draw_highlights(&self, surface: &mut dyn Surface) {
        let mut places: Vec<_> =
            self.overlay.highlights.iter().filter_map(|&span| self.place_of(span, 3.0)).collect();
        places.dedup_by(|a, b| {
            a.top == b.top && (a.left - b.left).abs() < 1.0 && (a.right - b.right).abs() < 1.0
        });
        let bars = places.iter().map(|&rect| Rect { top: rect.bottom, bottom: rect.bottom + 5.0, ..rect });
        surface.outline(&places, 2.0, self.theme.accent);
        surface.fill(&bars.collect::<Vec<_>>(), Corners::Square, self.theme.accent);
    }

    fn draw_playhead(&self, surface: &mut dyn Surface) {
        let Some(at) = self.overlay.playhead.map(|at| at as f64) else { return };
        if !(self.view.from..=self.view.to).contains(&at) {
            return;
        }
        let (x, plot) = (self.x_of(at), self.layout.plot);
        let line = |half: f64| Rect { left: x - half, right: x + half, top: plot.top, ..plot };
        surface.fill(&[line(2.0)], Corners::Square, self.theme.paper);
        surface.fill(&[line(1.0)], Corners::Square, self.theme.accent);
        let handle = [(-6.0, -7.0), (6.0, -7.0), (6.0, -3.0), (0.0, 3.0), (-6.0, -3.0)];
        surface.polygon(&handle.map(|(dx, dy)| (x + dx, plot.top + dy)), self.theme.accent);
    }
}
