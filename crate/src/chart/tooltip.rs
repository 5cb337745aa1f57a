//! Says in words what lies under the pointer.

use std::ops::Range;

use serde::Serialize;

use super::Chart;
use super::glyphs;
use super::lanes::COLUMN_WIDTH;
use super::layout::Content;
use super::look::doing;
use super::roster::Pool;
use super::surface::Point;
use crate::events::ThreadState;
use crate::order;
use crate::time::{Nanos, readable, three_digits};
use crate::timeline::{LaneId, Mark, Span, Tenant};

/// Past this many spans under the pointer, a GIL's or core's tenants are not named one by one.
const MOST_SPANS_NAMED: usize = 2000;
const MOST_LINES: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tooltip {
    pub title: String,
    pub lines: Vec<String>,
}

impl Chart<'_> {
    pub fn tooltip(&self, (x, y): Point) -> Option<Tooltip> {
        let id = match &self.layout.row_at(y)?.content {
            &Content::Lane(id) => id,
            Content::Pool { pool, open } => return Some(self.describe_pool(pool, *open, x)),
            _ => return None,
        };
        if x < self.layout.plot.left {
            let mut lines = self.shares(id, 0..self.timeline.end());
            let cast = self.timeline.cast();
            if let LaneId::Thread(thread) = id
                && let Some(gil) = cast.threads[thread].gil.filter(|_| cast.gils.len() > 1)
            {
                lines.push(format!("It uses the {}", self.lane_name(LaneId::Gil(gil.into()))));
            }
            return Some(Tooltip { title: format!("{}, in all", self.lane_name(id)), lines });
        }
        let (lane, at) = (self.timeline.lane(id), self.time_at(x) as Nanos);
        let reach = self.time_across(COLUMN_WIDTH);
        let near = at.saturating_sub(reach)..at + reach;
        let span = lane.span_at(at).or_else(|| lane.span_at(near.start))?;
        let crowd = lane.count_in(near.clone());
        let mut tooltip = if crowd <= 2 {
            self.describe(id, span)
        } else {
            let mut lines = self.shares(id, near.clone());
            lines.push(format!("{} spans here: zoom in to part them", three_digits(crowd as f64)));
            Tooltip { title: format!("{}, around {}", self.lane_name(id), readable(at)), lines }
        };
        if let LaneId::Thread(thread) = id {
            let label = self.timeline.label_at(thread, at).filter(|_| crowd <= 2);
            tooltip.lines.extend(label.map(|label| format!("Step: {label}")));
            tooltip.lines.extend(self.marks_in(thread, at.saturating_sub(3 * reach)..at + 3 * reach));
        }
        Some(tooltip)
    }

    /// Each kind of marker that a thread has in `range`, and what it means.
    pub(super) fn marks_in(&self, thread: usize, range: Range<Nanos>) -> Vec<String> {
        let line = |&mark: &Mark| {
            let times = match self.timeline.marks(thread, mark).count_in(range.clone()) {
                0 => return None,
                1 => String::new(),
                count => format!(" × {}", three_digits(count as f64)),
            };
            Some(format!("{}{times}: {}", glyphs::name(mark), glyphs::meaning(mark)))
        };
        Mark::ALL.iter().filter_map(line).collect()
    }

    fn describe_pool(&self, pool: &Pool, open: bool, x: f64) -> Tooltip {
        let at = self.time_at(x) as Nanos;
        let (range, when) = match x < self.layout.plot.left {
            true => (0..self.timeline.end(), "in all".into()),
            false => (at..at + self.time_across(COLUMN_WIDTH), format!("around {}", readable(at))),
        };
        let mut lines = self.shares_of(pool.threads.clone(), &range);
        lines.push(if open { "Click to hide its threads" } else { "Click to show its threads" }.into());
        Tooltip { title: format!("{}, {when}", self.pool_title(pool)), lines }
    }

    pub(super) fn describe(&self, id: LaneId, span: Span) -> Tooltip {
        let mut lines = vec![format!("for {}, from {}", readable(span.duration()), readable(span.start))];
        if let LaneId::Thread(thread) = id
            && span.class == ThreadState::WaitingGil as usize
            && let Some(gil) = self.timeline.cast().threads[thread].gil
        {
            let holders = self.shares(LaneId::Gil(gil.into()), span.start..span.end);
            lines.extend(holders.into_iter().map(|holder| format!("GIL {holder}")));
        }
        let activity = match id {
            LaneId::Thread(_) if span.class == ThreadState::Absent as usize => {
                if span.start == 0 { "not started yet" } else { "finished" }.into()
            }
            _ => self.activity(id, span.class, span.subject),
        };
        Tooltip { title: format!("{}: {activity}", self.lane_name(id)), lines }
    }

    fn activity(&self, id: LaneId, class: usize, subject: u16) -> String {
        let thread = || &self.timeline.cast().threads[usize::from(subject)];
        match (id, Tenant::from_class(class)) {
            (LaneId::Thread(_), _) => doing(ThreadState::ALL[class], thread().gil.is_some())[0].into(),
            (LaneId::Gil(_), Tenant::Nobody) => "free".into(),
            (LaneId::Gil(_), Tenant::Stalled) => format!("held by {} without a core", thread().name),
            (LaneId::Gil(_), _) => format!("held by {}", thread().name),
            (LaneId::Core(_), Tenant::Nobody) => "idle".into(),
            (LaneId::Core(_), _) => format!("running {}", thread().name),
        }
    }

    /// How a lane spent `range`, largest share first.
    fn shares(&self, id: LaneId, range: Range<Nanos>) -> Vec<String> {
        let lane = self.timeline.lane(id);
        let totals = lane.totals_in(range.clone());
        let mut times: order::SmallMap<(usize, u16), Nanos> = order::SmallMap::default();
        let mut shares = Vec::new();
        if let LaneId::Thread(thread) = id {
            totals.iter().enumerate().for_each(|(class, &time)| *times.entry((class, thread as u16)) = time);
        } else if lane.count_in(range.clone()) > MOST_SPANS_NAMED {
            let (nobody, all) = (Tenant::Nobody.class(), totals.iter().sum::<Nanos>());
            shares.push(("in use".into(), all - totals[nobody]));
            *times.entry((nobody, 0)) = totals[nobody];
        } else {
            for span in lane.spans_in(range.clone()) {
                *times.entry((span.class, span.subject)) +=
                    span.end.min(range.end) - span.start.max(range.start);
            }
        }
        shares
            .extend(times.iter().map(|&((class, subject), time)| (self.activity(id, class, subject), time)));
        order::greatest_first(&mut shares, |&(_, time)| time);
        let largest = shares.iter().filter(|&&(_, time)| time > 0).take(MOST_LINES);
        largest.map(|(activity, time)| format!("{activity}: {}", readable(*time))).collect()
    }
}
