//! Every span of a run, or of a stretch of it, for the formats that list them one by one.
//!
//! The chart's timeline keeps a run's beginning. This keeps only the stretch asked for, however late that is.

mod track;

use std::ops::Range;

pub use track::{Kind, Span, Track};

use crate::analysis::Outcome;
use crate::events::{Cast, Detail, Event, Role, Sink, ThreadId, ThreadState};
use crate::scenario::{Action, Diagnostics, Scenario, Step};
use crate::sim::Sim;
use crate::time::{Nanos, grouped, readable};
use crate::timeline::Mark;

/// Spans and markers in one file. A spreadsheet holds few more rows.
pub const MOST_SPANS: usize = 1_000_000;
/// Long names can reach this first.
pub const MOST_BYTES: usize = 200_000_000;
/// A run stops within this many events of the stretch's end, or of the limit.
const SLICE: u64 = 4_096;
const NARROW_IT: &str = "Export a shorter stretch of the run.";

pub struct Spans {
    pub cast: Cast,
    /// The part of the stretch that the run reached.
    pub range: Range<Nanos>,
    /// The run reached `max_events` within the stretch.
    pub cut_short: bool,
    /// Each thread's states and then its steps; then the GILs; then the cores.
    tracks: Vec<Track>,
    /// In order of time.
    pub marks: Vec<(Nanos, ThreadId, Mark)>,
    /// For each group, what its steps are called.
    step_names: Vec<Vec<String>>,
    count: usize,
    /// Unlike the clock, this is past an instant only once that instant's states have been told.
    heard_until: Nanos,
}

/// A run that is collecting its [`Spans`], a slice at a time.
pub struct Collector {
    sim: Sim,
    spans: Spans,
}

/// Runs a scenario as far as the end of `range`.
pub fn collect(scenario: &Scenario, range: Range<Nanos>) -> Result<Spans, Diagnostics> {
    let mut collector = Collector::new(scenario, range);
    while !collector.advance(SLICE) {}
    collector.finish()
}

/// Refuses a stretch that begins after the run's end.
pub fn check_start(start: Nanos, end: Nanos) -> Result<(), Diagnostics> {
    let refusal =
        || format!("The run ends at {}, and the stretch begins at {}.", readable(end), readable(start));
    if end <= start && start > 0 { Err(Diagnostics::of(refusal())) } else { Ok(()) }
}

pub(super) fn check_size(bytes: usize) -> Result<(), Diagnostics> {
    let refusal =
        || format!("The file would be over the limit of {} MB. {NARROW_IT}", MOST_BYTES / 1_000_000);
    if bytes > MOST_BYTES { Err(Diagnostics::of(refusal())) } else { Ok(()) }
}

fn step_name(step: &Step) -> String {
    match (&step.label, &step.action) {
        (Some(label), _) => label.clone(),
        (_, Action::Repeat { .. }) => "repeat".into(),
        // Our own words stay ASCII, which every program reads alike.
        (_, action) => action.to_string().replace(" µs", " us").replace(" × ", " x "),
    }
}

impl Collector {
    pub fn new(scenario: &Scenario, range: Range<Nanos>) -> Self {
        let sim = Sim::new(scenario, true);
        let cast = sim.cast().clone();
        let threads = (0..cast.threads.len()).flat_map(|thread| [Kind::Thread(thread), Kind::Steps(thread)]);
        let kinds = threads.chain((0..cast.gils.len()).map(Kind::Gil)).chain((0..cast.cores).map(Kind::Core));
        let names = |group| scenario.steps_of(group).map(step_name).chain(["reply".into()]).collect();
        let step_names = scenario.threads.iter().map(names).collect();
        let tracks = kinds.map(Track::new).collect();
        let spans = Spans {
            cast,
            range,
            cut_short: false,
            tracks,
            marks: Vec::new(),
            step_names,
            count: 0,
            heard_until: 0,
        };
        Self { sim, spans }
    }

    /// True when there is no more to collect, or already too much.
    pub fn advance(&mut self, events: u64) -> bool {
        self.sim.advance(events, &mut self.spans).is_some()
            || self.spans.heard_until > self.spans.range.end
            || self.spans.count > MOST_SPANS
    }

    pub fn finish(self) -> Result<Spans, Diagnostics> {
        let (now, mut spans) = (self.sim.now(), self.spans);
        check_start(spans.range.start, now)?;
        spans.cut_short = now < spans.range.end && self.sim.outcome() == Some(Outcome::Budget);
        spans.range.end = spans.range.end.min(now);
        (0..spans.tracks.len()).for_each(|track| spans.change(track, now, None));
        if spans.count > MOST_SPANS {
            let (most, length) = (grouped(MOST_SPANS), readable(spans.range.end - spans.range.start));
            return Err(Diagnostics::of(format!(
                "An export holds at most {most} spans, and this one gets there in about {length}. {NARROW_IT}"
            )));
        }
        Ok(spans)
    }
}

impl Spans {
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| !track.spans.is_empty())
    }

    /// What a thread's steps are called, in the order that its [`Kind::Steps`] spans count them.
    pub fn step_names(&self, thread: usize) -> &[String] {
        match self.cast.threads[thread].role {
            Role::Group(group) => &self.step_names[group],
            Role::Client(_) => &[],
        }
    }

    fn change(&mut self, track: usize, at: Nanos, what: Option<usize>) {
        let at = at.clamp(self.range.start, self.range.end);
        self.count += usize::from(self.tracks[track].change(at, what));
    }
}

impl Sink for Spans {
    fn event(&mut self, at: Nanos, event: Event) {
        self.heard_until = at;
        let Some(thread) = event.thread().map(usize::from).filter(|&id| id < self.cast.threads.len()) else {
            return;
        };
        let (steps, gils) = (2 * thread + 1, 2 * self.cast.threads.len());
        let cores = gils + self.cast.gils.len();
        match event {
            Event::OnCore { core, .. } => self.change(cores + usize::from(core), at, Some(thread)),
            Event::OffCore { core, .. } => self.change(cores + usize::from(core), at, None),
            Event::GilTaken { gil, .. } => self.change(gils + usize::from(gil), at, Some(thread)),
            Event::GilDropped { gil, .. } => self.change(gils + usize::from(gil), at, None),
            Event::Detail { detail: Detail::Step(step), .. } => {
                let reply = self.step_names(thread).len() - 1;
                self.change(steps, at, Some(step.map_or(reply, |step| step as usize)));
            }
            Event::LoopDone { .. } | Event::Exited { .. } => self.change(steps, at, None),
            // A Ctrl-C can end a run, so the last instant counts.
            _ if (self.range.start..=self.range.end).contains(&at) => {
                if let Some((thread, mark)) = Mark::of(event) {
                    self.marks.push((at, thread, mark));
                    self.count += 1;
                }
            }
            _ => {}
        }
    }

    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState) {
        self.change(2 * usize::from(thread), at, (state != ThreadState::Absent).then_some(state as usize));
    }
}
