//! One thing that a run shows.

use serde::Serialize;

use crate::analysis::sentence::Sentence;
use crate::scenario::keywords;

keywords! {
    #[cfg_attr(feature = "typescript", ts(rename = "FindingKind"))]
    Kind {
        Error = "error",
        Deadlock = "deadlock",
        Signal = "signal",
        Refcounts = "refcounts",
        LostUpdates = "lost_updates",
        NoLostUpdates = "no_lost_updates",
        UnshippedGil = "unshipped_gil",
        Ticks = "ticks",
        PriorityInversion = "priority_inversion",
        Battle = "battle",
        LongHold = "long_hold",
        Convoy = "convoy",
        Starvation = "starvation",
        PoolExhausted = "pool_exhausted",
        Overloaded = "overloaded",
        QueueGrowth = "queue_growth",
        MixedRequests = "mixed_requests",
        MissedDeadlines = "missed_deadlines",
        Serialized = "serialized",
        LockContention = "lock_contention",
        CpuSaturated = "cpu_saturated",
        Backpressure = "backpressure",
        Stall = "stall",
        CutShort = "cut_short",
        Healthy = "healthy",
    }
}

keywords! {
    /// Findings are ranked by this, and then by their cost's share.
    Severity {
        /// The program hangs, or its result is wrong.
        Fault = "fault",
        /// What the scenario was set up to show.
        Featured = "featured",
        /// A mechanism that explains much of the run.
        Cause = "cause",
        /// Harm that a user would feel, whatever its cause.
        Symptom = "symptom",
        /// Any other notable cost.
        Cost = "cost",
        Note = "note",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    pub kind: Kind,
    pub severity: Severity,
    pub text: String,
    /// The figures that it was decided from.
    pub evidence: Vec<Evidence>,
    pub cost: Cost,
    /// A typical place to see it. A run with no threads has none.
    pub place: Option<Place>,
    /// `text`, with its names and code marked.
    #[serde(skip)]
    pub sentence: Sentence,
    #[serde(skip)]
    pub about: About,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Evidence {
    /// Such as `futile_wakeups`. A time's name ends in `_ms`.
    pub name: &'static str,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cost {
    /// The time lost, summed over the threads or requests that lost it.
    pub lost_ms: f64,
    /// That, over the time in which they had something to do: from 0 to 1.
    pub share: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Place {
    pub thread: String,
    pub start_ms: f64,
    pub length_ms: f64,
}

/// Who is involved, by index, for the page to point at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct About {
    /// The thread of its place.
    pub thread: usize,
    /// The thread that has what that one waits for.
    pub holder: Option<usize>,
    /// The thread that runs while the holder has no core.
    pub usurper: Option<usize>,
    pub holder_stalled: bool,
    /// The wait is for a lock, not the GIL.
    pub on_lock: bool,
    /// Others get more turns than a queue would give them.
    pub unfair: bool,
    /// A quick client and a slow one.
    pub clients: Option<(usize, usize)>,
    pub object: Option<usize>,
}

impl Kind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Error => "Error",
            Self::Deadlock => "Deadlock",
            Self::Signal => "Ctrl-C",
            Self::Refcounts => "Reference counts",
            Self::LostUpdates => "Lost updates",
            Self::NoLostUpdates => "No lost updates",
            Self::UnshippedGil => "Another GIL",
            Self::Ticks => "Instructions",
            Self::PriorityInversion => "Priority inversion",
            Self::Battle => "GIL battle",
            Self::LongHold => "Long hold",
            Self::Convoy => "Convoy",
            Self::Starvation => "Starvation",
            Self::PoolExhausted => "Pool exhausted",
            Self::Overloaded => "Overloaded",
            Self::QueueGrowth => "Growing queue",
            Self::MixedRequests => "Mixed requests",
            Self::MissedDeadlines => "Missed deadlines",
            Self::Serialized => "Taking turns",
            Self::LockContention => "Lock contention",
            Self::CpuSaturated => "Cores saturated",
            Self::Backpressure => "Full queue",
            Self::Stall => "Stall",
            Self::CutShort => "Cut short",
            Self::Healthy => "Healthy",
        }
    }
}

impl Finding {
    pub fn outranks(&self, other: &Self) -> bool {
        let (own, others) = (self.severity as u8, other.severity as u8);
        own < others || own == others && self.cost.share > other.cost.share
    }

    #[inline(never)]
    pub(super) fn with(mut self, name: &'static str, value: f64) -> Self {
        self.evidence.push(Evidence { name, value });
        self
    }

    pub(super) fn costing(mut self, lost_ms: f64, whole_ms: f64) -> Self {
        self.cost = Cost { lost_ms, share: if whole_ms > 0.0 { (lost_ms / whole_ms).min(1.0) } else { 0.0 } };
        self
    }

    pub(super) fn ranked(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Makes it a `Cause` if it costs enough to be one.
    pub(super) fn leading_if_large(self) -> Self {
        if self.cost.share >= super::LEADING_SHARE { self.ranked(Severity::Cause) } else { self }
    }

    pub(super) fn held_by(mut self, holder: usize) -> Self {
        self.about.holder = Some(holder);
        self
    }
}
