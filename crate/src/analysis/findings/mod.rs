//! What a run shows, ranked. Each kind is decided from its mechanism; `docs/findings.md` has the rules.

mod calm;
mod case;
mod cores;
mod counter;
mod faults;
mod finding;
mod gil;
mod inquest;
mod lessons;
mod locks;
pub mod measures;
mod priority;
mod rivals;
mod service;
mod stalls;

pub use case::Case;
pub use counter::{counter_totals, counter_window};
pub use finding::{About, Cost, Evidence, Finding, Kind, Place, Severity};
pub(super) use inquest::Inquest;

/// Below this share of a thread's life, a wait is not worth a finding.
const NOTABLE_WAIT: f64 = 0.1;
/// A mechanism that takes this share of its victim's time explains the run, and so leads the symptoms.
const LEADING_SHARE: f64 = 0.4;

/// Gives the worst case of one kind, if there is any, knowing what has been found so far.
type Detector = fn(&Inquest, &[Finding]) -> Option<Finding>;

/// Ties in rank go to the earlier.
const DETECTORS: &[Detector] = &[
    faults::error,
    faults::deadlock,
    faults::signal,
    faults::refcounts,
    counter::counter,
    lessons::unshipped_gil,
    lessons::ticks,
    priority::inversion,
    gil::battle,
    gil::long_hold,
    gil::convoy,
    stalls::starvation,
    service::pool_exhausted,
    service::overloaded,
    service::queue_growth,
    service::mixed_requests,
    priority::missed_deadlines,
    gil::serialized,
    locks::contention,
    cores::saturated,
    locks::backpressure,
    stalls::stall,
    calm::all_clear,
];

pub(super) fn rank(run: &Inquest) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for detect in DETECTORS {
        let Some(finding) = detect(run, &found) else { continue };
        let place = found.iter().position(|other| finding.outranks(other));
        found.insert(place.unwrap_or(found.len()), finding);
    }
    found
}

fn has(found: &[Finding], kind: Kind) -> bool {
    found.iter().any(|finding| finding.kind == kind)
}
