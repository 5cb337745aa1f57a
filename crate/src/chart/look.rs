//! Colour is who, texture is what: how each state is painted, and what it is called.

use super::surface::{Color, Corners, Rect, Surface, Texture};
use super::theme::{Theme, ink_on};
use crate::events::ThreadState;

#[derive(Clone, Copy, Debug)]
pub struct Look {
    pub fill: Color,
    texture: Option<(Texture, Color)>,
    /// Its width and colour.
    outline: Option<(f64, Color)>,
    /// Drawn as a band of this height, not across the lane.
    pub band: Option<f64>,
    /// The fill of a slice too thin to show an outline.
    pub slice: Color,
    pub ink: Color,
}

impl Look {
    pub fn solid(color: Color) -> Self {
        Self { fill: color, texture: None, outline: None, band: None, slice: color, ink: ink_on(color) }
    }

    pub fn of(state: ThreadState, color: Color, theme: &Theme) -> Option<Self> {
        let pale = |strength| Self { ink: theme.shade(color), ..Self::solid(theme.tint(color, strength)) };
        Some(match state {
            ThreadState::Holding => Self::solid(color),
            ThreadState::HoldingNoCore => Self {
                texture: Some((Texture::Dots, theme.alarm)),
                outline: Some((2.0, theme.alarm)),
                slice: theme.tint(theme.alarm, 0.7),
                ink: theme.ink,
                ..pale(0.4)
            },
            ThreadState::HoldingBlocked => {
                Self { texture: Some((Texture::Dots, theme.paper)), ..Self::solid(color) }
            }
            ThreadState::WaitingGil => Self {
                texture: Some((Texture::Hatch, theme.tint(color, 0.4))),
                outline: Some((1.0, theme.tint(color, 0.4))),
                ..pale(0.08)
            },
            ThreadState::Running => {
                Self { outline: Some((1.0, color)), slice: theme.tint(color, 0.55), ..pale(0.22) }
            }
            ThreadState::WaitingCore => {
                Self { texture: Some((Texture::Dots, theme.tint(color, 0.6))), ..pale(0.04) }
            }
            ThreadState::BlockedIo | ThreadState::BlockedLock | ThreadState::BlockedPeer => {
                Self { band: Some(2.0), ink: theme.muted, ..pale(0.6) }
            }
            ThreadState::Absent => return None,
        })
    }

    pub fn paint_spans(&self, surface: &mut dyn Surface, rects: &[Rect]) {
        if let Some(height) = self.band {
            let bands: Vec<_> = rects.iter().map(|rect| rect.band(height)).collect();
            return surface.fill(&bands, Corners::Square, self.fill);
        }
        surface.fill(rects, Corners::Round, self.fill);
        self.paint_texture(surface, rects);
        if let Some((width, color)) = self.outline {
            surface.outline(rects, width, color);
        }
    }

    pub fn paint_slices(&self, surface: &mut dyn Surface, rects: &[Rect]) {
        surface.fill(rects, Corners::Square, self.slice);
        self.paint_texture(surface, rects);
    }

    fn paint_texture(&self, surface: &mut dyn Surface, rects: &[Rect]) {
        if let Some((texture, color)) = self.texture {
            surface.texture(rects, texture, color);
        }
    }

    /// What to put behind a label, if the span itself is too busy to read on.
    pub fn plate(&self, theme: &Theme) -> Option<Color> {
        self.band.map(|_| theme.paper).or(self.texture.map(|_| self.fill))
    }
}

/// What a thread in this state is doing, longest wording first.
pub fn doing(state: ThreadState, has_gil: bool) -> &'static [&'static str] {
    match state {
        ThreadState::Holding => &["running with the GIL", "running"],
        ThreadState::HoldingNoCore => &["holding the GIL without a core", "GIL but no core", "no core"],
        ThreadState::HoldingBlocked => &["asleep with the GIL", "asleep"],
        ThreadState::WaitingGil => &["waiting for the GIL", "waiting"],
        ThreadState::Running if has_gil => &["running without the GIL", "no GIL"],
        ThreadState::Running => &["running"],
        ThreadState::WaitingCore => &["waiting for a core", "no core"],
        ThreadState::BlockedIo => &["blocked on I/O"],
        ThreadState::BlockedLock => &["blocked on a lock", "blocked"],
        ThreadState::BlockedPeer => &["waiting for another thread", "blocked"],
        ThreadState::Absent => &["not running"],
    }
}
