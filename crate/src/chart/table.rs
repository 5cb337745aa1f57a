//! The chart without the picture: a table of a stretch of time, and the same in a few sentences.

use std::ops::Range;

use serde::Serialize;

use super::Chart;
use super::glyphs;
use super::layout::Content;
use super::legend::state_names;
use super::look::doing;
use crate::events::ThreadState;
use crate::order;
use crate::time::{Nanos, grouped, readable, three_digits};
use crate::timeline::{LaneId, Mark, Tenant, Totals};

const MOST_LANES_DESCRIBED: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChartTable {
    pub caption: String,
    /// It is about a stretch that the reader measured, and not about the view.
    pub measured: bool,
    pub columns: Vec<&'static str>,
    /// A thread's or a pool's name, and then a cell for each further column.
    pub rows: Vec<Vec<String>>,
    /// How much each GIL and core was used.
    pub usage: Vec<String>,
}

fn percent(part: Nanos, whole: Nanos) -> String {
    let percent = 100.0 * part as f64 / whole.max(1) as f64;
    if part > 0 && percent < 0.1 { "under 0.1%".into() } else { format!("{}%", three_digits(percent)) }
}

/// Such as `5 ms from 68.1 ms`.
pub fn stretch_text(Range { start, end }: Range<Nanos>) -> String {
    let from = if start == 0 { "the start".into() } else { readable(start) };
    format!("{} from {from}", readable(end - start))
}

impl Chart<'_> {
    /// The name and the threads of each thread's or pool's lane on show.
    fn thread_rows(&self) -> impl Iterator<Item = (String, Range<usize>)> {
        self.layout.rows.iter().filter_map(|row| match &row.content {
            &Content::Lane(id @ LaneId::Thread(thread)) => Some((self.lane_name(id), thread..thread + 1)),
            Content::Pool { pool, .. } => Some((self.pool_title(pool), pool.threads.clone())),
            _ => None,
        })
    }

    /// The time that some threads spent in each state, as the chart shows it.
    fn times_of(&self, threads: Range<usize>, range: &Range<Nanos>) -> Totals {
        let mut sum = Totals::default();
        for thread in threads {
            let totals = self.timeline.lane(LaneId::Thread(thread)).totals_in(range.clone());
            for (state, time) in ThreadState::ALL.into_iter().zip(totals) {
                sum[self.shown_as(thread, state) as usize] += time;
            }
        }
        sum
    }

    /// What some threads did with `range`, largest share first.
    pub(super) fn shares_of(&self, threads: Range<usize>, range: &Range<Nanos>) -> Vec<String> {
        let has_gil = self.timeline.cast().threads[threads.start].gil.is_some();
        let times = self.times_of(threads, range);
        let mut states: Vec<_> =
            ThreadState::ALL.into_iter().zip(times).filter(|&(_, time)| time > 0).collect();
        order::greatest_first(&mut states, |&(_, time)| time);
        let share =
            |(state, time)| format!("{}: {}", doing(state, has_gil)[0], percent(time, times.iter().sum()));
        states.into_iter().map(share).collect()
    }

    fn usage(&self, range: &Range<Nanos>) -> Vec<String> {
        let used = |(id, _)| {
            let verb = match id {
                LaneId::Gil(_) => "held",
                LaneId::Core(_) => "busy",
                LaneId::Thread(_) => return None,
            };
            let totals = self.timeline.lane(id).totals_in(range.clone());
            let whole = totals.iter().sum();
            Some(format!(
                "{} {verb} {}",
                self.lane_name(id),
                percent(whole - totals[Tenant::Nobody.class()], whole)
            ))
        };
        self.layout.lanes().filter_map(used).collect()
    }

    /// The figures of the measured stretch, or else of the view. Columns with nothing in them are left out.
    pub fn table(&self) -> ChartTable {
        let measured = self.overlay.measured.is_some();
        let range = self.overlay.measured.clone().unwrap_or(self.view.range());
        let (mut rows, mut threads, mut times) = (Vec::new(), Vec::new(), Vec::new());
        for (name, members) in self.thread_rows() {
            rows.push(vec![name]);
            times.push(self.times_of(members.clone(), &range));
            threads.push(members);
        }
        let mut columns = vec!["thread"];
        let mut add_column = |heading, cell: &dyn Fn(usize) -> Option<String>| {
            let cells: Vec<_> = (0..rows.len()).map(cell).collect();
            if cells.iter().any(Option::is_some) {
                columns.push(heading);
                rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.unwrap_or("0".into())));
            }
        };
        for (states, words) in state_names(!self.timeline.cast().gils.is_empty()) {
            add_column(words, &|row| {
                let time: Nanos = states.iter().map(|&state| times[row][state as usize]).sum();
                (time > 0).then(|| format!("{} ({})", readable(time), percent(time, times[row].iter().sum())))
            });
        }
        for mark in Mark::ALL {
            add_column(glyphs::name(mark), &|row| {
                let count = |thread| self.timeline.marks(thread, mark).count_in(range.clone());
                Some(threads[row].clone().map(count).sum::<usize>()).filter(|&count| count > 0).map(grouped)
            });
        }
        let caption =
            format!("{}: {}", if measured { "Measured" } else { "In view" }, stretch_text(range.clone()));
        ChartTable { caption, measured, columns, rows, usage: self.usage(&range) }
    }

    /// What the picture shows, for a reader who cannot see it.
    pub fn description(&self) -> String {
        let range = self.view.range();
        let mut sentences = Vec::new();
        for (name, threads) in self.thread_rows().take(MOST_LANES_DESCRIBED) {
            if let Some(largest) = self.shares_of(threads, &range).first() {
                sentences.push(format!("{name} is mostly {largest}."));
            }
        }
        if let Some(place) = self.annotation.filter(|place| self.view.overlaps(place.range.clone())) {
            sentences.push(format!("Pointed out: {}.", place.text));
        }
        for note in &self.timeline.cast().words.notes {
            sentences.push(format!("Note at {}: {}", readable(note.at), note.text));
        }
        sentences.join(" ")
    }

    /// The selected span in words.
    pub fn selection_text(&self) -> Option<String> {
        let selected = self.selected()?;
        let id = LaneId::Thread(selected.thread);
        let mut words = self.describe(id, self.timeline.lane(id).span_at(selected.start)?);
        words.lines.extend(self.marks_in(selected.thread, selected.range()));
        Some(format!("{}, {}.", words.title, words.lines.join(". ")))
    }
}
