//! Instants worth a marker, such as one thread's futile wake-ups.

use std::ops::Range;

use super::column::Column;
use crate::events::{Event, ThreadId};
use crate::time::Nanos;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Timeout,
    DropRequest,
    Acknowledged,
    FutileWake,
    HandOffLost,
    UpdateLost,
    DeadlineMissed,
    FreedInUse,
    Signal,
}

impl Mark {
    pub const ALL: [Self; 9] = [
        Self::Timeout,
        Self::DropRequest,
        Self::Acknowledged,
        Self::FutileWake,
        Self::HandOffLost,
        Self::UpdateLost,
        Self::DeadlineMissed,
        Self::FreedInUse,
        Self::Signal,
    ];

    /// The marker that an event leaves, and on whose lane.
    #[inline]
    pub fn of(event: Event) -> Option<(ThreadId, Self)> {
        Some(match event {
            Event::GilTimedOut { thread } => (thread, Self::Timeout),
            Event::SwitchAcknowledged { thread } => (thread, Self::Acknowledged),
            Event::DropRequested { thread } => (thread, Self::DropRequest),
            Event::FutileWake { thread } => (thread, Self::FutileWake),
            Event::HandOffLost { thread } => (thread, Self::HandOffLost),
            Event::UpdateLost { thread } => (thread, Self::UpdateLost),
            Event::DeadlineMissed { thread } => (thread, Self::DeadlineMissed),
            Event::FreedInUse { thread } => (thread, Self::FreedInUse),
            Event::SignalArrived { thread } => (thread, Self::Signal),
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct Marks(Column<Nanos>);

impl Marks {
    #[inline]
    pub(super) fn push(&mut self, at: Nanos) {
        self.0.push(at);
    }

    fn count_before(&self, at: Nanos) -> usize {
        self.0.partition_point(|mark| mark < at)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn count_in(&self, range: Range<Nanos>) -> usize {
        self.count_before(range.end).saturating_sub(self.count_before(range.start))
    }

    /// The marks in `range`, skipping those that come less than `gap` after the one before.
    pub fn spaced(&self, range: Range<Nanos>, gap: Nanos) -> impl Iterator<Item = Nanos> + '_ {
        let mut index = self.count_before(range.start);
        std::iter::from_fn(move || {
            let at = (index < self.0.len()).then(|| self.0.at(index)).filter(|&at| at < range.end)?;
            index = if gap == 0 { index + 1 } else { self.count_before(at + gap) };
            Some(at)
        })
    }
}
