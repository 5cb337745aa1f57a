//! One row of spans, which never overlap.

use crate::time::Nanos;

/// Whose track it is, by index in the cast.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Thread(usize),
    Steps(usize),
    Gil(usize),
    Core(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: Nanos,
    pub end: Nanos,
    /// The index of a thread's state, of a step, or of the thread that has the GIL or the core.
    pub what: usize,
}

pub struct Track {
    pub kind: Kind,
    pub spans: Vec<Span>,
    open: Option<(Nanos, usize)>,
}

impl Track {
    pub(super) fn new(kind: Kind) -> Self {
        Self { kind, spans: Vec::new(), open: None }
    }

    /// Ends the open span, and begins another unless `what` is `None`. True if that stored a span.
    pub(super) fn change(&mut self, at: Nanos, what: Option<usize>) -> bool {
        let ended = std::mem::replace(&mut self.open, what.map(|what| (at, what)));
        let Some((start, what)) = ended.filter(|&(start, _)| start < at) else { return false };
        match self.spans.last_mut() {
            Some(last) if (last.end, last.what) == (start, what) => {
                last.end = at;
                false
            }
            _ => {
                self.spans.push(Span { start, end: at, what });
                true
            }
        }
    }
}
