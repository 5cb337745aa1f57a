//! Predicted against measured, twice: on equal log axes, and as a ratio, where a band is wide enough to see.

use std::f64::consts::TAU;
use std::ops::Range;

use plotters::coord::combinators::{IntoLogRange, LogCoord};
use plotters::coord::ranged1d::Ranged;

use super::{Figure, Survey};
use crate::chart::Theme;
use crate::chart::surface::{Align, Color, Corners, Font, Point, Rect, Surface};
use crate::plots::short;
use crate::time::three_digits;
use crate::timeline::Tenant;

pub(super) const MISSES_NUMBERED: usize = 5;
const SIDE_BY_SIDE: f64 = 860.0;
const MARGIN_LEFT: f64 = 46.0;
const TITLE: f64 = 30.0;
const FOOT: f64 = 44.0;
const RATIOS: [(f64, &str); 7] = [
    (1.0 / 3.0, "÷ 3"),
    (0.5, "÷ 2"),
    (0.8, "−20%"),
    (1.0, "equal"),
    (1.25, "+25%"),
    (2.0, "× 2"),
    (3.0, "× 3"),
];
const WIDEST_RATIO: f64 = 3.3;
/// How far from a point the pointer may be. A fingertip needs this much.
const REACH: f64 = 24.0;

/// The true ratio of a point that is drawn at the strip's edge, and nothing for any other.
fn beyond_the_edge(figure: &Figure) -> String {
    let ratio = figure.prediction.map_or(1.0, |prediction| prediction.value / figure.measured);
    let (sign, factor) = if ratio < 1.0 { ('÷', 1.0 / ratio) } else { ('×', ratio) };
    match factor {
        ..=WIDEST_RATIO => String::new(),
        f64::INFINITY => " (off the scale)".into(),
        _ => format!(" ({sign} {})", three_digits(factor)),
    }
}

/// A log axis. Values beyond its ends are drawn at them.
struct Axis {
    scale: LogCoord<f64>,
    values: Range<f64>,
}

impl Axis {
    fn new(values: Range<f64>) -> Self {
        Self { scale: values.clone().log_scale().into(), values }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        // Plotters maps to whole numbers, which would be coarse on a dense screen.
        const STEPS: i32 = 10_000;
        let step = self.scale.map(&value.clamp(self.values.start, self.values.end), (0, STEPS));
        from + (to - from) * f64::from(step) / f64::from(STEPS)
    }
}

pub struct Plot<'a> {
    survey: &'a Survey,
    theme: &'a Theme,
    values: Axis,
    ratios: Axis,
    scatter: Rect,
    strip: Rect,
}

impl<'a> Plot<'a> {
    /// The axes follow from the measurements alone, so nothing moves as predictions come in.
    pub fn new(survey: &'a Survey, width: f64, theme: &'a Theme) -> Self {
        let measured = || survey.figures().iter().map(|figure| figure.measured);
        let values = Axis::new(measured().fold(1.0, f64::min) / 3.0..measured().fold(1.0, f64::max) * 3.0);
        let side = if width < SIDE_BY_SIDE { width - MARGIN_LEFT - 8.0 } else { width * 0.33 };
        let side = side.clamp(1.0, 440.0).round();
        let scatter = Rect::new(MARGIN_LEFT, TITLE, side, side);
        let strip = match width < SIDE_BY_SIDE {
            true => Rect::new(MARGIN_LEFT, scatter.bottom + FOOT + TITLE, width - MARGIN_LEFT - 8.0, 260.0),
            false => Rect { left: scatter.right + MARGIN_LEFT + 32.0, right: width - 8.0, ..scatter },
        };
        Self { survey, theme, values, ratios: Axis::new(1.0 / WIDEST_RATIO..WIDEST_RATIO), scatter, strip }
    }

    pub fn height(&self) -> f64 {
        self.strip.bottom + FOOT
    }

    fn pitch(&self) -> f64 {
        self.strip.width() / self.survey.figures().len().max(1) as f64
    }

    /// Where a value of this figure lies in the scatter and in the strip.
    fn places(&self, index: usize, value: f64) -> [Point; 2] {
        let (measured, Self { scatter, strip, .. }) = (self.survey.figures()[index].measured, self);
        let x = self.values.place(measured, scatter.left, scatter.right);
        let column = strip.left + self.pitch() * (index as f64 + 0.5);
        [
            (x, self.values.place(value, scatter.bottom, scatter.top)),
            (column, self.ratios.place(value / measured, strip.bottom, strip.top)),
        ]
    }

    fn points(&self, index: usize) -> Vec<Point> {
        let prediction = self.survey.figures().get(index).and_then(|figure| figure.prediction);
        prediction.map_or(Vec::new(), |prediction| self.places(index, prediction.value).into())
    }

