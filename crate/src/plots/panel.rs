//! What the plots share: small panels in a stack, their axes, and a key.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::chart::Theme;
use crate::chart::look::Look;
use crate::chart::surface::{Align, Corners, Font, Rect, Surface};
use crate::time::{Nanos, readable};

/// No more series than this get a panel.
pub const MOST_PANELS: usize = 5;
/// From the top of one panel's title to the next.
const PITCH: f64 = 98.0;
const TITLE: f64 = 28.0;
const MARGIN: f64 = 46.0;
pub const AXIS: f64 = 18.0;
const KEY_COLUMN: f64 = 150.0;
const KEY_LINE: f64 = 20.0;

pub struct Panel {
    pub area: Rect,
}

pub fn stack_height(panels: usize) -> f64 {
    if panels == 0 { 0.0 } else { panels as f64 * PITCH + AXIS - 8.0 }
}

pub fn small(theme: &Theme) -> Font {
    Font::new(11.0, theme.muted)
}

impl Panel {
    pub fn new(index: usize, width: f64) -> Self {
        Self { area: Rect::new(MARGIN, index as f64 * PITCH + TITLE, width - MARGIN, PITCH - TITLE - 12.0) }
    }

    pub fn title(&self, surface: &mut dyn Surface, name: &str, remark: &str, theme: &Theme) {
        let (bold, y) = (Font::new(12.0, theme.ink).bold(), self.area.top - 18.0);
        let room = self.area.right - surface.text_width(remark, small(theme)) - 8.0;
        let name = surface.shortened(name, room, bold);
        surface.text(&name, (0.0, y), bold);
        let after = surface.text_width(&name, bold) + 8.0;
        surface.text(remark, (after, y), small(theme));
    }

    /// A rule across, at a share of the height.
    pub fn level(&self, surface: &mut dyn Surface, share: f64, label: &str, theme: &Theme) {
        let y = self.area.bottom - share * self.area.height();
        surface.fill(&[Rect { top: y, bottom: y + 1.0, ..self.area }], Corners::Square, theme.grid);
        surface.text(label, (self.area.left - 6.0, y), small(theme).aligned(Align::Right));
    }

    /// A rule down, at a share of the width. Only the last panel of a stack is `labelled`.
    pub fn tick(&self, surface: &mut dyn Surface, share: f64, label: Option<&str>, theme: &Theme) {
        let x = self.x(share).min(self.area.right - 1.0);
        surface.fill(&[Rect { left: x, right: x + 1.0, ..self.area }], Corners::Square, theme.grid);
        if let Some(label) = label {
            let centre = x.min(self.area.right - surface.text_width(label, small(theme)) / 2.0);
            surface.text(label, (centre, self.area.bottom + 13.0), small(theme).aligned(Align::Center));
        }
    }

    pub fn time_axis(&self, surface: &mut dyn Surface, elapsed: Nanos, labelled: bool, theme: &Theme) {
        let end = elapsed.max(1) as f64;
        for time in RangedCoordf64::from(0.0..end).key_points((self.area.width() / 64.0) as usize) {
            let label = if time == 0.0 { "0".to_owned() } else { readable(time as Nanos) };
            self.tick(surface, time / end, labelled.then_some(&label), theme);
        }
    }

    pub fn x(&self, share: f64) -> f64 {
        self.area.left + share * self.area.width()
    }

    /// The part between two shares of the width, and two of the height.
    pub fn part(&self, (from, to): (f64, f64), (low, high): (f64, f64)) -> Rect {
        let y = |share: f64| self.area.bottom - share * self.area.height();
        Rect { left: self.x(from), right: self.x(to), top: y(high), bottom: y(low) }
    }
}

fn key_columns(width: f64) -> usize {
    ((width / KEY_COLUMN) as usize).max(1)
}

pub fn key_height(entries: usize, width: f64) -> f64 {
    entries.div_ceil(key_columns(width)) as f64 * KEY_LINE + 6.0
}

pub fn draw_key(surface: &mut dyn Surface, entries: &[(Look, String)], top: f64, width: f64, theme: &Theme) {
    let columns = key_columns(width);
    let pitch = (width / columns as f64).floor();
    for (index, (look, words)) in entries.iter().enumerate() {
        let (column, line) = ((index % columns) as f64, (index / columns) as f64);
        let swatch = Rect::new(column * pitch, top + 10.0 + line * KEY_LINE, 16.0, 12.0);
        look.paint_spans(surface, &[swatch]);
        let words = surface.shortened(words, pitch - 24.0, small(theme));
        surface.text(&words, (swatch.right + 6.0, swatch.middle() + 0.5), small(theme));
    }
}
