//! Arrows from the thread that let go of a GIL to the one that took it.

use super::Chart;
use super::glyphs::slanted_arrow;
use super::legend::Symbol;
use super::surface::Surface;
use crate::events::ThreadState;
use crate::time::Nanos;
use crate::timeline::{LaneId, Mark, Span, Tenant};

/// An arrow needs this many pixels between it and its neighbours.
const ROOM: f64 = 12.0;

impl Chart<'_> {
    pub(super) fn draw_handoffs(&self, surface: &mut dyn Surface) -> Option<Symbol> {
        let mut drawn = None;
        let (view, room) = (self.view.range(), self.time_across(ROOM));
        for (id, row) in self.layout.lanes().filter(|(id, _)| matches!(id, LaneId::Gil(_))) {
            let lane = self.timeline.lane(id);
            if lane.count_in(view.clone()) as f64 * ROOM > 4.0 * row.width() {
                continue;
            }
            let holds = self.holds(id);
            for (index, &[giver, taker]) in holds.array_windows().enumerate() {
                let next = holds.get(index + 2).map_or(Nanos::MAX, |hold| hold.start);
                let asked = self.timeline.marks(taker.subject.into(), Mark::DropRequest);
                let clear = taker.start - giver.start >= room
                    && next - taker.start >= room
                    && asked.count_in(taker.start.saturating_sub(room)..taker.start + 1) == 0;
                // A GIL that lay free, with its taker not yet waiting, was not handed over.
                if clear && giver.subject != taker.subject && self.was_awaited(giver, taker) {
                    self.draw_handoff(surface, giver, taker);
                    drawn = Some(Symbol::HandOff);
                }
            }
        }
        drawn
    }

    fn was_awaited(&self, giver: Span, taker: Span) -> bool {
        let lane = self.timeline.lane(LaneId::Thread(taker.subject.into()));
        lane.span_at(giver.end - 1).is_some_and(|span| span.class == ThreadState::WaitingGil as usize)
    }

    /// The holds in view. A GIL's lane splits one wherever the holder loses its core, and this joins them.
    fn holds(&self, gil: LaneId) -> Vec<Span> {
        let mut holds: Vec<Span> = Vec::new();
        let spans = self.timeline.lane(gil).spans_in(self.view.range());
        for span in spans.filter(|span| span.class != Tenant::Nobody.class()) {
            match holds.last_mut() {
                Some(last) if (last.subject, last.end) == (span.subject, span.start) => last.end = span.end,
                _ => holds.push(span),
            }
        }
        holds
    }

    fn draw_handoff(&self, surface: &mut dyn Surface, giver: Span, taker: Span) {
        let [Some(from), Some(to)] = [giver, taker].map(|hold| self.layout.home_of(hold.subject.into()))
        else {
            return;
        };
        if from != to {
            let (tail, tip) =
                if from.top < to.top { (from.middle(), to.top) } else { (from.middle(), to.bottom) };
            let [left, right] = [giver.end, taker.start].map(|time| self.x_of(time as f64));
            slanted_arrow(surface, (left, tail), (right, tip), self.theme);
        }
    }
}