    /// The figure whose point is nearest, if any is near.
    pub fn figure_at(&self, (x, y): Point) -> Option<usize> {
        let distances = (0..self.survey.figures().len()).flat_map(|index| {
            self.points(index).into_iter().map(move |at| (index, (at.0 - x).hypot(at.1 - y)))
        });
        distances
            .filter(|&(_, away)| away <= REACH)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    pub fn draw(&self, surface: &mut dyn Surface, selected: Option<usize>) {
        self.draw_scatter_axes(surface);
        self.draw_strip_axes(surface);
        let (figures, theme) = (self.survey.figures(), self.theme);
        let bar = (self.pitch() * 0.36).clamp(0.5, 4.0);
        for (index, figure) in figures.iter().enumerate() {
            let [low, high] = [figure.band.start(), figure.band.end()].map(|&edge| self.places(index, edge));
            let bars = [0, 1].map(|panel| {
                let ((x, bottom), (_, top)) = (low[panel], high[panel]);
                Rect { left: x - bar, right: x + bar, top, bottom }
            });
            surface.fill(&bars, Corners::Square, theme.tint(self.color(figure), 0.22));
        }
        let radius = (self.pitch() * 0.6).clamp(2.2, 3.5);
        for (index, figure) in figures.iter().enumerate() {
            let missed = figure.prediction.is_some_and(|prediction| !prediction.is_in_band());
            for at in self.points(index) {
                self.draw_point(surface, figure, at, radius, missed.then_some(theme.alarm));
            }
        }
        let font = Font::new(11.0, theme.alarm).bold().aligned(Align::Center);
        for (rank, index) in (1..=MISSES_NUMBERED).zip(self.survey.misses()) {
            let (x, y) = self.points(index)[1];
            surface.text(
                &format!("{rank}{}", beyond_the_edge(&figures[index])),
                (x, y + 14.0_f64.copysign(y - self.strip.middle())),
                font,
            );
        }
        if let Some(index) = selected {
            for at in self.points(index) {
                self.draw_point(surface, &figures[index], at, radius + 2.0, Some(theme.ink));
            }
        }
    }

    fn color(&self, figure: &Figure) -> Color {
        self.theme.tenant(Tenant::leading(figure.set))
    }

    /// Sets differ in shape as well as colour: discs, diamonds, then triangles.
    fn draw_point(
        &self,
        surface: &mut dyn Surface,
        figure: &Figure,
        (x, y): Point,
        radius: f64,
        ring: Option<Color>,
    ) {
        let (corners, stretch) = [(20, 1.0), (4, 1.3), (3, 1.45)][figure.set.min(2)];
        let mut paint = |radius: f64, color| {
            let corner = |index| {
                let (sin, cos) = (TAU * f64::from(index) / f64::from(corners)).sin_cos();
                (x + stretch * radius * sin, y + stretch * radius * cos)
            };
            surface.polygon(&(0..corners).map(corner).collect::<Vec<_>>(), color);
        };
        if let Some(color) = ring {
            paint(radius + 3.0, color);
            paint(radius + 1.3, self.theme.paper);
        }
        paint(radius, self.color(figure));
    }

    fn draw_captions(&self, surface: &mut dyn Surface, panel: Rect, title: &str, foot: &str) {
        surface.text(
            title,
            (panel.left - MARGIN_LEFT, panel.top - 20.0),
            Font::new(13.0, self.theme.ink).bold(),
        );
        let font = Font::new(11.5, self.theme.muted).aligned(Align::Center);
        surface.text(foot, (panel.left.midpoint(panel.right), panel.bottom + 30.0), font);
    }

    fn draw_level(&self, surface: &mut dyn Surface, panel: Rect, y: f64, label: &str, color: Color) {
        surface.fill(&[Rect { top: y - 0.5, bottom: y + 0.5, ..panel }], Corners::Square, color);
        surface.text(label, (panel.left - 6.0, y), Font::new(11.0, self.theme.muted).aligned(Align::Right));
    }

    fn draw_scatter_axes(&self, surface: &mut dyn Surface) {
        let (panel, theme) = (self.scatter, self.theme);
        self.draw_captions(
            surface,
            panel,
            "Predicted against measured",
            "measured, in ms, passes or requests a second",
        );
        let decades =
            (-9..12).map(|power| 10_f64.powi(power)).filter(|value| self.values.values.contains(value));
        for value in decades {
            let (x, label) = (self.values.place(value, panel.left, panel.right), short(value));
            self.draw_level(
                surface,
                panel,
                self.values.place(value, panel.bottom, panel.top),
                &label,
                theme.grid,
            );
            surface.fill(&[Rect { left: x - 0.5, right: x + 0.5, ..panel }], Corners::Square, theme.grid);
            surface.text(
                &label,
                (x, panel.bottom + 12.0),
                Font::new(11.0, theme.muted).aligned(Align::Center),
            );
        }
        let Rect { left, top, right, bottom } = panel;
        let equal = [(left, bottom), (right, top), (right, top + 1.4), (left + 1.4, bottom)];
        surface.polygon(&equal, theme.tint(theme.muted, 0.6));
    }

    fn draw_strip_axes(&self, surface: &mut dyn Surface) {
        let (panel, theme) = (self.strip, self.theme);
        self.draw_captions(surface, panel, "Predicted ÷ measured", "each figure, with its band as a bar");
        for (ratio, label) in RATIOS {
            let color = if ratio == 1.0 { theme.tint(theme.muted, 0.6) } else { theme.grid };
            self.draw_level(surface, panel, self.ratios.place(ratio, panel.bottom, panel.top), label, color);
        }
    }
}
