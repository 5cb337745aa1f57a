//! The causes of waits.

use std::collections::BTreeMap;

use gilscope::events::{ThreadId, ThreadState};
use gilscope::explain::{CauseKind, Explanation, Inquiry, Place, notable_wait};
use gilscope::scenario::{Scenario, presets};
use gilscope::story::{Phrase, Study};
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

fn summary(wait: &Explanation) -> String {
    wait.summary
        .iter()
        .map(|(Phrase::Plain(text) | Phrase::Name(text) | Phrase::Code(text))| &**text)
        .collect()
}

/// The first time in a text, counted in its last digit. One that is only bounded counts as nothing.
fn written(text: &str) -> u64 {
    let words: Vec<&str> = text.split(' ').collect();
    let time =
        words.windows(2).find(|pair| ["ns", "µs", "ms", "s"].contains(&pair[1].trim_end_matches([',', '.'])));
    time.unwrap()[0].replace('.', "").parse().unwrap_or(0)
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
    let summary = summary(wait);
    assert!(summary.starts_with("sleeper waited 5.") && summary.ends_with("on its way back from io 1 ms."));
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

#[test]
fn a_wait_is_not_put_down_to_a_step_that_is_over_or_not_begun() {
    let periodic =
        with(&forever("tick", json!([{"python": "100us"}])), json!({"period": "20ms", "start": "1ms"}));
    let waits = waits(&json!({"threads": [periodic, busy("cruncher")]}), 0, ThreadState::WaitingGil);
    assert!(summary(&waits[0]).ends_with("before it could start."));
    assert!(summary(&waits[1]).ends_with("before its next pass."));
}

#[test]
fn a_wait_in_a_crowd_has_a_short_list_of_causes() {
    let config = json!({"duration": "2s", "machine": {"cores": 1}, "threads": [with(&busy("b"), json!({"count": 40}))]});
    let wait = waits(&on_python(&config, "3.14t"), 39, ThreadState::WaitingCore).swap_remove(0);
    assert_eq!(wait.causes.iter().filter(|cause| cause.kind == CauseKind::NoCore).count(), 3);
    assert_eq!(wait.causes[0].text, "it had no core itself: one of several other threads was running there");
}

#[test]
fn a_deadlock_can_be_followed_round() {
    let taker = |name, first, second| json!({"name": name, "steps": [{"acquire": first}, {"io": "1ms"}, {"acquire": second}, {"release": second}, {"release": first}]});
    let scenario = scenario(&json!({"threads": [taker("a", "x", "y"), taker("b", "y", "x")]}));
    let first = explain(&scenario, Place { thread: 0, at: 10_000_000 });
    assert_eq!(summary(&first), "a waited for ever for a lock at acquire y, and the run ended in deadlock.");
    let second = explain(&scenario, first.causes[0].follow.unwrap());
    assert_eq!((second.thread, second.causes[0].follow.unwrap().thread), (1, 0));
}

#[test]
fn every_example_with_a_wait_opens_on_one() {
    for preset in presets::ALL {
        let mut study = Study::new(preset.scenario());
        while !study.advance(u64::MAX) {}
        let (timeline, view) = (study.timeline(), study.opening_view());
        let range = view.map_or(0..timeline.end(), |view| view.range());
        let Some(span) = notable_wait(timeline, study.annotation(view).as_ref(), range) else {
            let mut states = (0..timeline.cast().threads.len()).flat_map(|thread| timeline.states(thread));
            assert!(!states.any(|(start, end, state)| start < end && is_wait(state)), "{}", preset.name);
            continue;
        };
        let wait = explain(&preset.scenario(), Place { thread: span.thread as ThreadId, at: span.end - 1 });
        assert!(!wait.causes.is_empty(), "{}", preset.name);
    }
}

fn is_wait(state: ThreadState) -> bool {
    !matches!(state, ThreadState::Holding | ThreadState::Running | ThreadState::Absent)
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
            let is_wait = is_wait(state);
            if is_wait {
                prop_assert_eq!(wait.causes.iter().map(|cause| written(&cause.shown_time)).sum::<u64>(), written(&summary(&wait)));
            }
            prop_assert_eq!(wait.causes.iter().map(|cause| cause.time).sum::<u64>(), if is_wait { end - start } else { 0 });
            prop_assert!(wait.causes.iter().flat_map(|cause| &cause.spans).all(|span| start <= span.0 && span.1 <= end));
        }
    }
}
