//! Wraps a paragraph in any script, since SVG does not.

use std::ops::Range;

use unicode_bidi::{Direction, get_base_direction};
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::metrics::{CODE_FAMILY, ems};
use super::surface::{Svg, escaped};
use crate::chart::surface::Font;
use crate::story::Phrase;

const LINE_HEIGHT: f64 = 1.42;
const CODE_EMS: f64 = 0.6;
const JOINER: char = '\u{200d}';

pub struct Paragraph {
    pub phrases: Vec<Phrase>,
    pub font: Font,
    pub space_above: f64,
}

pub fn text_of(phrase: &Phrase) -> &str {
    let (Phrase::Plain(text) | Phrase::Name(text) | Phrase::Code(text)) = phrase;
    text
}

impl Paragraph {
    /// The width of the letter that starts at each byte of the text.
    fn advances(&self) -> Vec<f64> {
        let mut advances = Vec::new();
        for phrase in &self.phrases {
            for letter in text_of(phrase).chars() {
                let ems = match phrase {
                    Phrase::Code(_) if letter.is_ascii() => CODE_EMS,
                    _ => ems(letter, self.font.bold || matches!(phrase, Phrase::Name(_))),
                };
                advances.push(ems * self.font.size);
                advances.resize(advances.len() + letter.len_utf8() - 1, 0.0);
            }
        }
        advances
    }

    /// Each line's bytes. A word that is wider than a line is cut between letters.
    fn lines(&self, text: &str, room: f64) -> Vec<Range<usize>> {
        let (advances, mut lines) = (self.advances(), Vec::new());
        let (mut start, mut word_start, mut used) = (0, 0, 0.0);
        for (end, opportunity) in linebreaks(text) {
            let inked = word_start + text[word_start..end].trim_end().len();
            if start < word_start && used + advances[word_start..inked].iter().sum::<f64>() > room {
                lines.push(start..word_start);
                (start, used) = (word_start, 0.0);
            }
            for (at, &advance) in (word_start..end).zip(&advances[word_start..end]) {
                if at < inked && advance > 0.0 && used + advance > room && !text[..at].ends_with(JOINER) {
                    lines.push(start..at);
                    (start, used) = (at, 0.0);
                }
                used += advance;
            }
            word_start = end;
            if opportunity == BreakOpportunity::Mandatory {
                lines.push(start..end);
                (start, used) = (end, 0.0);
            }
        }
        lines
    }

    fn markup(&self, line: Range<usize>) -> String {
        let mut next = 0;
        let part = |phrase| {
            let (text, start) = (text_of(phrase), next);
            next += text.len();
            let [from, to] = [line.start, line.end].map(|edge| edge.clamp(start, next) - start);
            let text = escaped(&text[from..to]);
            match phrase {
                Phrase::Name(_) if from < to => format!(r#"<tspan font-weight="bold">{text}</tspan>"#),
                Phrase::Code(_) if from < to => {
                    format!(r#"<tspan font-family="{CODE_FAMILY}" font-size="92%">{text}</tspan>"#)
                }
                _ => text,
            }
        };
        self.phrases.iter().map(part).collect()
    }

    /// Writes it at the top of `svg`, and moves that down past it.
    pub fn write(&self, svg: &mut Svg, width: f64) {
        let text: String = self.phrases.iter().map(text_of).collect();
        // A name at the head of an English sentence does not turn it round.
        let prose = self.phrases.iter().filter(|phrase| matches!(phrase, Phrase::Plain(_)));
        let right_to_left = get_base_direction(&*prose.map(text_of).collect::<String>()) == Direction::Rtl;
        let (x, height) = (if right_to_left { width } else { 0.0 }, self.font.size * LINE_HEIGHT);
        svg.move_down(self.space_above);
        for line in self.lines(&text, width) {
            let end = line.start + text[line.clone()].trim_end().len();
            svg.line(&self.markup(line.start..end), (x, height / 2.0), self.font, right_to_left);
            svg.move_down(height);
        }
    }
}
