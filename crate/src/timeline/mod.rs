//! Stores what each thread, GIL and core did, and answers range queries about it.
//!
//! Feed a [`Timeline`] to a run as its sink, then call [`Timeline::extend_to`] with the run's clock
//! before reading.

mod column;
mod excerpt;
mod labels;
mod lane;
mod marks;
mod pool;
mod tenant;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use excerpt::Excerpt;
pub use lane::{CLASSES, Lane, Piece, Span, Totals};
pub use marks::{Mark, Marks};
pub use pool::pools;
pub use tenant::{TEAMS, Tenant, deal};

use crate::events::{Cast, Detail, Event, GilId, Sink, ThreadId, ThreadState};
use crate::time::Nanos;
use pool::Pool;

/// The most changes that a timeline records. Each takes at most 15 bytes.
pub const DEFAULT_CAPACITY: usize = 16_000_000;

/// A lane, by its index in the [`Cast`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneId {
    Gil(usize),
    Thread(usize),
    Core(usize),
}

#[derive(Clone, Debug)]
struct Track {
    lane: Lane,
    /// Which labelled step it is in, if its group has any.
    steps: Option<Box<Lane>>,
    marks: [Marks; Mark::ALL.len()],
    /// Its `Tenant`'s.
    class: usize,
    holds: Option<GilId>,
    pool: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Timeline {
    cast: Cast,
    threads: Vec<Track>,
    gils: Vec<Lane>,
    cores: Vec<Lane>,
    pools: Vec<Pool>,
    room: usize,
    full_at: Option<Nanos>,
    elapsed: Nanos,
}

impl Timeline {
    pub fn new(cast: &Cast) -> Self {
        Self::with_capacity(cast, DEFAULT_CAPACITY)
    }

    /// A timeline that keeps the first `changes` changes and ignores the rest.
    pub fn with_capacity(cast: &Cast, changes: usize) -> Self {
        let pools = pools(cast);
        let track = |(tenant, thread): (Tenant, ThreadId)| Track {
            lane: Lane::new(ThreadState::Absent as usize, thread),
            steps: labels::lane_for(cast, thread.into()),
            marks: Default::default(),
            class: tenant.class(),
            holds: None,
            pool: pools.iter().position(|pool| pool.contains(&thread.into())),
        };
        let vacant = Lane::new(Tenant::Nobody.class(), 0);
        Self {
            cast: cast.clone(),
            threads: tenant::deal(cast).into_iter().zip(0..).map(track).collect(),
            gils: vec![vacant.clone(); cast.gils.len()],
            cores: vec![vacant; cast.cores],
            pools: pools.into_iter().map(Pool::new).collect(),
            room: changes,
            full_at: None,
            elapsed: 0,
        }
    }

    /// Lets every lane's last span reach the run's clock.
    pub fn extend_to(&mut self, now: Nanos) {
        self.elapsed = now;
        let end = self.end();
        let threads = self
            .threads
            .iter_mut()
            .flat_map(|track| [&mut track.lane].into_iter().chain(track.steps.as_deref_mut()));
        threads.chain(&mut self.gils).chain(&mut self.cores).for_each(|lane| lane.extend_to(end));
    }

    /// How far the run has got.
    pub fn elapsed(&self) -> Nanos {
        self.elapsed
    }

    /// Where the spans stop: before [`Self::elapsed`] if the timeline filled up.
    pub fn end(&self) -> Nanos {
        self.full_at.map_or(self.elapsed, |at| at.min(self.elapsed))
    }

    pub fn cast(&self) -> &Cast {
        &self.cast
    }

    pub fn lane(&self, id: LaneId) -> &Lane {
        match id {
            LaneId::Gil(gil) => &self.gils[gil],
            LaneId::Thread(thread) => &self.threads[thread].lane,
            LaneId::Core(core) => &self.cores[core],
        }
    }

    pub fn marks(&self, thread: usize, mark: Mark) -> &Marks {
        &self.threads[thread].marks[mark as usize]
    }

