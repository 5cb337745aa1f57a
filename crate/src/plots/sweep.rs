//! A sweep as curves: a panel for each figure, a curve for each value of the second field.

use super::scale::Scale;
use crate::chart::surface::{Align, Color, Corners, Font, Point, Rect, Surface};
use crate::chart::{Theme, Tooltip};
use crate::explore::sweep::Sweep;
use crate::explore::{Batch, Estimate, Metric, magnitude, shown};
use crate::time::{readable, three_digits};
use crate::timeline::{TEAMS, Tenant};

/// Each colour is used with two shapes of point.
pub const MOST_CURVES: usize = 2 * TEAMS;
const SIDE_BY_SIDE_FROM: f64 = 640.0;
const PANEL_HEIGHT: f64 = 270.0;
const KEY_LINE: f64 = 20.0;
const KEY_COLUMN: f64 = 104.0;
/// How far from a point the pointer may be.
const REACH: f64 = 28.0;

pub struct SweepPlot<'a> {
    sweep: &'a Sweep,
    width: f64,
    /// There is none if the first field's values are words.
    scale: Option<Scale>,
    /// Each value of the first field, and how far across it lies, from left to right.
    columns: Vec<(usize, f64)>,
}

struct Panel<'a> {
    metric: &'a Metric,
    area: Rect,
    scale: Scale,
}

fn segment(surface: &mut dyn Surface, from: Point, to: Point, color: Color) {
    let length = (to.0 - from.0).hypot(to.1 - from.1).max(f64::MIN_POSITIVE);
    let (dx, dy) = ((from.1 - to.1) / length, (to.0 - from.0) / length);
    let corners = [(from, 1.0), (to, 1.0), (to, -1.0), (from, -1.0)];
    surface.polygon(&corners.map(|((x, y), side)| (x + side * dx, y + side * dy)), color);
}

fn dot(surface: &mut dyn Surface, (x, y): Point, radius: f64, curve: usize, color: Color) {
    let (corners, radius) = if curve < TEAMS { (16, radius) } else { (4, 1.5 * radius) };
    let angles = (0..corners).map(|corner| f64::from(corner) * std::f64::consts::TAU / f64::from(corners));
    let points: Vec<Point> =
        angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect();
    surface.polygon(&points, color);
}

impl<'a> SweepPlot<'a> {
    pub fn new(sweep: &'a Sweep, width: f64) -> Self {
        let values = &sweep.axes[0].values;
        let amounts: Option<Vec<f64>> = values.iter().map(magnitude).collect();
        let amounts = amounts.filter(|amounts| amounts.len() > 1);
        let scale = amounts.as_deref().map(Scale::across);
        let share = |index: usize| match scale.zip(amounts.as_ref()) {
            Some((scale, amounts)) => scale.share(amounts[index]),
            None => (index as f64 + 0.5) / values.len() as f64,
        };
        let mut columns: Vec<_> = (0..values.len()).map(|index| (index, share(index))).collect();
        columns.sort_by(|a, b| a.1.total_cmp(&b.1));
        Self { sweep, width, scale, columns }
    }

    pub fn curves(&self) -> usize {
        self.sweep.jobs() / self.columns.len()
    }

    fn key_columns(&self) -> usize {
        ((self.width / KEY_COLUMN) as usize).max(1)
    }

    fn key_height(&self) -> f64 {
        let lines = 1 + self.curves().div_ceil(self.key_columns());
        if self.sweep.axes.len() > 1 { lines as f64 * KEY_LINE + 8.0 } else { 0.0 }
    }

    fn panels_across(&self) -> usize {
        if self.width < SIDE_BY_SIDE_FROM { 1 } else { self.sweep.figures.len().clamp(1, 2) }
    }

    pub fn height(&self) -> f64 {
        self.key_height() + self.sweep.figures.len().div_ceil(self.panels_across()) as f64 * PANEL_HEIGHT
    }

