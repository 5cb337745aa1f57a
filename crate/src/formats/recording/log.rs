//! What one real thread did, in a form that passes between the page's two wasm modules as one array.

use std::ops::Range;

use super::Activity;
use crate::time::Nanos;
use crate::timeline::Lane;

const ACTIVITY_BITS: u32 = 4;

/// A word for each change: its time, and then the activity that begins. The last is always `Absent`.
#[derive(Debug, Default)]
pub struct Log(pub Vec<u64>);

impl Log {
    /// Whatever of a span overlaps an earlier one is dropped.
    pub(super) fn push(&mut self, span: Range<Nanos>, activity: Activity) {
        let reached = self.0.last().map_or(0, |word| word >> ACTIVITY_BITS);
        let start = span.start.max(reached);
        if span.end <= start {
            return;
        }
        if start == reached {
            self.0.pop();
        }
        self.0.push(start << ACTIVITY_BITS | activity as u64);
        self.0.push(span.end << ACTIVITY_BITS | Activity::Absent as u64);
    }

    pub fn lane(&self, end: Nanos) -> Lane {
        let mut lane = Lane::new(Activity::Absent as usize, 0);
        for word in &self.0 {
            lane.push(word >> ACTIVITY_BITS, (word % (1 << ACTIVITY_BITS)) as usize, 0);
        }
        lane.extend_to(end);
        lane
    }
}