    pub fn tenant(&self, thread: usize) -> Tenant {
        Tenant::from_class(self.threads[thread].class)
    }

    /// A thread's life as `(start, end, state)`, without gaps.
    pub fn states(&self, thread: usize) -> impl Iterator<Item = (Nanos, Nanos, ThreadState)> + '_ {
        self.threads[thread].lane.spans().map(|span| (span.start, span.end, ThreadState::ALL[span.class]))
    }

    /// The thread that has a GIL or a core at an instant.
    pub fn occupant(&self, id: LaneId, at: Nanos) -> Option<usize> {
        let span = self.lane(id).span_at(at)?;
        (span.class != Tenant::Nobody.class()).then_some(span.subject.into())
    }

    fn lanes(&self) -> impl Iterator<Item = &Lane> {
        self.threads.iter().map(|track| &track.lane).chain(&self.gils).chain(&self.cores)
    }

    /// How many spans of all lanes overlap `range`.
    pub fn count_in(&self, range: &Range<Nanos>) -> usize {
        self.lanes().map(|lane| lane.count_in(range.clone())).sum()
    }

    /// The memory that the spans take, with their summaries and the markers.
    pub fn bytes(&self) -> usize {
        let marks = self.threads.iter().flat_map(|track| &track.marks).map(Marks::bytes);
        let steps = self.threads.iter().filter_map(|track| track.steps.as_deref());
        self.lanes()
            .chain(steps)
            .map(Lane::bytes)
            .chain(marks)
            .chain(self.pools.iter().map(Pool::bytes))
            .sum()
    }

    #[inline]
    fn has_room(&mut self, at: Nanos) -> bool {
        if self.room == 0 {
            self.full_at.get_or_insert(at);
            return false;
        }
        self.room -= 1;
        true
    }

    #[inline(always)]
    fn mark(&mut self, at: Nanos, thread: ThreadId, mark: Mark) {
        if self.has_room(at) {
            self.track(thread).marks[mark as usize].push(at);
        }
    }

    #[inline]
    fn track(&mut self, thread: ThreadId) -> &mut Track {
        &mut self.threads[usize::from(thread)]
    }
}

impl Sink for Timeline {
    #[inline(always)]
    fn event(&mut self, at: Nanos, event: Event) {
        match event {
            Event::OnCore { thread, core } if self.has_room(at) => {
                let class = self.track(thread).class;
                self.cores[usize::from(core)].push(at, class, thread);
            }
            Event::OffCore { core, .. } if self.has_room(at) => {
                self.cores[usize::from(core)].push(at, Tenant::Nobody.class(), 0);
            }
            Event::GilTaken { thread, gil } if self.has_room(at) => {
                let track = self.track(thread);
                track.holds = Some(gil);
                let class = track.class;
                self.gils[usize::from(gil)].push(at, class, thread);
            }
            Event::GilDropped { thread, gil } if self.has_room(at) => {
                self.track(thread).holds = None;
                self.gils[usize::from(gil)].push(at, Tenant::Nobody.class(), 0);
            }
            Event::Detail { thread, detail: Detail::Step(step) } => self.begin_step(at, thread, step),
            _ => {
                if let Some((thread, mark)) = Mark::of(event) {
                    self.mark(at, thread, mark);
                }
            }
        }
    }

    #[inline(always)]
    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        if !self.has_room(at) {
            return;
        }
        let track = &mut self.threads[usize::from(thread)];
        let (left, entered) = (track.lane.latest(), state as usize);
        if let Some(pool) = track.pool {
            self.pools[pool].change(at, left, entered);
        }
        track.lane.push(at, entered, thread);
        let stalled = ThreadState::HoldingNoCore as usize;
        if (left == stalled || entered == stalled)
            && let Some(gil) = track.holds
        {
            let class = if entered == stalled { Tenant::Stalled.class() } else { track.class };
            self.gils[usize::from(gil)].push(at, class, thread);
        }
    }
}
