//! Which span is selected, and how a pointer or a key picks another.

use super::Chart;
use super::lanes::COLUMN_WIDTH;
use super::layout::Content;
use super::overlay::ThreadSpan;
use super::roster::{Entry, roster};
use super::surface::Point;
use crate::events::{Role, ThreadState};
use crate::time::Nanos;
use crate::timeline::{LaneId, Span, Timeline};

/// How many spans are searched on either side for a like one, or for the one that a tick stands for.
const NEIGHBOURS: usize = 16;

/// Names a span in terms that still mean something in the next run, so that it outlasts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Selection {
    role: Role,
    /// Which thread of its group.
    member: usize,
    at: Nanos,
    class: usize,
}

impl Selection {
    /// A thread's span at an instant. Past the end of the timeline, that is its last.
    pub fn of(timeline: &Timeline, thread: usize, at: Nanos) -> Option<Self> {
        let threads = &timeline.cast().threads;
        let (role, at) = (threads.get(thread)?.role, at.min(timeline.end().checked_sub(1)?));
        let member = threads[..thread].iter().filter(|other| other.role == role).count();
        Some(Self { role, member, at, class: timeline.lane(LaneId::Thread(thread)).span_at(at)?.class })
    }

    /// The nearest span in the state that was selected, so that a wait stays a wait under a slider.
    pub fn span(self, timeline: &Timeline) -> Option<ThreadSpan> {
        let threads = timeline.cast().threads.iter().enumerate();
        let (thread, _) = threads.filter(|(_, thread)| thread.role == self.role).nth(self.member)?;
        let lane = timeline.lane(LaneId::Thread(thread));
        let here = lane.span_at(self.at)?;
        let earlier = std::iter::successors(Some(here), |span| lane.span_at(span.start.checked_sub(1)?));
        let later = lane.spans_in(here.end..timeline.end());
        let like =
            earlier.take(NEIGHBOURS).chain(later.take(NEIGHBOURS)).filter(|span| span.class == self.class);
        let distance = |span: &Span| self.at.clamp(span.start, span.end - 1).abs_diff(self.at);
        let Span { start, end, .. } = like.min_by_key(distance).unwrap_or(here);
        Some(ThreadSpan { thread, start, end })
    }
}

impl Chart<'_> {
    /// The span under a point. One of a GIL or a core stands for its thread's span there.
    pub fn pick(&self, (x, y): Point) -> Option<Selection> {
        let Content::Lane(id) = self.layout.row_at(y).filter(|row| x >= row.rect.left)?.content else {
            return None;
        };
        let at = self.aimed_at(id, x)?;
        let thread = if let LaneId::Thread(thread) = id { thread } else { self.timeline.occupant(id, at)? };
        Selection::of(self.timeline, thread, at).filter(|picked| picked.class != ThreadState::Absent as usize)
    }

    /// A tick is drawn wider than the span that it stands for, so a pointer on it means that span.
    fn aimed_at(&self, id: LaneId, x: f64) -> Option<Nanos> {
        let (lane, at) = (self.timeline.lane(id), self.time_at(x) as Nanos);
        let reach = self.time_across(COLUMN_WIDTH);
        let near = lane.spans_in(at.saturating_sub(reach)..at + reach).take(NEIGHBOURS);
        let tick = near.filter(|span| span.duration() < reach).min_by_key(|span| span.class);
        let under = lane.span_at(at)?;
        Some(
            tick.filter(|tick| tick.class < under.class || !matches!(id, LaneId::Thread(_)))
                .map_or(at, |tick| tick.start),
        )
    }

    /// The span before or after the selected one.
    pub fn along(&self, later: bool) -> Option<Selection> {
        let Some(span) = self.selected().filter(|span| self.view.overlaps(span.range())) else {
            return self.first_choice();
        };
        let at = if later { span.end } else { span.start.saturating_sub(1) };
        Selection::of(self.timeline, span.thread, at)
    }

    /// The span at the same instant in the thread's lane above or below.
    pub fn across(&self, below: bool) -> Option<Selection> {
        let (Some(selection), Some(span)) = (self.overlay.selection, self.selected()) else {
            return self.first_choice();
        };
        let order: Vec<_> = roster(self.timeline.cast()).iter().flat_map(Entry::threads).collect();
        let place = order.iter().position(|&thread| thread == span.thread)?;
        let thread = order[if below { (place + 1).min(order.len() - 1) } else { place.saturating_sub(1) }];
        Selection::of(self.timeline, thread, selection.at.clamp(span.start, span.end - 1))
    }

    /// Where the keys begin: at what the chart points out, or else in the middle.
    fn first_choice(&self) -> Option<Selection> {
        let pointed_out = self.annotation.filter(|place| self.view.overlaps(place.range.clone()));
        let pointed_out =
            pointed_out.and_then(|place| Some((place.thread?, place.range.start.midpoint(place.range.end))));
        let middle = self.view.time_at(0.5) as Nanos;
        let (thread, at) =
            self.selected().map(|span| (span.thread, middle)).or(pointed_out).unwrap_or((0, middle));
        Selection::of(self.timeline, thread, at)
    }
}
