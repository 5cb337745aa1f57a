//! A stretch of the timeline as plain data, for programs that draw or study it themselves.

use std::ops::Range;

use serde::Serialize;

use super::{LaneId, Mark, Tenant, Timeline};
use crate::events::ThreadState;
use crate::time::{Nanos, three_digits, to_millis};

/// Each span becomes a JavaScript object, and a tab has only so much memory.
const MOST_SPANS: usize = 1_000_000;

/// What each thread, GIL and core did. Spans are in order of time, and cut to the range asked for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Excerpt {
    /// False when the timeline filled up before the run ended. The figures still cover the whole run.
    pub complete: bool,
    /// Where the recording stops.
    pub recorded_ms: f64,
    /// How many spans were recorded, in and out of the range.
    pub total_spans: usize,
    /// In the order of the result's `threads`.
    pub threads: Vec<ThreadLane>,
    /// In the order of the result's `gils`.
    pub gils: Vec<HeldLane>,
    pub cores: Vec<HeldLane>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ThreadLane {
    pub name: String,
    /// Without gaps.
    pub spans: Vec<StateSpan>,
    /// When it asked the holder to drop the GIL.
    pub drop_requests_ms: Vec<f64>,
    /// When it was woken only to find the GIL taken again.
    pub futile_wakeups_ms: Vec<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StateSpan {
    pub start_ms: f64,
    pub end_ms: f64,
    pub state: ThreadState,
}

/// A GIL or a core.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HeldLane {
    pub name: String,
    /// Nobody has it in the gaps.
    pub spans: Vec<HeldSpan>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HeldSpan {
    pub start_ms: f64,
    pub end_ms: f64,
    /// An index into `threads`.
    pub thread: u16,
}

impl Timeline {
    /// Copies out `range`, or says that it holds too much.
    pub fn excerpt(&self, range: Range<Nanos>) -> Result<Excerpt, String> {
        let spans = self.count_in(&range);
        if spans > MOST_SPANS {
            let (spans, most) = (three_digits(spans as f64), three_digits(MOST_SPANS as f64));
            return Err(format!("about {spans} spans are over the limit of {most}."));
        }
        let cast = self.cast();
        let gil = |(gil, name): (usize, &String)| self.held_lane(LaneId::Gil(gil), name.clone(), &range);
        let core = |core| self.held_lane(LaneId::Core(core), format!("core {core}"), &range);
        Ok(Excerpt {
            complete: self.end() == self.elapsed(),
            recorded_ms: to_millis(self.end()),
            total_spans: self.count_in(&(0..self.end())),
            threads: (0..cast.threads.len()).map(|thread| self.thread_lane(thread, &range)).collect(),
            gils: cast.gils.iter().enumerate().map(gil).collect(),
            cores: (0..cast.cores).map(core).collect(),
        })
    }

    fn thread_lane(&self, thread: usize, range: &Range<Nanos>) -> ThreadLane {
        let spans = self.lane(LaneId::Thread(thread)).spans_in(range.clone()).map(|span| StateSpan {
            start_ms: to_millis(span.start.max(range.start)),
            end_ms: to_millis(span.end.min(range.end)),
            state: ThreadState::ALL[span.class],
        });
        let instants = |mark| self.marks(thread, mark).spaced(range.clone(), 0).map(to_millis).collect();
        ThreadLane {
            name: self.cast().threads[thread].name.clone(),
            spans: spans.collect(),
            drop_requests_ms: instants(Mark::DropRequest),
            futile_wakeups_ms: instants(Mark::FutileWake),
        }
    }

    fn held_lane(&self, id: LaneId, name: String, range: &Range<Nanos>) -> HeldLane {
        let held = self.lane(id).spans_in(range.clone()).filter(|span| span.class != Tenant::Nobody.class());
        let mut spans: Vec<HeldSpan> = Vec::new();
        for span in held {
            let start_ms = to_millis(span.start.max(range.start));
            let end_ms = to_millis(span.end.min(range.end));
            // A GIL's lane splits a hold wherever the holder loses its core, for the chart to mark.
            match spans.last_mut() {
                Some(last) if last.thread == span.subject && last.end_ms == start_ms => last.end_ms = end_ms,
                _ => spans.push(HeldSpan { start_ms, end_ms, thread: span.subject }),
            }
        }
        HeldLane { name, spans }
    }
}
