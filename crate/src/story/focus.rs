//! Finds typical places in a run, and views that frame them.

use std::ops::Range;

use super::{Facts, counted};
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::order;
use crate::scenario::GilKind;
use crate::time::{Nanos, readable};
use crate::timeline::{LaneId, Mark, Span};

/// A search reads no more spans than this, so that it is instant on any run.
const MOST_SPANS_READ: usize = 20_000;
/// A run opens whole if no lane has more spans than this.
const MOST_SPANS_AT_A_GLANCE: usize = 160;
const SPANS_IN_A_SAMPLE: usize = 40;

/// Where to look for something to point out.
#[derive(Clone)]
pub struct Search {
    pub within: Range<Nanos>,
    pub near: Nanos,
}

impl Search {
    /// A span as long as those that make up most of the time in `spans`.
    pub fn typical(&self, mut spans: Vec<Span>) -> Option<Span> {
        order::least_first(&mut spans, Span::duration);
        let mut remaining = spans.iter().map(Span::duration).sum::<Nanos>() / 2;
        let typical = spans.iter().map(Span::duration).find(|&length| {
            remaining = remaining.saturating_sub(length);
            remaining == 0
        })?;
        let alike = spans.into_iter().filter(|span| span.duration().abs_diff(typical) <= typical / 10);
        alike.min_by_key(|span| span.start.midpoint(span.end).abs_diff(self.near))
    }
}

/// Rings a span of a thread's lane.
#[inline(never)]
pub fn ring(span: Span, text: impl Into<String>) -> Annotation {
    Annotation { thread: Some(span.subject.into()), range: span.start..span.end, text: text.into() }
}

/// The annotated stretch, with so many times its length before and after.
pub fn around(place: &Annotation, before: f64, after: f64) -> View {
    let view = View::of(place.range.clone());
    View { from: view.time_at(-before), to: view.time_at(1.0 + after) }
}

/// The annotated stretch and a few more of its length, to show that it recurs.
pub fn a_few_rounds(place: &Annotation) -> View {
    around(place, 1.2, 2.2)
}

impl<'a> Facts<'a> {
    pub(super) fn sample(self, lane: LaneId, within: Range<Nanos>) -> impl Iterator<Item = Span> + 'a {
        self.timeline.lane(lane).spans_in(within).take(MOST_SPANS_READ)
    }

    pub(super) fn spans(self, thread: usize, state: ThreadState, search: &Search) -> Vec<Span> {
        let spans = self.sample(LaneId::Thread(thread), search.within.clone());
        spans.filter(|span| span.class == state as usize).collect()
    }

    pub(super) fn typical(self, thread: usize, state: ThreadState, search: &Search) -> Option<Span> {
        search.typical(self.spans(thread, state, search))
    }

    pub(super) fn longest(self, thread: usize, state: ThreadState, search: &Search) -> Option<Span> {
        self.spans(thread, state, search).into_iter().max_by_key(Span::duration)
    }

    pub(super) fn everywhere(self) -> Search {
        // Start-up is likely to be over by then.
        Search { within: 0..self.timeline.end(), near: self.timeline.end() / 7 }
    }

    pub(super) fn marks_in(self, span: Span, mark: Mark) -> usize {
        self.timeline.marks(span.subject.into(), mark).count_in(span.start..span.end + 1)
    }

    /// The thread that has this mark soonest in `within`, and when.
    pub(super) fn first_mark(self, mark: Mark, within: &Range<Nanos>) -> Option<(usize, Nanos)> {
        let first = |thread| self.timeline.marks(thread, mark).spaced(within.start..within.end + 1, 0).next();
        self.python_threads().filter_map(|thread| Some((thread, first(thread)?))).min_by_key(|&(_, at)| at)
    }

    /// Rings a wait, and says what is notable about it.
    pub(super) fn ring_wait(self, wait: Span) -> Annotation {
        let (interpreter, length) = (&self.scenario.interpreter, readable(wait.duration()));
        let (interval, futile) = (interpreter.switch_interval.0, self.marks_in(wait, Mark::FutileWake));
        let one_interval = self.marks_in(wait, Mark::DropRequest) > 0
            && (interval..interval + interval / 4).contains(&wait.duration());
        let text = match ThreadState::ALL[wait.class] {
            ThreadState::WaitingCore | ThreadState::HoldingNoCore => format!("waits {length} for a core"),
            ThreadState::BlockedLock => format!("waits {length} for a lock"),
            ThreadState::BlockedPeer => format!("waits {length} for another thread"),
            _ if interpreter.gil_kind() == GilKind::Old && futile > 0 => {
                format!("{} in a wait of {length}", counted(futile as f64, "futile wake-up"))
            }
            _ if one_interval => format!("one whole switch interval: {}", readable(interval)),
            _ => format!("waits {length} for the GIL"),
        };
        ring(wait, text)
    }

    /// A few rounds of the busiest lane, if the whole run would be a blur. They take in `place`, if it fits.
    pub(super) fn sample_view(self, place: Option<&Annotation>) -> Option<View> {
        let Search { within, near } = self.everywhere();
        let lanes = self.python_threads().map(|thread| self.timeline.lane(LaneId::Thread(thread)));
        let busiest = lanes.max_by_key(|lane| lane.count_in(within.clone()))?;
        if busiest.count_in(within.clone()) <= MOST_SPANS_AT_A_GLANCE {
            return None;
        }
        let view = View::of(near..busiest.spans_in(near..within.end).take(SPANS_IN_A_SAMPLE).last()?.end);
        Some(match place.map(|place| around(place, 0.5, 0.5)) {
            Some(wider) if wider.length() > view.length() => wider,
            Some(place) => view.centred_on(place.time_at(0.5)),
            None => view,
        })
    }
}
