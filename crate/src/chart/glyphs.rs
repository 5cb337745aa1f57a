//! The shape and the words for each kind of marker. They differ in shape, so that colour is never needed.

use std::f64::consts::TAU;

use super::surface::{Corners, Point, Rect, Surface};
use super::theme::Theme;
use crate::timeline::Mark;

pub fn name(mark: Mark) -> &'static str {
    match mark {
        Mark::Timeout => "timeout",
        Mark::DropRequest => "drop request",
        Mark::Acknowledged => "acknowledged",
        Mark::FutileWake => "futile wake-up",
        Mark::HandOffLost => "unfair hand-off",
        Mark::UpdateLost => "lost update",
        Mark::DeadlineMissed => "missed deadline",
        Mark::FreedInUse => "object freed in use",
        Mark::Signal => "Ctrl-C",
    }
}

pub(super) fn meaning(mark: Mark) -> &'static str {
    match mark {
        Mark::Timeout => "a switch interval of waiting ran out",
        Mark::Acknowledged => "it was made to let go, and now knows that another thread took the GIL",
        Mark::DropRequest => "it asked the holder to let go",
        Mark::FutileWake => "it woke, and found the GIL taken again",
        Mark::HandOffLost => "it had asked, and another waiter got the GIL",
        Mark::UpdateLost => "it wrote over a change made since it read",
        Mark::DeadlineMissed => "its pass ended late",
        Mark::FreedInUse => "it took a reference count to zero too soon",
        Mark::Signal => "only this thread can handle it",
    }
}

/// An arrow from `tail` that is `reach` long: downwards when positive.
pub(super) fn arrow(surface: &mut dyn Surface, (x, tail): Point, reach: f64, theme: &Theme) {
    let (tip, neck) = (tail + reach, tail + reach - 6.0_f64.copysign(reach));
    let shaft = Rect { left: x - 0.75, right: x + 0.75, top: tail.min(neck), bottom: tail.max(neck) };
    surface.fill(&[shaft], Corners::Square, theme.alarm);
    surface.polygon(&[(x - 3.5, neck), (x + 3.5, neck), (x, tip)], theme.alarm);
}

/// A thin arrow in any direction.
pub(super) fn slanted_arrow(surface: &mut dyn Surface, tail: Point, tip: Point, theme: &Theme) {
    let (across, down) = (tip.0 - tail.0, tip.1 - tail.1);
    let length = (across * across + down * down).sqrt();
    let (dx, dy) = (across / length, down / length);
    let side = [(length, 0.6), (6.5, 0.6), (6.5, 3.2), (0.0, 0.0)];
    let outline = side.into_iter().chain(side.into_iter().rev().map(|(back, out): Point| (back, -out)));
    let points = outline.map(|(back, out)| (tip.0 - back * dx - out * dy, tip.1 - back * dy + out * dx));
    surface.polygon(&points.collect::<Vec<_>>(), theme.ink);
}

/// Corners evenly spread round a circle from the top, at each of `radii` in turn.
fn star(corners: usize, radii: &[f64]) -> Vec<Point> {
    let corner = |index: usize| {
        let radius = radii[index % radii.len()];
        let (sin, cos) = libm::sincos(TAU * index as f64 / corners as f64);
        (radius * sin, -radius * cos)
    };
    (0..corners).map(corner).collect()
}

fn cross() -> Vec<Point> {
    let arm = [(0.0, -2.2), (3.4, -5.6), (5.6, -3.4)];
    (0..12).map(|corner| (0..corner / 3).fold(arm[corner % 3], |(x, y): Point, _| (-y, x))).collect()
}

pub(super) fn draw(surface: &mut dyn Surface, mark: Mark, (x, y): Point, theme: &Theme) {
    let outline: &[Point] = match mark {
        Mark::DropRequest => return arrow(surface, (x, y - 6.0), 12.0, theme),
        Mark::Timeout => &[(-3.2, -4.5), (3.2, -4.5), (0.7, 0.0), (3.2, 4.5), (-3.2, 4.5), (-0.7, 0.0)],
        Mark::Acknowledged => {
            &[(-5.5, 0.3), (-3.7, -1.5), (-1.5, 0.9), (4.0, -5.0), (5.8, -3.2), (-1.5, 4.6)]
        }
        Mark::FutileWake => &star(4, &[5.0, 4.0]),
        Mark::HandOffLost => &star(16, &[5.5]),
        Mark::UpdateLost => &cross(),
        Mark::DeadlineMissed => &[(-5.5, -5.0), (5.5, -5.0), (0.0, 5.5)],
        Mark::FreedInUse => &star(16, &[9.0, 4.5]),
        Mark::Signal => &[(3.0, -9.0), (-5.0, 1.5), (-0.8, 1.5), (-3.0, 9.0), (5.0, -1.5), (0.8, -1.5)],
    };
    let mut paint = |scale: f64, color| {
        let points: Vec<_> = outline.iter().map(|(dx, dy)| (x + dx * scale, y + dy * scale)).collect();
        surface.polygon(&points, color);
    };
    // A rim of paper parts it from a solid span. Futile wake-ups are too many for that, and sit on pale ones.
    if mark != Mark::FutileWake {
        paint(1.3, theme.paper);
    }
    // Red is kept for trouble.
    paint(1.0, if matches!(mark, Mark::Timeout | Mark::Acknowledged) { theme.ink } else { theme.alarm });
    if mark == Mark::HandOffLost {
        paint(0.55, theme.paper);
    }
}
