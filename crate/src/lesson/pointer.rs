//! Finds what a phrase points at: `server/waiting_gil`, `server/drop_request` or `server/waiting_gil/longest`.

use std::ops::Range;

use serde::Serialize;

use crate::chart::{ThreadSpan, View};
use crate::events::ThreadState;
use crate::time::Nanos;
use crate::timeline::{LaneId, Mark, Timeline};

/// More outlines than this would hide the chart.
const MOST_SHOWN: usize = 120;
/// In nanoseconds. Zooming further would not part spans that are still together.
const CLOSEST: f64 = 1_000.0;
/// A search reads no more of a thread's spans than this, so that it is instant on any run.
const MOST_READ: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pointing {
    pub spans: Vec<ThreadSpan>,
    /// A link's `view` in which they can be seen, if the present one will not do.
    pub view: Option<String>,
}

enum Target {
    State(ThreadState),
    Mark(Mark),
}

pub struct Pointer<'a> {
    timeline: &'a Timeline,
    threads: Vec<usize>,
    target: Target,
    longest: bool,
}

fn named<T: Serialize + Copy>(all: &[T], word: &str) -> Option<T> {
    all.iter().copied().find(|each| serde_json::json!(each) == word)
}

impl<'a> Pointer<'a> {
    pub fn new(timeline: &'a Timeline, text: &str) -> Result<Self, String> {
        let (who, what) = text.split_once('/').ok_or_else(|| format!("{text} is not THREAD/STATE"))?;
        let (what, longest) = what.strip_suffix("/longest").map_or((what, false), |what| (what, true));
        let target = (named(&ThreadState::ALL, what).map(Target::State))
            .or(named(&Mark::ALL, what).map(Target::Mark))
            .ok_or_else(|| format!("\"{what}\" is neither a state nor a marker"))?;
        let is_meant =
            |name: &str| name == who || name.rsplit_once(' ').is_some_and(|(group, _)| group == who);
        let cast = &timeline.cast().threads;
        let threads = (0..cast.len()).filter(|&thread| is_meant(&cast[thread].name)).collect();
        let pointer = Self { timeline, threads, target, longest };
        let found = pointer.within(0..timeline.end() + 1).next().is_some();
        found.then_some(pointer).ok_or_else(|| format!("the run has no {text}"))
    }

    fn within(&self, range: Range<Nanos>) -> impl Iterator<Item = ThreadSpan> + '_ {
        self.threads.iter().flat_map(move |&thread| {
            let spans: Box<dyn Iterator<Item = (Nanos, Nanos)>> = match self.target {
                Target::Mark(mark) => {
                    Box::new(self.timeline.marks(thread, mark).spaced(range.clone(), 0).map(|at| (at, at)))
                }
                Target::State(state) => {
                    let spans = self.timeline.lane(LaneId::Thread(thread)).spans_in(range.clone());
                    let alike = spans.filter(move |span| span.class == state as usize);
                    Box::new(alike.map(|span| (span.start, span.end)))
                }
            };
            spans.take(MOST_READ).map(move |(start, end)| ThreadSpan { thread, start, end })
        })
    }

    pub fn seen_from(&self, view: View) -> Pointing {
        let all = || self.within(0..self.timeline.end() + 1);
        let middle = view.time_at(0.5) as Nanos;
        let chosen = match self.longest {
            true => all().max_by_key(|span| span.end - span.start),
            false => all().min_by_key(|span| middle.clamp(span.start, span.end).abs_diff(middle)),
        };
        let chosen = chosen.expect("a pointer is made only if it finds something");
        let in_view = |view: View| -> Vec<_> { self.within(view.range()).take(MOST_SHOWN + 1).collect() };
        let mut better = view;
        if self.longest {
            better = view.framing(chosen.range());
        } else if !view.overlaps(chosen.range()) {
            better = view.centred_on(chosen.start.midpoint(chosen.end) as f64);
        }
        while !self.longest && in_view(better).len() > MOST_SHOWN && better.length() > CLOSEST {
            better = better.zoomed(4.0, 0.5).centred_on(chosen.start as f64);
        }
        let better = if better == view { view } else { better.within(self.timeline.end()) };
        let spans = if self.longest { vec![chosen] } else { in_view(better) };
        Pointing { spans, view: (better != view).then(|| better.to_setting()) }
    }
}
