//! A [`Surface`] that writes SVG. It uses no style sheet, so the result can be pasted into any page.

use unicode_bidi::{Direction, get_base_direction};

use super::{Picture, metrics};
use crate::chart::surface::{Align, Color, Corners, Font, Point, Rect, Surface, Texture};
use crate::chart::theme::css;

/// From the middle of the letters down to their baseline, in ems. Not every viewer can centre text itself.
const BASELINE: f64 = 0.32;

pub struct Svg<'a> {
    picture: &'a Picture,
    origin: Point,
    shapes: String,
    patterns: Vec<(Texture, Color)>,
    /// The plates behind labels, which a transparent picture cuts out.
    holes: Vec<Rect>,
    /// Lines that wait to be written, so that each font is named once.
    texts: Vec<(Font, String)>,
}

/// Text as XML allows it: no markup, and no control characters.
pub fn escaped(text: &str) -> String {
    let legal = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    html_escape::encode_text(&legal).into_owned()
}

/// Adding zero keeps a minus off it.
fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn pattern_id(texture: Texture, color: Color) -> String {
    // Pictures that share a page may share an id, since it says all about the pattern.
    format!("{texture:?}{}", &css(color)[1..])
}

fn pattern(&(texture, color): &(Texture, Color)) -> String {
    let (id, color, pitch) = (pattern_id(texture, color), css(color), Texture::PITCH);
    let half = pitch / 2.0;
    let tile = match texture {
        Texture::Hatch => {
            let (before, after) = (-half, pitch + half);
            let stripes =
                format!("M{before} {half} {half} {before}M0 {pitch} {pitch} 0M{half} {after} {after} {half}");
            format!(r#"<path d="{stripes}" stroke="{color}" stroke-width="1.1"/>"#)
        }
        Texture::Dots => format!(r#"<path d="M0 0h1.6v1.6H0zm{half} {half}h1.6v1.6h-1.6z" fill="{color}"/>"#),
    };
    format!(
        r#"<pattern id="{id}" width="{pitch}" height="{pitch}" patternUnits="userSpaceOnUse">{tile}</pattern>"#
    )
}

/// One path for many rectangles, each placed from the one before.
fn path_of(rects: &[Rect]) -> String {
    let mut pen = (0.0, 0.0);
    let trace = |rect: &Rect| {
        let [x, y, width, height] =
            [rect.left - pen.0, rect.top - pen.1, rect.width(), rect.height()].map(short);
        pen = (rect.left, rect.top);
        format!("m{x} {y}h{width}v{height}h-{width}z")
    };
    rects.iter().map(trace).collect()
}

fn rounded(rect: &Rect) -> String {
    let [x, y, width, height] = [rect.left, rect.top, rect.width(), rect.height()].map(short);
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{}"/>"#, Corners::RADIUS)
}

fn lines_in((font, lines): &(Font, String)) -> String {
    let weight = if font.bold { r#" font-weight="bold""# } else { "" };
    let anchor = match font.align {
        Align::Left => "",
        Align::Center => r#" text-anchor="middle""#,
        Align::Right => r#" text-anchor="end""#,
    };
    format!("<g font-size=\"{}\" fill=\"{}\"{weight}{anchor}>{lines}</g>\n", font.size, css(font.color))
}

impl<'a> Svg<'a> {
    pub fn new(picture: &'a Picture, margin: f64) -> Self {
        let (shapes, patterns, holes, texts) = Default::default();
        Self { picture, origin: (margin, margin), shapes, patterns, holes, texts }
    }

    /// Where on the picture a `y` of zero now is.
    pub fn top(&self) -> f64 {
        self.origin.1
    }

    pub fn move_down(&mut self, by: f64) {
        self.origin.1 += by.round();
    }

    /// `content` is markup, with its text already escaped.
    pub fn line(&mut self, content: &str, (x, y): Point, font: Font, right_to_left: bool) {
        let known = self.texts.iter().position(|(other, _)| *other == font);
        let index = known.unwrap_or_else(|| {
            self.texts.push((font, String::new()));
            self.texts.len() - 1
        });
        let (x, y) = (short(x + self.origin.0), (y + self.origin.1 + BASELINE * font.size).round());
        let direction = if right_to_left { r#" direction="rtl""# } else { "" };
        self.texts[index].1 += &format!(r#"<text x="{x}" y="{y}"{direction}>{content}</text>"#);
    }

    /// Whole pixels are sharp and leave no seams. A hairline that they would distort stays as it is.
    fn placed(&self, rects: &[Rect]) -> Vec<Rect> {
        let (x, y) = self.origin;
        let place = |rect: &Rect| {
            let [left, top, right, bottom] = [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
            let hairline = (1.25..1.75).contains(&rect.width());
            let [left, right] = [left, right].map(if hairline { short } else { f64::round });
            Rect { left, top: top.round(), right, bottom: bottom.round() }
        };
        rects.iter().map(place).filter(|rect| rect.width() > 0.0 && rect.height() > 0.0).collect()
    }

    fn paint(&mut self, rects: &[Rect], corners: Corners, style: &str) {
        let (round, square): (Vec<Rect>, Vec<Rect>) = rects.iter().partition(|rect| corners.rounds(rect));
        if !round.is_empty() {
            self.shapes += &format!("<g {style}>{}</g>\n", round.iter().map(rounded).collect::<String>());
        }
        if !square.is_empty() {
            self.shapes += &format!("<path {style} d=\"{}\"/>\n", path_of(&square));
        }
    }

    pub fn finish(self, (width, height): Point, title: &str, description: &str) -> String {
        let Self { picture, mut shapes, patterns, holes, texts, .. } = self;
        let whole = format!(r#"width="{width}" height="{height}""#);
        let mut definitions: String = patterns.iter().map(pattern).collect();
        if !picture.transparent {
            shapes.insert_str(0, &format!("<rect {whole} fill=\"{}\"/>\n", css(picture.theme.paper)));
        } else if !holes.is_empty() {
            let holes = path_of(&holes);
            // Another picture on the same page has other holes, and so needs another id.
            let id = holes.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
            definitions +=
                &format!(r##"<mask id="m{id:x}"><rect {whole} fill="#fff"/><path d="{holes}"/></mask>"##);
            shapes = format!("<g mask=\"url(#m{id:x})\">\n{shapes}</g>\n");
        }
        let (title, description) = (escaped(title), escaped(description));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {whole} viewBox=\"0 0 {width} {height}\" role=\"img\" \
             font-family=\"{}\">\n<title>{title}</title>\n<desc>{description}</desc>\n<defs>{definitions}</defs>\n\
             {shapes}{}</svg>\n",
            metrics::FAMILY,
            texts.iter().map(lines_in).collect::<String>(),
        )
    }
}

impl Surface for Svg<'_> {
    fn fill(&mut self, rects: &[Rect], corners: Corners, color: Color) {
        let mut rects = self.placed(rects);
        if self.picture.transparent && color == self.picture.theme.paper {
            // What is narrower is the rim of a line, and the line is drawn over it.
            self.holes.extend(rects.extract_if(.., |rect| rect.width() >= Corners::NARROWEST_ROUNDED));
        }
        self.paint(&rects, corners, &format!("fill=\"{}\"", css(color)));
    }

    fn texture(&mut self, rects: &[Rect], texture: Texture, color: Color) {
        if !self.patterns.contains(&(texture, color)) {
            self.patterns.push((texture, color));
        }
        let style = format!("fill=\"url(#{})\"", pattern_id(texture, color));
        self.paint(&self.placed(rects), Corners::Square, &style);
    }

    fn outline(&mut self, rects: &[Rect], width: f64, color: Color) {
        let inside = |rect: &Rect| rect.grown(-width.min(rect.width() / 2.0) / 2.0);
        let rects: Vec<_> = self.placed(rects).iter().map(inside).collect();
        let weight = if width == 1.0 { String::new() } else { format!(" stroke-width=\"{width}\"") };
        self.paint(&rects, Corners::Round, &format!("fill=\"none\" stroke=\"{}\"{weight}", css(color)));
    }

    fn polygon(&mut self, points: &[Point], color: Color) {
        // A marker covers the label under it. But text must stay out of what the holes are cut from.
        if !self.picture.transparent {
            self.shapes.extend(self.texts.drain(..).map(|lines| lines_in(&lines)));
        }
        let mut pen = (-self.origin.0, -self.origin.1);
        let step = |&(x, y): &Point| {
            let to = ((x * 10.0).round() / 10.0, (y * 10.0).round() / 10.0);
            let from = std::mem::replace(&mut pen, to);
            format!("{} {}", short(to.0 - from.0), short(to.1 - from.1))
        };
        let steps = points.iter().map(step).collect::<Vec<_>>().join(" ").replace(" -", "-");
        self.shapes += &format!("<path fill=\"{}\" d=\"m{steps}z\"/>\n", css(color));
    }

    fn text(&mut self, text: &str, at: Point, font: Font) {
        if self.picture.thumbnail {
            return;
        }
        // An author's note reads from the right, but not our English that begins with one of their names.
        let ours = 2 * text.chars().filter(char::is_ascii_alphabetic).count() > text.chars().count();
        let content = match get_base_direction(text) {
            Direction::Rtl if !ours => format!("&#x202b;{}&#x202c;", escaped(text)),
            _ => escaped(text),
        };
        self.line(&content, at, font, false);
    }

    fn text_width(&mut self, text: &str, font: Font) -> f64 {
        match self.picture.thumbnail {
            // No label fits, so none gets a plate.
            true => f64::INFINITY,
            false => font.size * text.chars().map(|letter| metrics::ems(letter, font.bold)).sum::<f64>(),
        }
    }
}
