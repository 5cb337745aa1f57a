//! Several runs' GILs and threads, one run under another, on one time axis.

use super::layout::{Content, Layout, Pages, Row};
use super::legend::Symbol;
use super::surface::{Corners, Font, Point, Rect, Surface};
use super::{Chart, Overlay, Theme, Tooltip, View};
use crate::timeline::{LaneId, Timeline};

const AXIS: f64 = 22.0;
const TITLE: f64 = 28.0;
const LANE: f64 = 19.0;
const GAP: f64 = 6.0;
const MOST_LANES: usize = 7;
static NO_OVERLAY: Overlay =
    Overlay { selection: None, highlights: Vec::new(), measured: None, playhead: None };

pub struct Stack<'a> {
    /// Each run's title, and its chart with the rows moved to their place in the stack.
    runs: Vec<(String, Chart<'a>)>,
}

impl<'a> Stack<'a> {
    pub fn new(runs: Vec<(String, &'a Timeline)>, view: View, width: f64, theme: &'a Theme) -> Self {
        let mut bottom = AXIS;
        let runs = runs.into_iter().map(|(mut title, timeline)| {
            let mut layout = Layout::new(timeline.cast(), width, &Pages::new());
            layout.rows.retain(|row| {
                matches!(
                    row.content,
                    Content::Pool { .. } | Content::Lane(LaneId::Gil(_) | LaneId::Thread(_))
                )
            });
            if layout.rows.len() > MOST_LANES {
                // Threads say more than GILs do.
                layout.rows.retain(|row| !matches!(row.content, Content::Lane(LaneId::Gil(_))));
                layout.rows.truncate(MOST_LANES);
                title += "  ·  some lanes left out";
            }
            let top = bottom + TITLE;
            bottom = top;
            for Row { rect, .. } in &mut layout.rows {
                (rect.top, rect.bottom) = (bottom, bottom + LANE);
                bottom += LANE + GAP;
            }
            layout.plot = Rect { top, bottom, ..layout.plot };
            let extent = timeline.end();
            (title, Chart { timeline, layout, view, extent, annotation: None, overlay: &NO_OVERLAY, theme })
        });
        Self { runs: runs.collect() }
    }

    /// The first run's chart, stretched over all of them.
    fn whole(&self) -> Option<Chart<'a>> {
        let ((_, first), (_, last)) = self.runs.first().zip(self.runs.last())?;
        let plot = Rect { top: AXIS, ..last.layout.plot };
        Some(Chart { layout: Layout { plot, ..first.layout.clone() }, ..*first })
    }

    fn symbols(&self) -> Vec<(Symbol, &'static str)> {
        let mut all: Vec<(Symbol, &str)> = Vec::new();
        for entry in self.runs.iter().flat_map(|(_, chart)| chart.symbols()) {
            if all.iter().all(|known| known.0 != entry.0) {
                all.push(entry);
            }
        }
        all
    }

    pub fn height(&self, surface: &mut dyn Surface) -> f64 {
        self.whole().map_or(0.0, |whole| whole.legend(surface, &self.symbols()).1)
    }

    pub fn draw(&self, surface: &mut dyn Surface) {
        let Some(whole) = self.whole() else { return };
        whole.draw_axis(surface);
        let mut drawn = Vec::new();
        for (title, chart) in &self.runs {
            let Chart { layout, theme, .. } = chart;
            let font = Font::new(12.0, theme.ink).bold();
            let band = Rect::new(0.0, layout.plot.top - TITLE + 3.0, layout.width, TITLE - 8.0);
            surface.fill(&[band], Corners::Round, theme.grid);
            let title = surface.shortened(title, layout.width - 16.0, font);
            surface.text(&title, (8.0, band.middle() + 0.5), font);
            chart.draw_rows(surface);
            drawn.extend(chart.draw_handoffs(surface));
            drawn.extend(chart.draw_marks(surface));
        }
        whole.draw_legend(surface, &self.symbols(), &drawn);
    }

    pub fn tooltip(&self, at: Point) -> Option<Tooltip> {
        self.runs.iter().find_map(|(_, chart)| chart.tooltip(at))
    }

    /// How far across the lanes `x` is. It is below 0 or above 1 outside them.
    pub fn fraction_at(&self, x: f64) -> f64 {
        self.runs.first().map_or(0.5, |(_, chart)| (x - chart.layout.plot.left) / chart.layout.plot.width())
    }
}
