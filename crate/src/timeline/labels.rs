//! When each thread was in a step that its author labelled.

use std::ops::Range;

use super::{Lane, Piece, Span, Timeline};
use crate::events::{Cast, Role, ThreadId};
use crate::time::Nanos;

/// A span's subject is the low sixteen bits of its step's index, and its class one more than the rest.
const UNLABELLED: usize = 0;

fn labels_of(cast: &Cast, thread: usize) -> &[Option<String>] {
    let Role::Group(group) = cast.threads[thread].role else { return &[] };
    cast.words.labels.get(group).map_or(&[], Vec::as_slice)
}

pub(super) fn lane_for(cast: &Cast, thread: usize) -> Option<Box<Lane>> {
    (!labels_of(cast, thread).is_empty()).then(|| Box::new(Lane::new(UNLABELLED, 0)))
}

impl Timeline {
    #[cold]
    pub(super) fn begin_step(&mut self, at: Nanos, thread: ThreadId, step: Option<u32>) {
        let labels = labels_of(&self.cast, thread.into());
        let labelled = step.filter(|&step| labels.get(step as usize).is_some_and(Option::is_some));
        let (class, subject) =
            labelled.map_or((UNLABELLED, 0), |step| (1 + (step >> 16) as usize, step as u16));
        if !labels.is_empty()
            && self.has_room(at)
            && let Some(steps) = &mut self.track(thread).steps
        {
            steps.push(at, class, subject);
        }
    }

    fn label_of(&self, thread: usize, span: Span) -> Option<&str> {
        let step = span.class.checked_sub(1)? << 16 | usize::from(span.subject);
        labels_of(&self.cast, thread)[step].as_deref()
    }

    pub fn label_at(&self, thread: usize, at: Nanos) -> Option<&str> {
        self.label_of(thread, self.threads[thread].steps.as_ref()?.span_at(at)?)
    }

    /// The labelled steps that last at least `shortest`, each cut to `range`.
    pub fn labels_in(
        &self,
        thread: usize,
        range: Range<Nanos>,
        shortest: Nanos,
    ) -> Vec<(Range<Nanos>, &str)> {
        let pieces = self.threads[thread].steps.iter().flat_map(|steps| steps.walk(range.clone(), shortest));
        let labelled = |piece| {
            let Piece::Whole(span) = piece else { return None };
            Some((span.start.max(range.start)..span.end.min(range.end), self.label_of(thread, span)?))
        };
        pieces.filter_map(labelled).filter(|(part, _)| part.end - part.start >= shortest).collect()
    }
}
