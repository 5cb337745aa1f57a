//! What a chart is drawn on, in CSS pixels from the top left.

pub use plotters::style::RGBColor as Color;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn new(left: f64, top: f64, width: f64, height: f64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn middle(&self) -> f64 {
        self.top.midpoint(self.bottom)
    }

    /// A band of `height` through the middle.
    pub fn band(&self, height: f64) -> Self {
        Self { top: self.middle() - height / 2.0, bottom: self.middle() + height / 2.0, ..*self }
    }

    pub fn grown(&self, by: f64) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Texture {
    Hatch,
    Dots,
}

impl Texture {
    /// The distance after which a texture repeats.
    pub const PITCH: f64 = 6.0;
}

/// Square corners let thin slices join into one shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    Square,
    Round,
}

impl Corners {
    pub const RADIUS: f64 = 2.5;
    /// Narrower rectangles keep square corners, which are sharper and cheaper.
    pub const NARROWEST_ROUNDED: f64 = 8.0;

    pub fn rounds(self, rect: &Rect) -> bool {
        self == Self::Round && rect.width() >= Self::NARROWEST_ROUNDED
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub bold: bool,
    pub color: Color,
    pub align: Align,
}

impl Font {
    pub const FAMILY: &str = "Inter, system-ui, sans-serif";

    pub fn new(size: f64, color: Color) -> Self {
        Self { size, bold: false, color, align: Align::Left }
    }

    pub fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }
}

/// Rectangles come in batches of one style, because changing style is what costs on a canvas.
pub trait Surface {
    fn fill(&mut self, rects: &[Rect], corners: Corners, color: Color);
    fn texture(&mut self, rects: &[Rect], texture: Texture, color: Color);
    /// Draws inside each rectangle's edge.
    fn outline(&mut self, rects: &[Rect], width: f64, color: Color);
    fn polygon(&mut self, points: &[Point], color: Color);
    /// `at` is level with the middle of the letters.
    fn text(&mut self, text: &str, at: Point, font: Font);
    fn text_width(&mut self, text: &str, font: Font) -> f64;

    /// `text`, with its middle cut out if it is wider than `room`: names differ at both ends.
    fn shortened(&mut self, text: &str, room: f64, font: Font) -> String {
        let width = self.text_width(text, font);
        if width <= room {
            return text.to_owned();
        }
        let letters: Vec<char> = text.chars().collect();
        let most = (letters.len() as f64 * room / width) as usize;
        let cut = |kept: usize| {
            let tail = kept / 3;
            letters[..kept - tail]
                .iter()
                .chain(&['…'])
                .chain(&letters[letters.len() - tail..])
                .collect::<String>()
        };
        (0..=most).rev().map(cut).find(|short| self.text_width(short, font) <= room).unwrap_or_default()
    }
}
