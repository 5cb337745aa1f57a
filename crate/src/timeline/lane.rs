//! One gapless row of spans, with summaries that make any range as cheap to add up as a short one.

use std::ops::Range;

use super::column::Column;
use crate::time::Nanos;

/// How many classes of span a lane can tell apart when it adds up time.
pub const CLASSES: usize = 10;
/// Time spent in each class.
pub type Totals = [Nanos; CLASSES];

const SPANS_PER_SUMMARY: usize = 16;
/// A span is one word: its start, then four bits of class and sixteen of subject.
const START_SHIFT: u32 = 20;
const CLASS_SHIFT: u32 = 16;
const LABEL_MASK: u64 = (1 << START_SHIFT) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: Nanos,
    pub end: Nanos,
    /// Below [`CLASSES`]: a state in a thread's lane, a [`super::Tenant`] in a GIL's or a core's.
    pub class: usize,
    /// The thread that the span is about.
    pub subject: u16,
}

impl Span {
    pub fn duration(&self) -> Nanos {
        self.end - self.start
    }
}

/// What [`Lane::walk`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// A span at least one step long. It may reach outside the range.
    Whole(Span),
    /// Shorter spans that share a step.
    Blend { range: Range<Nanos>, totals: Totals },
}

#[derive(Clone, Debug)]
pub struct Lane {
    words: Column<u64>,
    /// Entry `n` is the time in each class before span `16 n`, so a range is one subtraction.
    summaries: Column<Totals>,
    /// The last of `words`, and the time in each class before it.
    newest: u64,
    before_newest: Totals,
    end: Nanos,
}

impl Lane {
    pub fn new(class: usize, subject: u16) -> Self {
        let (words, summaries) = Default::default();
        let mut lane = Self { words, summaries, newest: 0, before_newest: Totals::default(), end: 0 };
        lane.append(label(class, subject));
        lane
    }

    /// Starts a span. One that lasted no time is dropped, and like neighbours join.
    #[inline(always)]
    pub fn push(&mut self, at: Nanos, class: usize, subject: u16) {
        let word = at << START_SHIFT | label(class, subject);
        if (word ^ self.newest) & LABEL_MASK == 0 {
            return;
        }
        match at - (self.newest >> START_SHIFT) {
            0 => self.replace_newest(word),
            length => {
                self.before_newest[class_of(self.newest)] += length;
                self.append(word);
            }
        }
    }

    #[inline(always)]
    fn append(&mut self, word: u64) {
        if self.words.len().is_multiple_of(SPANS_PER_SUMMARY) {
            self.summarise();
        }
        self.words.push(word);
        self.newest = word;
    }

    #[cold]
    fn summarise(&mut self) {
        self.summaries.push(self.before_newest);
    }

    #[inline(never)]
    fn replace_newest(&mut self, word: u64) {
        self.words.pop();
        if self.words.len().is_multiple_of(SPANS_PER_SUMMARY) {
            self.summaries.pop();
        }
        match self.words.last() {
            Some(before) if (word ^ before) & LABEL_MASK == 0 => {
                self.before_newest[class_of(before)] -= (word >> START_SHIFT) - (before >> START_SHIFT);
                self.newest = before;
            }
            _ => self.append(word),
        }
    }

    /// The class of the newest span.
    pub(super) fn latest(&self) -> usize {
        class_of(self.newest)
    }

    /// Says how far the last span reaches. Queries see nothing past `end`.
    pub fn extend_to(&mut self, end: Nanos) {
        self.end = end;
    }

    fn span(&self, index: usize) -> Span {
        let word = self.words.at(index);
        let next =
            if index + 1 < self.words.len() { self.words.at(index + 1) >> START_SHIFT } else { self.end };
        Span {
            start: word >> START_SHIFT,
            end: next.min(self.end),
            class: class_of(word),
            subject: word as u16,
        }
    }

    fn index_at(&self, at: Nanos) -> usize {
        self.words.partition_point(|word| word >> START_SHIFT <= at) - 1
    }

