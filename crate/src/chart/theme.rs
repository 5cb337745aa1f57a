//! The chart's colours. Thread colours follow Okabe and Ito's colour-blind-safe set, with red kept for trouble.

use plotters::style::RGBColor;

use super::surface::Color;
use crate::timeline::{TEAMS, Tenant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Theme {
    pub paper: Color,
    pub ink: Color,
    pub muted: Color,
    pub grid: Color,
    pub alarm: Color,
    /// For what the reader puts over the lanes.
    pub accent: Color,
    /// How strongly the cores are coloured, so that they stand back from the threads.
    pub core_strength: f64,
    client: Color,
    teams: [Color; TEAMS],
}

const fn hex(rgb: u32) -> Color {
    RGBColor((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

impl Theme {
    pub fn of(dark: bool) -> &'static Self {
        if dark { &Self::DARK } else { &Self::LIGHT }
    }

    pub const LIGHT: Self = Self {
        paper: hex(0xffffff),
        ink: hex(0x1b2230),
        muted: hex(0x5f6b7e),
        grid: hex(0xe9ecf1),
        alarm: hex(0xc2261d),
        accent: hex(0x8a1fb5),
        core_strength: 0.68,
        client: hex(0x8791a1),
        teams: [
            hex(0x0b6fb3),
            hex(0xeba21c),
            hex(0x16a37f),
            hex(0xd285b1),
            hex(0x62b9ea),
            hex(0x7456c4),
            hex(0xbdb338),
        ],
    };

    pub const DARK: Self = Self {
        paper: hex(0x181d26),
        ink: hex(0xe9edf4),
        muted: hex(0x9aa5b6),
        grid: hex(0x272e3a),
        alarm: hex(0xff6b61),
        accent: hex(0xe879ff),
        core_strength: 0.85,
        client: hex(0x8791a1),
        teams: [
            hex(0x4aa3ec),
            hex(0xe5a232),
            hex(0x2fb893),
            hex(0xd88fb8),
            hex(0x9fdaf5),
            hex(0xa28bec),
            hex(0xcfc658),
        ],
    };

    pub fn tenant(&self, tenant: Tenant) -> Color {
        match tenant {
            Tenant::Team(team) => self.teams[team],
            Tenant::Client => self.client,
            Tenant::Stalled => self.alarm,
            Tenant::Nobody => self.paper,
        }
    }

    /// `color` at a strength from 0, the paper, to 1.
    pub fn tint(&self, color: Color, strength: f64) -> Color {
        mix(self.paper, color, strength)
    }

    /// `color`, moved towards the ink until it reads as text on the paper.
    pub fn shade(&self, color: Color) -> Color {
        mix(color, self.ink, 0.45)
    }
}

/// Black or white, whichever reads on `fill`.
pub fn ink_on(fill: Color) -> Color {
    let brightness = 0.299 * f64::from(fill.0) + 0.587 * f64::from(fill.1) + 0.114 * f64::from(fill.2);
    if brightness > 112.0 { hex(0x11151c) } else { hex(0xffffff) }
}

pub fn css(color: Color) -> String {
    format!("#{:02x}{:02x}{:02x}", color.0, color.1, color.2)
}

fn mix(from: Color, to: Color, share: f64) -> Color {
    let channel =
        |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}
