//! Picks the wait to explain before the reader has picked one.

use std::ops::Range;

use crate::chart::{Annotation, ThreadSpan};
use crate::events::ThreadState;
use crate::time::Nanos;
use crate::timeline::{LaneId, Span, Timeline};

/// A search reads no more spans than this, so that it is instant on any run.
const MOST_SPANS_READ: usize = 20_000;

/// Being held up by others comes before a thread's own I/O.
const WAITS: [&[ThreadState]; 3] = {
    use ThreadState::*;
    [&[WaitingGil, HoldingNoCore, BlockedLock], &[WaitingCore, BlockedPeer], &[HoldingBlocked, BlockedIo]]
};

/// The annotated wait, or else a long one of the thread that waits most, in `view` if it has any there.
pub fn notable_wait(
    timeline: &Timeline,
    annotation: Option<&Annotation>,
    view: Range<Nanos>,
) -> Option<ThreadSpan> {
    let lane = |thread| timeline.lane(LaneId::Thread(thread));
    let annotated = annotation.and_then(|Annotation { thread, range, .. }| {
        let span = lane((*thread)?).span_at(range.start.midpoint(range.end))?;
        WAITS[..2].concat().contains(&ThreadState::ALL[span.class]).then_some(span)
    });
    let longest = |states: &[ThreadState], within: &Range<Nanos>| {
        let totals = (0..timeline.cast().threads.len()).flat_map(|thread| {
            let totals = lane(thread).totals_in(within.clone());
            states.iter().map(move |&state| (totals[state as usize], thread, state as usize))
        });
        let (_, thread, class) = totals.max().filter(|&(time, ..)| time > 0)?;
        let spans = lane(thread).spans_in(within.clone()).take(MOST_SPANS_READ);
        spans.filter(|span| span.class == class).max_by_key(Span::duration)
    };
    let anywhere = 0..timeline.end();
    let span = annotated.or_else(|| {
        WAITS.into_iter().find_map(|states| longest(states, &view).or_else(|| longest(states, &anywhere)))
    })?;
    Some(ThreadSpan { thread: span.subject.into(), start: span.start, end: span.end })
}