    pub fn span_at(&self, at: Nanos) -> Option<Span> {
        (at < self.end).then(|| self.span(self.index_at(at)))
    }

    /// The spans that overlap `range`, in order and uncut.
    pub fn spans_in(&self, range: Range<Nanos>) -> impl Iterator<Item = Span> + '_ {
        let end = range.end.min(self.end);
        (self.index_at(range.start)..self.words.len())
            .map(|index| self.span(index))
            .take_while(move |span| span.start.max(range.start) < end)
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> + '_ {
        self.spans_in(0..self.end)
    }

    /// How many spans overlap `range`.
    pub fn count_in(&self, range: Range<Nanos>) -> usize {
        let end = range.end.min(self.end);
        if range.start < end { self.index_at(end - 1) - self.index_at(range.start) + 1 } else { 0 }
    }

    fn totals_before(&self, at: Nanos) -> Totals {
        let at = at.min(self.end);
        self.totals_until(at, self.index_at(at))
    }

    /// `last` is a span that `at` lies in or at an edge of.
    fn totals_until(&self, at: Nanos, last: usize) -> Totals {
        let mut totals = self.summaries.at(last / SPANS_PER_SUMMARY);
        let first = last - last % SPANS_PER_SUMMARY;
        let mut word = self.words.at(first);
        for index in first + 1..=last {
            let next = self.words.at(index);
            totals[class_of(word)] += (next >> START_SHIFT) - (word >> START_SHIFT);
            word = next;
        }
        totals[class_of(word)] += at - (word >> START_SHIFT);
        totals
    }

    pub fn totals_in(&self, range: Range<Nanos>) -> Totals {
        difference(self.totals_before(range.start), self.totals_before(range.end))
    }

    /// The totals from `from` to the first of `edges`, and then from each to the next.
    pub fn totals_between(
        &self,
        from: Nanos,
        edges: impl Iterator<Item = Nanos>,
    ) -> impl Iterator<Item = Totals> {
        let mut before = self.totals_before(from);
        edges.map(move |edge| {
            let after = self.totals_before(edge);
            difference(std::mem::replace(&mut before, after), after)
        })
    }

    pub fn totals(&self) -> Totals {
        self.totals_before(self.end)
    }

    /// Covers `range` with at most two pieces for each `step`, however many spans it holds.
    /// Blends end on multiples of `step`, so that they do not shimmer as a view pans.
    pub fn walk(&self, range: Range<Nanos>, step: Nanos) -> impl Iterator<Item = Piece> + '_ {
        let (mut at, end) = (range.start, range.end.min(self.end));
        // Each piece begins where the last ended, which saves searching and adding up again.
        let (mut index, mut so_far) = (self.index_at(at), None);
        std::iter::from_fn(move || {
            if at >= end {
                return None;
            }
            index += usize::from(self.span(index).end <= at);
            let first = self.span(index);
            if first.duration() >= step {
                (at, so_far) = (first.end, None);
                return Some(Piece::Whole(first));
            }
            let before = so_far.unwrap_or_else(|| self.totals_until(at, index));
            let edge = ((at / step + 1) * step).min(end);
            index = self.index_at(edge - 1);
            let last = self.span(index);
            let range = at..if last.duration() >= step { last.start } else { edge };
            let after = self.totals_until(range.end, index);
            (at, so_far) = (range.end, Some(after));
            Some(Piece::Blend { totals: difference(before, after), range })
        })
    }

    pub fn bytes(&self) -> usize {
        self.words.bytes() + self.summaries.bytes()
    }
}

fn difference(before: Totals, after: Totals) -> Totals {
    std::array::from_fn(|class| after[class] - before[class])
}

fn label(class: usize, subject: u16) -> u64 {
    (class as u64) << CLASS_SHIFT | u64::from(subject)
}

fn class_of(word: u64) -> usize {
    ((word & LABEL_MASK) >> CLASS_SHIFT) as usize
}
