//! The causes of waits.

use std::collections::BTreeMap;

use gilscope::events::{ThreadId, ThreadState};
use gilscope::explain::{CauseKind, Explanation, Inquiry, Place};
use gilscope::scenario::Scenario;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::random_scenarios::any_scenario;
use crate::support::*;

fn explain(scenario: &Scenario, place: Place) -> Explanation {
    let mut inquiry = Inquiry::new(scenario, place);
    while !inquiry.advance(5_000) {}
    inquiry.explanation()
}

/// A thread's spans, as start, end and state.
fn spans(scenario: &Scenario, thread: ThreadId) -> Vec<(u64, u64, ThreadState)> {
    let mut run = gilscope::run::Run::new(scenario);
    let mut log = Log::default();
    run.advance(u64::MAX, &mut log);
    let starts: Vec<_> = log.states.iter().filter(|change| change.1 == thread).collect();
    let ends = starts.iter().skip(1).map(|change| change.0).chain([run.now()]);
    starts
        .iter()
        .zip(ends)
        .map(|(start, end)| (start.0, end, start.2))
        .filter(|span| span.0 < span.1)
        .collect()
}

/// The explanations of a thread's first twenty spans in one state.
fn waits(config: &Value, thread: ThreadId, state: ThreadState) -> Vec<Explanation> {
    let scenario = scenario(config);
    let starts = spans(&scenario, thread).into_iter().filter(|span| span.2 == state).take(20);
    starts.map(|(at, ..)| explain(&scenario, Place { thread, at })).collect()
}

/// Each kind of cause's share of those waits.
fn shares(config: &Value, thread: ThreadId, state: ThreadState) -> impl Fn(CauseKind) -> f64 + use<> {
    let mut times = BTreeMap::new();
    for cause in waits(config, thread, state).into_iter().flat_map(|wait| wait.causes) {
        *times.entry(cause.kind).or_insert(0.0) += cause.time as f64;
    }
    move |kind| times.get(&kind).unwrap_or(&0.0) / times.values().sum::<f64>()
}

fn beside(other: Value) -> Value {
    json!({"threads": [forever("sleeper", json!([{"io": "1ms"}])), other]})
}

#[test]
fn a_convoy_wait_is_one_timeout_and_a_little_latency() {
    let wait = &waits(&beside(busy("cruncher")), 0, ThreadState::WaitingGil)[3];
    assert!(
        wait.summary.starts_with("sleeper waited 5.") && wait.summary.ends_with("for the GIL at io 1 ms.")
    );
    assert_eq!((wait.causes[0].kind, wait.causes[0].time), (CauseKind::OwnTimeout, 5_000_000));
    let kinds: Vec<CauseKind> = wait.causes.iter().map(|cause| cause.kind).collect();
    assert!([CauseKind::LateTimer, CauseKind::HolderResponding].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn crowds_void_timeouts_and_steal_hand_offs() {
    let crowd = beside(with(&busy("cruncher"), json!({"count": 3})));
    assert!(shares(&crowd, 0, ThreadState::WaitingGil)(CauseKind::VoidedTimeout) > 0.3);
    assert!(shares(&on_cores(&crowd, 1), 0, ThreadState::WaitingGil)(CauseKind::LostToWaiter) > 0.05);
    let pair = shares(&beside(busy("cruncher")), 0, ThreadState::WaitingGil);
    assert_eq!(pair(CauseKind::VoidedTimeout) + pair(CauseKind::LostToWaiter), 0.0);
}

#[test]
fn in_a_battle_the_holder_retakes_the_lock() {
    let config = on_python(&json!({"duration": "5ms", "threads": [busy("a"), busy("b")]}), "2.7");
    assert!(shares(&config, 1, ThreadState::WaitingGil)(CauseKind::HolderRetook) > 0.3);
}

#[test]
fn a_holder_that_cannot_answer_is_named() {
    for (step, kind) in [("native_held", CauseKind::HolderInCall), ("io_held", CauseKind::HolderBlocked)] {
        for python in ["2.7", "3.14"] {
            let config = on_python(&beside(forever("parser", json!([{step: "100ms"}]))), python);
            assert!(shares(&config, 0, ThreadState::WaitingGil)(kind) > 0.9, "{step} on {python}");
        }
    }
}

#[test]
fn in_an_inversion_the_thread_with_the_holders_core_is_named() {
    let all = waits(&preset("priority-inversion"), 0, ThreadState::WaitingGil);
    let cause = &all.iter().max_by_key(|wait| wait.end - wait.start).unwrap().causes[0];
    assert_eq!(cause.text, "background had the GIL but could not run: hog had its core");
    let next = explain(&scenario(&preset("priority-inversion")), cause.follow.unwrap());
    assert_eq!(
        (next.state, next.causes[0].kind, next.causes[0].culprit),
        (ThreadState::HoldingNoCore, CauseKind::NoCore, Some(2))
    );
}

#[test]
fn a_dropper_waits_for_its_successor() {
    let config = with(
        &json!({"threads": [busy("a"), busy("b"), busy("c")]}),
        json!({"machine": {"profile": "macbook-pro-2021", "cores": 4}}),
    );
    let share = shares(&config, 0, ThreadState::WaitingGil);
    assert!(share(CauseKind::AwaitingSuccessor) > 0.0 && share(CauseKind::WakeLatency) > 0.0);
}

#[test]
fn a_lock_wait_leads_to_its_owners_wait_for_the_gil() {
    let user = with(
        &forever("user", json!([{"acquire": "a"}, {"io": "1ms"}, {"release": "a"}])),
        json!({"count": 2}),
    );
    for python in ["3.9", "3.14"] {
        let config = on_python(&json!({"threads": [user, busy("cruncher")]}), python);
        let cause = waits(&config, 1, ThreadState::BlockedLock).swap_remove(0).causes.swap_remove(0);
        assert_eq!(cause.text, "user 1 had the lock, and was waiting for the GIL");
        assert_eq!(explain(&scenario(&config), cause.follow.unwrap()).state, ThreadState::WaitingGil);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn causes_add_up_to_the_span_exactly(config in any_scenario(), picks in prop::array::uniform4(any::<prop::sample::Index>())) {
        let scenario = scenario(&config);
        let threads = gilscope::run::Run::new(&scenario).cast().threads.len();
        for pick in picks {
            let thread = pick.index(threads) as ThreadId;
            let spans = spans(&scenario, thread);
            let Some(&(start, end, state)) = spans.get(pick.index(997) % spans.len().max(1)) else { continue };
            let wait = explain(&scenario, Place { thread, at: start.midpoint(end) });
            prop_assert_eq!((wait.start, wait.end, wait.state), (start, end, state));
            let is_wait = !matches!(state, ThreadState::Holding | ThreadState::Running | ThreadState::Absent);
            prop_assert_eq!(wait.causes.iter().map(|cause| cause.time).sum::<u64>(), if is_wait { end - start } else { 0 });
            prop_assert!(wait.causes.iter().flat_map(|cause| &cause.spans).all(|span| start <= span.0 && span.1 <= end));
        }
    }
}
