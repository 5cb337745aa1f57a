//! A [`Surface`] on an HTML canvas. Text goes through plotters-canvas; this adds what that
//! lacks: device pixels, batches, textures, and measuring text without touching the layout.

use plotters_canvas::CanvasBackend;
use wasm_bindgen::{JsCast, JsError};
use web_sys::{CanvasPattern, CanvasRenderingContext2d, HtmlCanvasElement};

use crate::chart::Plotter;
use crate::chart::surface::{Color, Corners, Font, Point, Rect, Surface, Texture};
use crate::chart::theme::css;

pub struct Canvas {
    element: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    plotter: Plotter<CanvasBackend>,
    /// Device pixels to a CSS pixel.
    ratio: f64,
    patterns: Vec<((Texture, Color), Option<CanvasPattern>)>,
}

fn context_of(element: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    element.get_context("2d").ok()??.dyn_into().ok()
}

impl Canvas {
    pub fn new(element: HtmlCanvasElement, ratio: f64) -> Result<Self, JsError> {
        let parts = context_of(&element).zip(CanvasBackend::with_canvas_object(element.clone()));
        let (context, backend) =
            parts.ok_or_else(|| JsError::new("This browser cannot draw on a canvas."))?;
        Ok(Self { element, context, plotter: Plotter::new(backend, ratio), ratio, patterns: Vec::new() })
    }

    pub fn set_ratio(&mut self, ratio: f64) -> Result<(), JsError> {
        if ratio != self.ratio {
            *self = Self::new(self.element.clone(), ratio)?;
        }
        Ok(())
    }

    /// Blanks the canvas at this size. Returns its size in CSS pixels, rounded to whole device pixels.
    pub fn reset(&mut self, width: f64, height: f64) -> [f64; 2] {
        let [width, height] = [width, height].map(|length| (length * self.ratio).ceil());
        if (self.element.width(), self.element.height()) != (width as u32, height as u32) {
            self.element.set_width(width as u32);
            self.element.set_height(height as u32);
        }
        self.context.clear_rect(0.0, 0.0, width, height);
        [width / self.ratio, height / self.ratio]
    }

    fn snapped(&self, rect: &Rect) -> Rect {
        let [left, top, right, bottom] =
            [rect.left, rect.top, rect.right, rect.bottom].map(|edge| (edge * self.ratio).round());
        Rect { left, top, right, bottom }
    }

    fn trace_rounded(&self, rect: Rect) {
        let radius = Corners::RADIUS * self.ratio;
        // It fails only for a negative radius.
        self.context.round_rect_with_f64(rect.left, rect.top, rect.width(), rect.height(), radius).ok();
    }

    fn fill_with_current_style(&self, rects: &[Rect], corners: Corners) {
        for rect in rects {
            let pixels = self.snapped(rect);
            if corners.rounds(rect) {
                self.context.begin_path();
                self.trace_rounded(pixels);
                self.context.fill();
            } else {
                self.context.fill_rect(pixels.left, pixels.top, pixels.width(), pixels.height());
            }
        }
    }

    fn pattern(&self, texture: Texture, color: Color) -> Option<CanvasPattern> {
        let tile: HtmlCanvasElement =
            self.element.owner_document()?.create_element("canvas").ok()?.dyn_into().ok()?;
        let side = (Texture::PITCH * self.ratio).round().max(2.0);
        tile.set_width(side as u32);
        tile.set_height(side as u32);
        let pen = context_of(&tile)?;
        pen.set_fill_style_str(&css(color));
        pen.set_stroke_style_str(&css(color));
        match texture {
            Texture::Hatch => {
                // The neighbouring stripes clip this tile's corners.
                for offset in [-side, 0.0, side] {
                    pen.move_to(offset - side, 2.0 * side);
                    pen.line_to(offset + 2.0 * side, -side);
                }
                pen.set_line_width(1.1 * self.ratio);
                pen.stroke();
            }
            Texture::Dots => {
                let size = (1.6 * self.ratio).round();
                let half = (side / 2.0).round();
                pen.fill_rect(0.0, 0.0, size, size);
                pen.fill_rect(half, half, size, size);
            }
        }
        self.context.create_pattern_with_html_canvas_element(&tile, "repeat").ok()?
    }
}

impl Surface for Canvas {
    fn fill(&mut self, rects: &[Rect], corners: Corners, color: Color) {
        self.context.set_fill_style_str(&css(color));
        self.fill_with_current_style(rects, corners);
    }

    fn texture(&mut self, rects: &[Rect], texture: Texture, color: Color) {
        let known = self.patterns.iter().position(|(key, _)| *key == (texture, color));
        let index = known.unwrap_or_else(|| {
            self.patterns.push(((texture, color), self.pattern(texture, color)));
            self.patterns.len() - 1
        });
        if let Some(pattern) = &self.patterns[index].1 {
            self.context.set_fill_style_canvas_pattern(pattern);
            self.fill_with_current_style(rects, Corners::Square);
        }
    }

    fn outline(&mut self, rects: &[Rect], width: f64, color: Color) {
        let width = (width * self.ratio).round().max(1.0);
        self.context.set_stroke_style_str(&css(color));
        self.context.set_line_width(width);
        for rect in rects {
            let inner = self.snapped(rect).grown(-width / 2.0);
            if Corners::Round.rounds(rect) {
                self.context.begin_path();
                self.trace_rounded(inner);
                self.context.stroke();
            } else {
                self.context.stroke_rect(inner.left, inner.top, inner.width(), inner.height());
            }
        }
    }

    fn polygon(&mut self, points: &[Point], color: Color) {
        // Plotters would round each corner to a whole pixel, which dents a small shape.
        self.context.set_fill_style_str(&css(color));
        self.context.begin_path();
        points.iter().for_each(|(x, y)| self.context.line_to(x * self.ratio, y * self.ratio));
        self.context.fill();
    }

    fn text(&mut self, text: &str, at: Point, font: Font) {
        self.plotter.text(text, at, font);
    }

    fn text_width(&mut self, text: &str, font: Font) -> f64 {
        let weight = if font.bold { "bold" } else { "normal" };
        self.context.set_font(&format!("{weight} {}px {}", font.size * self.ratio, Font::FAMILY));
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width() / self.ratio)
    }
}
