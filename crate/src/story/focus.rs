//! Finds a typical place where a run's effect shows, and a view that frames it.

use std::ops::Range;

use super::effect::Effect;
use super::{Facts, counted};
use crate::chart::{Annotation, View};
use crate::events::ThreadState;
use crate::scenario::GilKind;
use crate::time::{Nanos, readable};
use crate::timeline::{LaneId, Mark, Span};

/// A search reads no more spans than this, so that it is instant on any run.
const MOST_SPANS_READ: usize = 20_000;
/// A run opens whole if no lane has more spans than this.
const MOST_SPANS_AT_A_GLANCE: usize = 160;
const SPANS_IN_A_SAMPLE: usize = 40;
const FUTILE_WAKES_TO_SHOW_A_PATTERN: usize = 4;
const FUTILE_WAKES_IN_VIEW: usize = 36;

impl<'a> Facts<'a> {
    pub(super) fn sample(self, lane: LaneId, within: Range<Nanos>) -> impl Iterator<Item = Span> + 'a {
        self.timeline.lane(lane).spans_in(within).take(MOST_SPANS_READ)
    }

    /// A wait as long as those that make up most of the waiting, as near as can be to `near`.
    fn typical_wait(self, effect: Effect, within: Range<Nanos>, near: Nanos) -> Option<Span> {
        let waiter = effect.waiter()?;
        let spans = self.sample(LaneId::Thread(waiter), within);
        let mut waits: Vec<_> = spans.filter(|span| span.class == ThreadState::WaitingGil as usize).collect();
        if let Effect::Battle { .. } = effect {
            let futile = self.timeline.marks(waiter, Mark::FutileWake);
            let count = |wait: &Span| futile.count_in(wait.start..wait.end);
            let enough = waits.iter().map(count).max()?.min(FUTILE_WAKES_TO_SHOW_A_PATTERN);
            waits.retain(|wait| count(wait) >= enough);
        }
        waits.sort_by_key(Span::duration);
        let mut remaining = waits.iter().map(Span::duration).sum::<Nanos>() / 2;
        let typical = waits.iter().map(Span::duration).find(|&length| {
            remaining = remaining.saturating_sub(length);
            remaining == 0
        })?;
        let alike = waits.into_iter().filter(|wait| wait.duration().abs_diff(typical) <= typical / 10);
        alike.min_by_key(|wait| wait.start.midpoint(wait.end).abs_diff(near))
    }

    /// Points out the effect somewhere in `within`, by choice close to `near`.
    pub(super) fn annotate(self, effect: Effect, within: Range<Nanos>, near: Nanos) -> Option<Annotation> {
        let (span, text) = if let Effect::StalledHolder { holder, .. } = effect {
            let stall = self.longest_stall(holder, within)?;
            let usurper = self.usurper(stall).map_or("another thread", |usurper| self.name(usurper));
            (stall, format!("{} has the GIL, {usurper} has the core", self.name(holder)))
        } else {
            let wait = self.typical_wait(effect, within, near)?;
            (wait, self.describe_wait(wait))
        };
        Some(Annotation { thread: Some(span.subject.into()), range: span.start..span.end, text })
    }

    fn describe_wait(self, wait: Span) -> String {
        let count = |mark| self.timeline.marks(wait.subject.into(), mark).count_in(wait.start..wait.end + 1);
        let (interpreter, length) = (&self.scenario.interpreter, readable(wait.duration()));
        let interval = interpreter.switch_interval.0;
        if interpreter.gil_kind() == GilKind::Old && count(Mark::FutileWake) > 0 {
            format!("{} in a wait of {length}", counted(count(Mark::FutileWake) as f64, "futile wake-up"))
        } else if count(Mark::DropRequest) > 0
            && (interval..interval + interval / 4).contains(&wait.duration())
        {
            format!("one whole switch interval: {}", readable(interval))
        } else {
            format!("waits {length} for the GIL")
        }
    }

    /// `None` stands for the whole run.
    pub(super) fn opening_view(self, effect: Effect, annotation: Option<&Annotation>) -> Option<View> {
        let around = |before: f64, after: f64| {
            let view = View::of(annotation?.range.clone());
            Some(View { from: view.time_at(-before), to: view.time_at(1.0 + after) })
        };
        match effect {
            Effect::StalledHolder { .. } => around(0.4, 0.8),
            Effect::Convoy { .. } => around(1.2, 2.2),
            Effect::Battle { waiter } => self.end_of_battle(waiter, annotation?).or_else(|| around(0.6, 0.9)),
            Effect::Deadlock => None,
            Effect::TakingTurns { .. } | Effect::Calm => self.sample_view(),
        }
    }

    /// The last futile wake-ups of a wait that has too many to show, and the hand-over that ends it.
    fn end_of_battle(self, waiter: usize, wait: &Annotation) -> Option<View> {
        let count = self.timeline.marks(waiter, Mark::FutileWake).count_in(wait.range.clone());
        let view = View::of(wait.range.clone());
        let shown = FUTILE_WAKES_IN_VIEW as f64 / count as f64;
        (shown < 1.0)
            .then(|| View { from: view.time_at(1.0 - shown * 0.7), to: view.time_at(1.0 + shown * 0.3) })
    }

    /// A few rounds of the busiest lane, if the whole run would be a blur.
    fn sample_view(self) -> Option<View> {
        let end = self.timeline.end();
        let lanes = self.python_threads().map(|(thread, _)| self.timeline.lane(LaneId::Thread(thread)));
        let busiest = lanes.max_by_key(|lane| lane.count_in(0..end))?;
        if busiest.count_in(0..end) <= MOST_SPANS_AT_A_GLANCE {
            return None;
        }
        let from = self.settled();
        let last = busiest.spans_in(from..end).take(SPANS_IN_A_SAMPLE).last()?;
        Some(View::of(from..last.end))
    }

    /// A time by which start-up is likely to be over.
    pub(super) fn settled(self) -> Nanos {
        self.timeline.end() / 7
    }
}
