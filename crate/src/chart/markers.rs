//! What is drawn over the lanes: markers for instants, and the annotation.

use std::ops::Range;

use super::Chart;
use super::glyphs::{self, arrow, name};
use super::layout::Layout;
use super::legend::Symbol;
use super::surface::{Align, Corners, Font, Rect, Surface};
use crate::events::ThreadState;
use crate::time::Nanos;
use crate::timeline::{LaneId, Mark};

/// Drop requests are shown when each has this much room, on average.
const ARROW_ROOM: f64 = 16.0;
const ARROW_NAME_ROOM: f64 = 84.0;
const DIAMOND_ROOM: f64 = 7.0;
const GLYPH_ROOM: f64 = 13.0;

/// A few words about one stretch of time.
#[derive(Clone, Debug, PartialEq)]
pub struct Annotation {
    /// The thread whose lane is ringed.
    pub thread: Option<usize>,
    pub range: Range<Nanos>,
    pub text: String,
}

impl Chart<'_> {
    /// Returns the routine markers that there was room for.
    pub(super) fn draw_marks(&self, surface: &mut dyn Surface) -> Vec<Symbol> {
        let (mut named, mut drawn) = (false, Vec::new());
        for (pool, _, lane) in self.layout.pools() {
            self.draw_mishaps(surface, pool.threads.clone(), lane);
        }
        for (id, lane) in self.layout.lanes() {
            let LaneId::Thread(thread) = id else { continue };
            self.draw_futile_wakes(surface, thread, lane);
            let requests = self.timeline.marks(thread, Mark::DropRequest);
            if requests.count_in(self.view.range()) as f64 * ARROW_ROOM <= lane.width() {
                self.draw_drop_requests(surface, thread, lane, &mut named);
            }
            for mark in [Mark::Timeout, Mark::Acknowledged] {
                drawn.extend(self.draw_routine(surface, thread, mark, lane));
            }
            self.draw_mishaps(surface, thread..thread + 1, lane);
        }
        drawn
    }

    /// These are drawn only where they are few, and clear of the hand-over that they belong to.
    fn draw_routine(
        &self,
        surface: &mut dyn Surface,
        thread: usize,
        mark: Mark,
        row: Rect,
    ) -> Option<Symbol> {
        let (marks, lane) = (self.timeline.marks(thread, mark), self.timeline.lane(LaneId::Thread(thread)));
        if marks.count_in(self.view.range()) as f64 * 2.0 * GLYPH_ROOM > row.width() {
            return None;
        }
        let (room, mut drawn) = (self.time_across(GLYPH_ROOM * 0.75), None);
        for at in marks.spaced(self.view.range(), room) {
            if lane.totals_in(at.saturating_sub(room)..at + room)[ThreadState::Holding as usize] == 0 {
                // The other edge is the drop request's, and the middle is the label's.
                let edge = if self.is_holder_above(thread, at, row) { row.bottom } else { row.top };
                glyphs::draw(surface, mark, (self.x_of(at as f64), edge), self.theme);
                drawn = Some(Symbol::Mark(mark));
            }
        }
        drawn
    }

    fn is_holder_above(&self, thread: usize, at: Nanos, lane: Rect) -> bool {
        let gil = self.timeline.cast().threads[thread].gil;
        let holder =
            gil.and_then(|gil| self.timeline.occupant(LaneId::Gil(gil.into()), at.saturating_sub(1)));
        holder.and_then(|holder| self.layout.home_of(holder)).is_none_or(|home| home.top < lane.top)
    }

    /// These are never left out. Where they crowd, one stands for its neighbours.
    fn draw_mishaps(&self, surface: &mut dyn Surface, threads: Range<usize>, lane: Rect) {
        let Range { start, end } = self.view.range();
        for mark in
            [Mark::HandOffLost, Mark::UpdateLost, Mark::DeadlineMissed, Mark::FreedInUse, Mark::Signal]
        {
            let level =
                if matches!(mark, Mark::FreedInUse | Mark::Signal) { lane.middle() } else { lane.top };
            let all = threads.clone().map(|thread| self.timeline.marks(thread, mark));
            let marked: Vec<_> = all.filter(|marks| marks.count_in(start..end + 1) > 0).collect();
            let first_from =
                |from| marked.iter().filter_map(|marks| marks.spaced(from..end + 1, 0).next()).min();
            let room = self.time_across(GLYPH_ROOM);
            for at in std::iter::successors(first_from(start), |at| first_from(at + room)) {
                let x = self.x_of(at as f64);
                if mark == Mark::Signal {
                    // It matters to every lane.
                    let line = Rect { left: x - 0.5, right: x + 0.5, top: lane.top, ..self.layout.plot };
                    surface.fill(&[line], Corners::Square, self.theme.alarm);
                }
                glyphs::draw(surface, mark, (x, level), self.theme);
            }
        }
    }

    /// A diamond needs a wait wide enough to sit on. In narrower ones, a fleck on the lane's edge stands in.
    fn draw_futile_wakes(&self, surface: &mut dyn Surface, thread: usize, lane: Rect) {
        let room = self.time_across(DIAMOND_ROOM);
        let mut flecks = Vec::new();
        for at in self.timeline.marks(thread, Mark::FutileWake).spaced(self.view.range(), room) {
            let x = self.x_of(at as f64);
            if self
                .timeline
                .lane(LaneId::Thread(thread))
                .span_at(at)
                .is_some_and(|wait| wait.duration() >= 2 * room)
            {
                glyphs::draw(surface, Mark::FutileWake, (x, lane.top), self.theme);
            } else {
                flecks.push(Rect::new(x - 1.0, lane.top - 1.0, 2.0, 2.0));
            }
        }
        surface.fill(&flecks, Corners::Square, self.theme.alarm);
    }

    /// Each arrow leaves the asking thread's lane towards the holder. The first with room is named.
    fn draw_drop_requests(&self, surface: &mut dyn Surface, thread: usize, lane: Rect, named: &mut bool) {
        let font = Font::new(10.5, self.theme.alarm).aligned(Align::Right);
        for at in self.timeline.marks(thread, Mark::DropRequest).spaced(self.view.range(), 0) {
            let (gap, above) = (Layout::gap_beside(lane), self.is_holder_above(thread, at, lane));
            let (tail, reach) = if above { (lane.top, -gap) } else { (lane.bottom, gap) };
            let x = self.x_of(at as f64);
            arrow(surface, (x, tail), reach, self.theme);
            if !*named
                && gap >= 12.0
                && x - lane.left > ARROW_NAME_ROOM
                && self.is_clear_before(at, tail + reach / 2.0)
            {
                surface.text(name(Mark::DropRequest), (x - 7.0, tail + reach / 2.0), font);
                *named = true;
            }
        }
    }

    /// Whether a name that ends at `at` would miss the arrows of both lanes beside the gap at `y`.
    fn is_clear_before(&self, at: Nanos, y: f64) -> bool {
        let span = at.saturating_sub(self.time_across(ARROW_NAME_ROOM))..at;
        self.layout.lanes().all(|(id, lane)| {
            let (LaneId::Thread(thread), gap) = (id, Layout::gap_beside(lane)) else { return true };
            !(lane.top - gap..lane.bottom + gap).contains(&y)
                || self.timeline.marks(thread, Mark::DropRequest).count_in(span.clone()) == 0
        })
    }

    pub(super) fn draw_annotation(&self, surface: &mut dyn Surface, annotation: &Annotation) {
        let (row, ink) = (self.layout.annotation, self.theme.ink);
        let Range { start, end } = annotation.range;
        if (end as f64) < self.view.from || (start as f64) > self.view.to {
            return;
        }
        let span = self.stretch(start..end, row);
        let bar = Rect { top: row.bottom - 9.0, bottom: row.bottom - 8.0, ..span };
        let mut bracket = vec![bar];
        for (time, x) in [(start, span.left), (end, span.right - 1.0)] {
            if start < end && (self.view.from..=self.view.to).contains(&(time as f64)) {
                bracket.push(Rect::new(x, bar.top, 1.0, 6.0));
            }
        }
        surface.fill(&bracket, Corners::Square, ink);
        if let (true, Some(lane)) =
            (start == end, annotation.thread.and_then(|thread| self.layout.rect_of(LaneId::Thread(thread))))
        {
            // An instant has nothing to ring, so a line leads to it.
            surface.fill(
                &[Rect {
                    left: span.left - 0.5,
                    right: span.left + 0.5,
                    top: bar.top,
                    bottom: lane.middle(),
                }],
                Corners::Square,
                ink,
            );
        }

        let font =
            Font::new(if self.layout.is_narrow() { 11.0 } else { 12.5 }, ink).bold().aligned(Align::Center);
        let lane = annotation.thread.map(LaneId::Thread);
        let text = match lane.filter(|&lane| self.layout.rect_of(lane).is_none()) {
            Some(on_another_page) => format!("{}: {}", self.lane_name(on_another_page), annotation.text),
            None => annotation.text.clone(),
        };
        let text = surface.shortened(&text, row.width(), font);
        let half = surface.text_width(&text, font) / 2.0;
        let centre = span.left.midpoint(span.right).min(row.right - half).max(row.left + half);
        let plate = Rect::new(centre - half - 3.0, bar.top - 18.0, 2.0 * half + 6.0, 17.0);
        surface.fill(&[plate], Corners::Square, self.theme.paper);
        surface.text(&text, (centre, plate.middle()), font);

        if let Some(lane) = lane.and_then(|lane| self.layout.rect_of(lane)) {
            let ring = self.stretch(start..end, lane);
            // A second ring would pass for the selection.
            if ring.width() >= 8.0 && self.overlay.selection.is_none() {
                surface.outline(
                    &[Rect { left: ring.left + 1.0, right: ring.right - 1.0, ..ring.grown(1.0) }],
                    1.5,
                    ink,
                );
            }
        }
    }
}
