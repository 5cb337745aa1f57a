//! Turns a timeline and a view of it into a Gantt chart, on any plotters backend.

mod axis;
mod backend;
mod bare;
mod bookmark;
mod glyphs;
mod handoffs;
mod lanes;
mod layout;
mod legend;
pub(crate) mod look;
mod markers;
mod measure;
mod overlay;
mod own_words;
mod pools;
mod recorded;
mod roster;
mod selection;
mod stack;
pub mod surface;
mod table;
#[cfg(test)]
mod tests;
pub mod theme;
mod tooltip;
mod view;

use std::ops::Range;

pub use backend::Plotter;
pub use glyphs::name as mark_name;
pub use layout::{Content, Layout, Pages};
pub use markers::Annotation;
pub use overlay::{Overlay, ThreadSpan};
pub use recorded::RecordedChart;
pub use selection::Selection;
pub use stack::Stack;
pub use table::{ChartTable, stretch_text};
pub use theme::Theme;
pub use tooltip::Tooltip;
pub use view::View;

use crate::time::Nanos;
use crate::timeline::{LaneId, Timeline};
use surface::{Corners, Font, Rect, Surface};

pub struct Chart<'a> {
    pub timeline: &'a Timeline,
    pub layout: Layout,
    pub view: View,
    /// The length of time that the overview strip stands for.
    pub extent: Nanos,
    pub annotation: Option<&'a Annotation>,
    pub overlay: &'a Overlay,
    pub theme: &'a Theme,
}

impl Chart<'_> {
    /// The surface is needed only to measure the legend and the notes, which wrap.
    pub fn height(&self, surface: &mut dyn Surface) -> f64 {
        self.note_lines(surface).1
    }

    pub fn draw(&self, surface: &mut dyn Surface) {
        self.draw_overview(surface);
        self.shade_measured(surface);
        self.draw_axis(surface);
        self.draw_rows(surface);
        if let Some(annotation) = self.annotation {
            self.draw_annotation(surface, annotation);
        }
        let mut drawn = Vec::from_iter(self.draw_handoffs(surface));
        drawn.extend(self.draw_marks(surface));
        self.draw_overlay(surface);
        self.draw_legend(surface, &self.symbols(), &drawn);
        self.draw_notes(surface);
    }

    fn draw_rows(&self, surface: &mut dyn Surface) {
        for row in &self.layout.rows {
            let name_at = (0.0, row.rect.middle() + 0.5);
            match &row.content {
                Content::Heading(words) => {
                    surface.text(words, (0.0, row.rect.bottom - 9.0), Font::new(10.0, self.theme.muted));
                }
                Content::Process(words) => {
                    let font = Font::new(11.0, self.theme.muted);
                    let words = surface.shortened(words, self.layout.width, font);
                    let end = surface.text_width(&words, font) + 8.0;
                    surface.fill(
                        &[Rect { left: 0.0, right: end, ..row.rect }],
                        Corners::Square,
                        self.theme.paper,
                    );
                    surface.fill(
                        &[Rect { left: end, ..row.rect.band(1.0) }],
                        Corners::Square,
                        self.theme.grid,
                    );
                    surface.text(&words, name_at, font);
                }
                Content::Pool { pool, open } => self.draw_pool(surface, pool, *open, row.rect),
                &Content::Lane(id) => {
                    let size = if self.layout.is_narrow() || row.rect.height() < 20.0 { 11.0 } else { 13.0 };
                    let font =
                        Font { bold: !matches!(id, LaneId::Core(_)), ..Font::new(size, self.theme.ink) };
                    let name = surface.shortened(&self.lane_name(id), row.rect.left - 6.0, font);
                    surface.text(&name, name_at, font);
                    self.draw_lane(surface, id, row.rect);
                }
                Content::Pager { shown, of, .. } => {
                    let offer = if self.layout.still { "" } else { "  ·  show the next ›" };
                    let words = format!("{} to {} of {of}{offer}", shown.start + 1, shown.end);
                    let font = Font::new(11.0, self.theme.muted);
                    let right = row.rect.left + surface.text_width(&words, font) + 16.0;
                    surface.fill(&[Rect { right, ..row.rect }], Corners::Round, self.theme.grid);
                    surface.text(
                        &words,
                        (row.rect.left + 8.0, name_at.1),
                        Font { color: self.theme.ink, ..font },
                    );
                }
            }
        }
    }

    /// How far across the lanes `x` is, from 0 to 1.
    pub fn fraction_at(&self, x: f64) -> f64 {
        ((x - self.layout.plot.left) / self.layout.plot.width()).clamp(0.0, 1.0)
    }

    pub fn time_at(&self, x: f64) -> f64 {
        self.view.time_at(self.fraction_at(x))
    }

    /// The time that `pixels` stand for, never zero.
    fn time_across(&self, pixels: f64) -> Nanos {
        ((self.view.length() * pixels / self.layout.plot.width()) as Nanos).max(1)
    }

    /// Times out of view land on the nearer edge.
    fn x_of(&self, time: f64) -> f64 {
        let plot = self.layout.plot;
        plot.left + plot.width() * ((time - self.view.from) / self.view.length()).clamp(0.0, 1.0)
    }

    /// The part of `row` that covers `range`.
    fn stretch(&self, range: Range<Nanos>, row: Rect) -> Rect {
        Rect { left: self.x_of(range.start as f64), right: self.x_of(range.end as f64), ..row }
    }

    fn lane_name(&self, id: LaneId) -> String {
        let cast = self.timeline.cast();
        match id {
            LaneId::Gil(_) if cast.gils.len() == 1 => "GIL".into(),
            LaneId::Gil(gil) => format!("{} GIL", cast.gils[gil]),
            LaneId::Thread(thread) => cast.threads[thread].name.clone(),
            LaneId::Core(core) => format!("core {core}"),
        }
    }
}