    fn panels(&self) -> impl Iterator<Item = Panel<'a>> {
        let (sweep, across, top) = (self.sweep, self.panels_across(), self.key_height());
        let pitch = ((self.width + 24.0) / across as f64).floor();
        sweep.figures.iter().enumerate().map(move |(index, metric)| {
            let estimates = (0..sweep.jobs()).filter_map(|point| sweep.estimate(point, metric));
            // One seed's zero is drawn at the foot, and does not rule out a logarithmic scale.
            let ends = estimates
                .flat_map(|of| [if of.least > 0.0 { of.least } else { of.median }, of.median, of.most]);
            let ends: Vec<f64> = ends.filter(|end| end.is_finite()).collect();
            let (left, top) = ((index % across) as f64 * pitch, top + (index / across) as f64 * PANEL_HEIGHT);
            let area = Rect::new(left + 52.0, top + 34.0, pitch - 86.0, PANEL_HEIGHT - 84.0);
            Panel { metric, area, scale: Scale::upwards(&ends) }
        })
    }

    /// A curve's points that have a value: each one's number, and its least, median and most on the panel.
    fn places(&self, panel: &Panel, curve: usize) -> Vec<Option<(usize, [Point; 3])>> {
        // Words have room between them, so their points stand side by side.
        let room = (panel.area.width() / (2 * self.sweep.jobs()) as f64).min(10.0);
        let aside =
            if self.scale.is_some() { 0.0 } else { room * (curve as f64 + 0.5 - self.curves() as f64 / 2.0) };
        let place = |&(index, share): &(usize, f64)| {
            let point = curve * self.columns.len() + index;
            let Estimate { least, median, most } = self.sweep.estimate(point, panel.metric)?;
            let x = panel.area.left + share * panel.area.width() + aside;
            let at = |value| (x, panel.area.bottom - panel.scale.share(value) * panel.area.height());
            median.is_finite().then(|| (point, [least, median, most].map(at)))
        };
        self.columns.iter().map(place).collect()
    }

    fn points(&self) -> Vec<(usize, Point)> {
        let curves =
            self.panels().flat_map(|panel| (0..self.curves()).map(move |curve| self.places(&panel, curve)));
        curves.flatten().flatten().map(|(point, [_, median, _])| (point, median)).collect()
    }

    fn nearest_of(&self, (x, y): Point, is_wanted: impl Fn(usize, f64) -> bool) -> Option<(usize, Point)> {
        let away = |at: Point| (at.0 - x).hypot(at.1 - y);
        let wanted = self.points().into_iter().filter(|&(point, at)| is_wanted(point, away(at)));
        wanted.min_by(|a, b| away(a.1).total_cmp(&away(b.1)))
    }

    pub fn nearest(&self, to: Point) -> Option<usize> {
        self.nearest_of(to, |_, away| away < REACH).map(|(point, _)| point)
    }

    /// A point has a place on each panel. This is the one nearest to `near`.
    pub fn place_of(&self, point: usize, near: Point) -> Point {
        self.nearest_of(near, |found, _| found == point).map_or(near, |(_, at)| at)
    }

    pub fn neighbour(&self, point: usize, right: isize, down: isize) -> usize {
        let across = self.columns.len();
        let column = self.columns.iter().position(|(index, _)| *index == point % across).unwrap_or(0);
        let curve = (point / across).saturating_add_signed(down).min(self.curves() - 1);
        curve * across + self.columns[column.saturating_add_signed(right).min(across - 1)].0
    }

    pub fn tooltip(&self, point: usize) -> Tooltip {
        let line = |metric: &Metric| {
            format!("{}: {}", metric.label().replace(':', ","), self.sweep.cell(point, metric))
        };
        Tooltip { title: self.sweep.name(point), lines: self.sweep.figures.iter().map(line).collect() }
    }

    pub fn draw(&self, surface: &mut dyn Surface, chosen: Option<usize>, theme: &Theme) {
        let color = |curve: usize| theme.tenant(Tenant::Team(curve % TEAMS));
        if let Some(axis) = self.sweep.axes.get(1) {
            surface.text(&axis.field.label, (0.0, 10.0), Font::new(12.0, theme.muted));
            for (curve, value) in axis.values.iter().enumerate() {
                let (column, line) = (curve % self.key_columns(), curve / self.key_columns() + 1);
                let (x, y) = (column as f64 * KEY_COLUMN, 10.0 + line as f64 * KEY_LINE);
                let font = Font::new(12.0, theme.ink);
                segment(surface, (x, y), (x + 18.0, y), color(curve));
                dot(surface, (x + 9.0, y), 3.2, curve, color(curve));
                let words = surface.shortened(&shown(value), KEY_COLUMN - 28.0, font);
                surface.text(&words, (x + 24.0, y), font);
            }
        }
        for panel in self.panels() {
            let curves: Vec<_> = (0..self.curves()).map(|curve| self.places(&panel, curve)).collect();
            let joins = |curve: usize| {
                let pairs = curves[curve].array_windows().filter(|_| self.scale.is_some());
                pairs.filter_map(|&[from, to]| Some((from?.1, to?.1)))
            };
            for curve in 0..curves.len() {
                for (from, to) in joins(curve) {
                    // The overlap hides the seam between two pieces of a band.
                    let band = [from[0], (to[0].0 + 0.5, to[0].1), (to[2].0 + 0.5, to[2].1), from[2]];
                    surface.polygon(&band, theme.tint(color(curve), 0.16));
                }
            }
            self.draw_axes(surface, &panel, theme);
            for (curve, places) in curves.iter().enumerate() {
                joins(curve).for_each(|(from, to)| segment(surface, from[1], to[1], color(curve)));
                for &(point, [least, median, most]) in places.iter().flatten() {
                    let bar =
                        Rect { left: least.0 - 0.5, right: least.0 + 0.5, top: most.1, bottom: least.1 };
                    surface.fill(&[bar], Corners::Square, color(curve));
                    if chosen == Some(point) {
                        dot(surface, median, 7.5, curve, theme.ink);
                        dot(surface, median, 5.5, curve, theme.paper);
                    }
                    dot(surface, median, if self.scale.is_some() { 3.2 } else { 4.5 }, curve, color(curve));
                }
            }
        }
    }

    fn draw_axes(&self, surface: &mut dyn Surface, &Panel { metric, area, scale }: &Panel, theme: &Theme) {
        let (small, axis) = (Font::new(11.0, theme.muted), &self.sweep.axes[0]);
        let (bold, centred) = (Font::new(13.0, theme.ink).bold(), small.aligned(Align::Center));
        let title = surface.shortened(&(metric.label() + scale.remark()), area.width() + 52.0, bold);
        surface.text(&title, (area.left - 52.0, area.top - 24.0), bold);
        for value in scale.ticks(6) {
            let y = (area.bottom - scale.share(value) * area.height()).round();
            surface.fill(&[Rect { top: y, bottom: y + 1.0, ..area }], Corners::Square, theme.grid);
            surface.text(&metric.show(value), (area.left - 8.0, y), small.aligned(Align::Right));
        }
        let name = |value: f64| match axis.values[0].is_string() && value > 0.0 {
            true => readable(value as u64),
            false if value < 0.0 => format!("−{}", three_digits(-value)),
            false => three_digits(value),
        };
        let ticks: Vec<(f64, String)> = match self.scale.filter(|_| self.columns.len() > 8) {
            Some(scale) => {
                scale.ticks(7).into_iter().map(|value| (scale.share(value), name(value))).collect()
            }
            None => self.columns.iter().map(|&(index, share)| (share, shown(&axis.values[index]))).collect(),
        };
        let mut free_from = f64::MIN;
        for (share, words) in ticks {
            let (x, half) = (area.left + share * area.width(), surface.text_width(&words, small) / 2.0);
            let centre = x.min(area.right + 10.0 - half);
            surface.fill(&[Rect { left: x - 0.5, right: x + 0.5, ..area }], Corners::Square, theme.grid);
            if centre - half >= free_from {
                surface.text(&words, (centre, area.bottom + 14.0), centred);
                free_from = centre + half + 6.0;
            }
        }
        if let Some(share) =
            self.scale.zip(magnitude(&axis.field.value)).and_then(|(scale, now)| scale.within(now))
        {
            let x = area.left + share * area.width();
            let dashes = (0..(area.height() / 6.0) as u32).map(|dash| area.top + 6.0 * f64::from(dash));
            let dashes: Vec<Rect> = dashes.map(|top| Rect::new(x - 0.5, top, 1.0, 3.0)).collect();
            surface.fill(&dashes, Corners::Square, theme.muted);
            surface.text("now", (x, area.top - 8.0), centred);
        }
        let label = axis.field.label.clone() + self.scale.map_or("", Scale::remark);
        let label = surface.shortened(&label, area.width(), small);
        surface.text(&label, (area.left + area.width() / 2.0, area.bottom + 32.0), centred);
    }
}
