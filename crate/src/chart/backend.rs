//! A [`Surface`] over any plotters backend.

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color as _, FontDesc, FontFamily, FontStyle, TextStyle};
use plotters_backend::{BackendCoord, DrawingBackend, DrawingErrorKind};

use super::surface::{Align, Color, Corners, Font, Point, Rect, Surface, Texture};

type Drawn<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

pub struct Plotter<B: DrawingBackend> {
    backend: B,
    /// Backend pixels to a CSS pixel.
    scale: f64,
    outcome: Drawn<B>,
}

impl<B: DrawingBackend> Plotter<B> {
    pub fn new(backend: B, scale: f64) -> Self {
        Self { backend, scale, outcome: Ok(()) }
    }

    /// Completes the picture, or gives the first error that the backend met.
    pub fn finish(mut self) -> Drawn<B> {
        self.outcome?;
        self.backend.present()
    }

    fn pixel(&self, (x, y): Point) -> BackendCoord {
        ((x * self.scale).round() as i32, (y * self.scale).round() as i32)
    }

    fn attempt(&mut self, draw: impl FnOnce(&mut B) -> Drawn<B>) {
        if self.outcome.is_ok() {
            self.outcome = draw(&mut self.backend);
        }
    }

    fn style(&self, font: Font) -> TextStyle<'static> {
        let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
        let across = match font.align {
            Align::Left => HPos::Left,
            Align::Center => HPos::Center,
            Align::Right => HPos::Right,
        };
        let face = FontDesc::new(FontFamily::Name(Font::FAMILY), font.size * self.scale, weight);
        face.color(&font.color).pos(Pos::new(across, VPos::Center))
    }

    fn hatch(&mut self, rect: Rect, color: Color) {
        for x in multiples_of_pitch(rect.left - rect.height(), rect.right) {
            let (enter, leave) = (x.max(rect.left), (x + rect.height()).min(rect.right));
            let [from, to] = [enter, leave].map(|along| self.pixel((along, rect.bottom - (along - x))));
            let stroke = color.stroke_width(self.scale.round() as u32);
            self.attempt(|backend| backend.draw_line(from, to, &stroke));
        }
    }

    fn dot(&mut self, rect: Rect, color: Color) {
        for x in multiples_of_pitch(rect.left, rect.right - 2.0) {
            let dots = multiples_of_pitch(rect.top, rect.bottom - 2.0).map(|y| Rect::new(x, y, 2.0, 2.0));
            self.fill(&dots.collect::<Vec<_>>(), Corners::Square, color);
        }
    }
}

fn multiples_of_pitch(from: f64, to: f64) -> impl Iterator<Item = f64> {
    let [first, last] = [from, to].map(|edge| (edge / Texture::PITCH).ceil() as i32);
    (first..last).map(|index| f64::from(index) * Texture::PITCH)
}

impl<B: DrawingBackend> Surface for Plotter<B> {
    fn fill(&mut self, rects: &[Rect], _: Corners, color: Color) {
        for rect in rects {
            let (from, to) = (self.pixel((rect.left, rect.top)), self.pixel((rect.right, rect.bottom)));
            self.attempt(|backend| backend.draw_rect(from, to, &color, true));
        }
    }

    fn texture(&mut self, rects: &[Rect], texture: Texture, color: Color) {
        for &rect in rects {
            match texture {
                Texture::Hatch => self.hatch(rect, color),
                Texture::Dots => self.dot(rect, color),
            }
        }
    }

    fn outline(&mut self, rects: &[Rect], width: f64, color: Color) {
        let stroke = color.stroke_width((width * self.scale).round() as u32);
        for rect in rects.iter().map(|rect| rect.grown(-width / 2.0)) {
            let (from, to) = (self.pixel((rect.left, rect.top)), self.pixel((rect.right, rect.bottom)));
            self.attempt(|backend| backend.draw_rect(from, to, &stroke, false));
        }
    }

    fn polygon(&mut self, points: &[Point], color: Color) {
        let pixels: Vec<_> = points.iter().map(|&point| self.pixel(point)).collect();
        self.attempt(|backend| backend.fill_polygon(pixels, &color));
    }

    fn text(&mut self, text: &str, at: Point, font: Font) {
        let (style, at) = (self.style(font), self.pixel(at));
        self.attempt(|backend| backend.draw_text(text, &style, at));
    }

    fn text_width(&mut self, text: &str, font: Font) -> f64 {
        let size = self.backend.estimate_text_size(text, &self.style(font));
        size.map_or(0.0, |(width, _)| f64::from(width) / self.scale)
    }
}
