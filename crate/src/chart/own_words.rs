//! The author's own words on the chart: step labels on spans, and notes as numbered pins with a list below.

use super::Chart;
use super::lanes::{LABEL_MARGIN, NARROWEST_LABELLED, label_font};
use super::look::Look;
use super::surface::{Align, Corners, Font, Point, Rect, Surface};
use crate::events::ThreadState;
use crate::order;
use crate::time::readable;
use crate::timeline::{LaneId, Span};

/// A label that must be cut to this few says nothing.
const FEWEST_LETTERS: usize = 7;
const PIN: f64 = 18.0;
const INDENT: f64 = PIN + 8.0;
const LINE: f64 = 19.0;

/// A line of a note's text and its level. The first of each note has that note's number.
pub(super) type NoteLine = (Option<usize>, String, f64);

impl Chart<'_> {
    /// True if it wrote any. A wait for the GIL or a core is no part of a step's own work, and keeps its words.
    pub(super) fn label_steps(
        &self,
        surface: &mut dyn Surface,
        id: LaneId,
        span: Span,
        lane: Rect,
        look: &Look,
    ) -> bool {
        use ThreadState::{HoldingNoCore, WaitingCore, WaitingGil};
        let LaneId::Thread(thread) = id else { return false };
        if matches!(ThreadState::ALL[span.class], WaitingGil | WaitingCore | HoldingNoCore) {
            return false;
        }
        let view = self.view.range();
        let range = span.start.max(view.start)..span.end.min(view.end);
        let steps = self.timeline.labels_in(thread, range, self.time_across(NARROWEST_LABELLED));
        for (range, label) in &steps {
            let rect = self.stretch(range.clone(), lane);
            let short = surface.shortened(label, rect.width() - LABEL_MARGIN - 3.5, label_font(rect, look));
            let timed = self.layout.exact_times.then(|| format!("{label}: {}", readable(span.duration())));
            let legible = (short == *label || short.chars().count() > FEWEST_LETTERS).then_some(short);
            let wordings: Vec<_> = timed.filter(|_| steps.len() == 1).into_iter().chain(legible).collect();
            self.label(surface, &wordings, rect, look);
        }
        !steps.is_empty()
    }

    fn note_font(&self) -> Font {
        Font::new(if self.layout.is_narrow() { 12.0 } else { 13.0 }, self.theme.ink)
    }

    /// The notes flowed into lines under the legend, and where the chart then ends.
    pub(super) fn note_lines(&self, surface: &mut dyn Surface) -> (Vec<NoteLine>, f64) {
        let (mut lines, mut bottom) = (Vec::new(), self.legend(surface, &self.symbols()).1);
        for (index, note) in self.timeline.cast().words.notes.iter().enumerate() {
            bottom += if index == 0 { 10.0 } else { 4.0 };
            let wrapped = wrap(surface, &note.text, self.layout.width - INDENT, self.note_font());
            for (nth, line) in wrapped.into_iter().enumerate() {
                lines.push(((nth == 0).then_some(index + 1), line, bottom + LINE / 2.0));
                bottom += LINE;
            }
        }
        (lines, bottom)
    }

    pub(super) fn draw_notes(&self, surface: &mut dyn Surface) {
        for (number, line, level) in self.note_lines(surface).0 {
            number.inspect(|&number| self.draw_pin(surface, number, (PIN / 2.0, level)));
            surface.text(&line, (INDENT, level + 0.5), self.note_font());
        }
        let mut notes: Vec<_> = self.timeline.cast().words.notes.iter().zip(1..).collect();
        notes.retain(|(note, _)| self.view.overlaps(note.at..note.at));
        order::least_first(&mut notes, |(note, _)| note.at);
        let (row, mut free_from) = (self.layout.annotation, 0.0);
        for (nth, (note, number)) in notes.iter().enumerate() {
            let Some(lane) = note.thread.and_then(|thread| self.layout.home_of(thread)) else { continue };
            let (x, level) = (self.x_of(note.at as f64), row.bottom - PIN);
            // Pins that crowd stand side by side, and each one's line elbows to its place.
            let last_place = row.right + PIN / 2.0 - (notes.len() - nth) as f64 * (PIN + 1.0);
            let pin = x.max(free_from).min(last_place);
            free_from = pin + PIN + 1.0;
            let elbow = level + PIN / 2.0 + 3.0;
            let leader = [
                Rect { left: pin - 0.5, right: pin + 0.5, top: level, bottom: elbow },
                Rect { left: x.min(pin) - 0.5, right: x.max(pin) + 0.5, top: elbow, bottom: elbow + 1.0 },
                Rect { left: x - 0.5, right: x + 0.5, top: elbow, bottom: lane.top },
            ];
            surface.fill(&leader, Corners::Square, self.theme.ink);
            surface.polygon(&circle((x, lane.top), 4.5), self.theme.paper);
            surface.polygon(&circle((x, lane.top), 3.0), self.theme.ink);
            self.draw_pin(surface, *number, (pin, level));
        }
    }

    fn draw_pin(&self, surface: &mut dyn Surface, number: usize, (x, y): Point) {
        surface.polygon(&circle((x, y), PIN / 2.0), self.theme.ink);
        let font = Font::new(11.0, self.theme.paper).bold().aligned(Align::Center);
        surface.text(&number.to_string(), (x, y + 0.5), font);
    }
}

fn circle((x, y): Point, radius: f64) -> [Point; 24] {
    std::array::from_fn(|corner| {
        let (sin, cos) = libm::sincos(corner as f64 * std::f64::consts::TAU / 24.0);
        (x + radius * cos, y + radius * sin)
    })
}

/// Breaks at a space where a line has one, and otherwise between letters, as scripts without spaces do.
fn wrap(surface: &mut dyn Surface, text: &str, room: f64, font: Font) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text);
    while surface.text_width(rest, font) > room {
        let cuts: Vec<usize> = rest.char_indices().skip(1).map(|(at, _)| at).collect();
        let fitting = cuts.partition_point(|&cut| surface.text_width(&rest[..cut], font) <= room);
        let Some(&cut) = cuts.get(fitting.saturating_sub(1)) else { break };
        let cut = rest[..cut].rfind(' ').filter(|&space| space > cut / 2).unwrap_or(cut);
        lines.push(rest[..cut].to_owned());
        rest = rest[cut..].trim_start();
    }
    lines.push(rest.to_owned());
    lines
}
