//! A large group of threads, added up as it is recorded, so that drawing it costs little more than one lane.

use std::ops::Range;

use super::column::Column;
use super::{CLASSES, LaneId, Timeline, Totals};
use crate::events::{Cast, ThreadState};
use crate::time::Nanos;

/// A group with more threads than this is a pool.
const MOST_UNPOOLED: usize = 8;
const CHANGES_PER_CHECKPOINT: usize = 64;

/// The threads of each pool.
pub fn pools(cast: &Cast) -> Vec<Range<usize>> {
    let mut end = 0;
    let groups = cast.threads.chunk_by(|a, b| a.role == b.role).map(|group| {
        end += group.len();
        end - group.len()..end
    });
    groups.filter(|group| group.len() > MOST_UNPOOLED).collect()
}

#[derive(Clone, Debug)]
pub(super) struct Pool {
    pub threads: Range<usize>,
    /// How many threads are in each state now.
    counts: [u64; CLASSES],
    /// For each state, the times at which it was left, less those at which it was entered.
    balance: Totals,
    changes: usize,
    /// The time spent in each state before an instant.
    checkpoints: Column<(Nanos, Totals)>,
}

impl Pool {
    pub fn new(threads: Range<usize>) -> Self {
        let (mut counts, mut checkpoints) = ([0; CLASSES], Column::default());
        counts[ThreadState::Absent as usize] = threads.len() as u64;
        checkpoints.push((0, Totals::default()));
        Self { threads, counts, balance: Totals::default(), changes: 0, checkpoints }
    }

    #[inline(never)]
    pub fn change(&mut self, at: Nanos, from: usize, to: usize) {
        self.counts[from] -= 1;
        self.counts[to] += 1;
        self.balance[from] = self.balance[from].wrapping_add(at);
        self.balance[to] = self.balance[to].wrapping_sub(at);
        self.changes += 1;
        if self.changes.is_multiple_of(CHANGES_PER_CHECKPOINT) {
            let totals =
                std::array::from_fn(|class| self.balance[class].wrapping_add(self.counts[class] * at));
            self.checkpoints.push((at, totals));
        }
    }

    pub fn bytes(&self) -> usize {
        self.checkpoints.bytes()
    }

    /// The time in each state before `at`, read off the line from checkpoint `next` back to the one before.
    fn estimate(&self, at: Nanos, next: usize) -> Totals {
        let ((from, before), (to, after)) = (self.checkpoints.at(next - 1), self.checkpoints.at(next));
        let share = (at - from) as f64 / (to - from) as f64;
        std::array::from_fn(|class| before[class] + ((after[class] - before[class]) as f64 * share) as Nanos)
    }
}

impl Timeline {
    /// The time that a pool's threads spent in each state between each two `edges`. It is exact, except that
    /// where changes crowd, the few nearest an edge are shared out between its two sides.
    pub fn pool_columns(&self, pool: usize, edges: &[Nanos]) -> Vec<Totals> {
        let pool = &self.pools[pool];
        let next: Vec<_> =
            edges.iter().map(|&edge| pool.checkpoints.partition_point(|(at, _)| at <= edge)).collect();
        let crowded =
            |column: usize| next[column + 1] > next[column] && next[column + 1] < pool.checkpoints.len();
        let mut columns = vec![Totals::default(); edges.len().saturating_sub(1)];
        let (mut done, mut end) = (0, 0);
        let indices: Vec<_> = (0..columns.len()).collect();
        for run in indices.chunk_by(|&a, &b| crowded(a) == crowded(b)) {
            let start = end;
            end += run.len();
            // Skipping a run means searching every lane again, which pays only if the run is long.
            if crowded(start) && (next[end] - next[start]) * CHANGES_PER_CHECKPOINT >= 4 * pool.threads.len()
            {
                self.add_spans(pool, &edges[done..=start], &mut columns[done..start]);
                for &column in run {
                    let [before, after] =
                        [column, column + 1].map(|edge| pool.estimate(edges[edge], next[edge]));
                    columns[column] = std::array::from_fn(|class| after[class].saturating_sub(before[class]));
                }
                done = end;
            }
        }
        self.add_spans(pool, &edges[done..], &mut columns[done..]);
        columns
    }

    fn add_spans(&self, pool: &Pool, edges: &[Nanos], columns: &mut [Totals]) {
        let &[from, .., to] = edges else { return };
        // A span is entered where it starts and taken off where it ends, so a long one costs no more than a short.
        let mut steps = vec![[0_i64; CLASSES]; edges.len()];
        let mut parts = steps.clone();
        for thread in pool.threads.clone() {
            for span in self.lane(LaneId::Thread(thread)).spans_in(from..to) {
                for (at, sign) in [(span.start.max(from), 1), (span.end.min(to), -1)] {
                    let column = edges.partition_point(|&edge| edge <= at) - 1;
                    steps[column][span.class] += sign;
                    parts[column][span.class] -= sign * (at - edges[column]) as i64;
                }
            }
        }
        let mut counts = [0; CLASSES];
        for (index, column) in columns.iter_mut().enumerate() {
            let length = (edges[index + 1] - edges[index]) as i64;
            for class in 0..CLASSES {
                counts[class] += steps[index][class];
                column[class] = (counts[class] * length + parts[index][class]) as Nanos;
            }
        }
    }
}
