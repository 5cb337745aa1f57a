//! Each kind of finding, on scenarios that are not presets, beside a control that lacks its mechanism.

use gilscope::analysis::findings::Kind::{self, *};
use gilscope::analysis::{Outcome, Report};
use gilscope::events::ThreadState;
use gilscope::scenario::GilKind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::random_scenarios::any_scenario;
use crate::support::{
    assert_within, busy, forever, logged, on_cores, on_python, run, scenario, thread, with,
};

fn kinds(report: &Report) -> Vec<Kind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}

/// `present` starts with the kind that must come first.
#[track_caller]
fn check(config: &Value, present: &[Kind], absent: &[Kind]) {
    let report = run(config);
    let found = kinds(&report);
    let holds = present.first().is_none_or(|&first| found[0] == first)
        && present.iter().all(|kind| found.contains(kind))
        && !absent.iter().any(|kind| found.contains(kind));
    let told: Vec<_> = report.findings.iter().map(|f| (f.kind, f.severity, f.cost.share, &f.text)).collect();
    assert!(holds, "wanted {present:?} without {absent:?}: {told:?}");
}

fn threads(threads: &[Value]) -> Value {
    json!({"threads": threads})
}

fn many(count: u32, group: Value) -> Value {
    with(&group, json!({"count": count}))
}

fn niced(nice: i8, group: Value) -> Value {
    with(&group, json!({"nice": nice}))
}

fn heartbeat(sleep: &str) -> Value {
    forever("heartbeat", json!([{"io": sleep}, {"python": "50us"}]))
}

fn service(client: Value, workers: u32, work: Value) -> Value {
    let client = with(&client, json!({"name": "api", "steps": work}));
    json!({"clients": [client], "threads": [many(workers, forever("worker", json!([{"serve": "api"}])))]})
}

fn beside(config: &Value, group: Value) -> Value {
    let mut config = config.clone();
    config["threads"].as_array_mut().unwrap().push(group);
    config
}

#[test]
fn a_convoy_needs_a_competitor_and_the_timed_gil() {
    let alone = service(json!({"count": 2, "think": "1ms"}), 2, json!([{"python": "100us"}]));
    for count in [1, 2, 4] {
        check(
            &beside(&alone, many(count, busy("batch"))),
            &[Convoy],
            &[Battle, PriorityInversion, PoolExhausted],
        );
    }
    check(&threads(&[heartbeat("100ms"), many(2, busy("batch"))]), &[Convoy, Serialized], &[]);
    check(&on_cores(&alone, 4), &[Healthy], &[Convoy]);
    check(&beside(&alone, many(0, busy("batch"))), &[], &[Convoy]);
    check(&beside(&alone, with(&busy("batch"), json!({"process": "other"}))), &[], &[Convoy]);
    check(&beside(&alone, forever("hasher", json!([{"native": "20ms"}]))), &[], &[Convoy, LongHold]);
    check(&on_python(&beside(&alone, busy("batch")), "3.14t"), &[], &[Convoy]);
}

#[test]
fn a_convoys_cost_and_place_are_its_victims_waits() {
    let config = threads(&[heartbeat("3ms"), busy("batch")]);
    let (report, log) = logged(&scenario(&config), u64::MAX);
    let (convoy, waited) = (&report.findings[0], thread(&report, "heartbeat").state_ms.waiting_gil);
    assert_within(convoy.cost.lost_ms, 0.95 * waited, waited);
    let place = convoy.place.as_ref().unwrap();
    assert_within(place.length_ms, 5.0, 6.0);
    assert!(log.states.contains(&((place.start_ms * 1e6).round() as u64, 0, ThreadState::WaitingGil)));
}

#[test]
fn busy_threads_battle_only_on_the_old_gil_with_cores_to_spare() {
    let config = with(&on_cores(&threads(&[many(3, busy("sum"))]), 4), json!({"duration": "200ms"}));
    check(&on_python(&config, "2.7"), &[Battle, Serialized], &[Convoy, PriorityInversion]);
    check(&on_cores(&on_python(&config, "2.7"), 1), &[], &[Battle]);
    check(&config, &[Serialized], &[Battle, Convoy]);
    check(&on_cores(&config, 1), &[Serialized], &[Battle, Convoy]);
    check(&on_python(&config, "3.14t"), &[Healthy], &[Serialized]);
    let mostly_python = forever("worker", json!([{"python": "20ms"}, {"io": "1ms"}]));
    check(&threads(&[many(4, mostly_python)]), &[Serialized], &[Convoy]);
}

#[test]
fn a_long_hold_is_a_call_that_keeps_the_gil() {
    let beside_heartbeat = |steps| threads(&[heartbeat("10ms"), forever("parser", steps)]);
    check(&beside_heartbeat(json!([{"native_held": "80ms"}])), &[LongHold], &[Starvation]);
    check(&beside_heartbeat(json!([{"io": "600ms"}, {"native_held": "60ms"}])), &[LongHold], &[Convoy]);
    check(&beside_heartbeat(json!([{"io": "5ms"}, {"io_held": "30ms"}])), &[LongHold], &[]);
    check(&beside_heartbeat(json!([{"io": "20ms"}, {"native_held": "5s"}])), &[LongHold], &[Healthy]);
    check(&beside_heartbeat(json!([{"native_held": "100us"}])), &[Convoy], &[LongHold]);
    check(&beside_heartbeat(json!([{"native": "80ms"}])), &[Healthy], &[]);
}

#[test]
fn an_inversion_needs_unequal_priorities() {
    let hog = with(&many(2, busy("hog")), json!({"process": "other"}));
    let stalled =
        |nice| on_cores(&threads(&[heartbeat("5ms"), niced(nice, busy("indexer")), hog.clone()]), 1);
    check(&stalled(19), &[PriorityInversion], &[]);
    check(&stalled(0), &[], &[PriorityInversion]);
    check(&on_cores(&stalled(19), 8), &[Convoy], &[PriorityInversion]);

    let old = |nice| {
        let config = threads(&[niced(nice, heartbeat("1ms")), busy("batch")]);
        with(&config, json!({"duration": "200ms", "interpreter": {"python": "2.7", "check_interval": 1000}}))
    };
    check(&old(-15), &[PriorityInversion], &[]);
    check(&old(0), &[], &[PriorityInversion]);

    let locker = |name, work| {
        forever(name, json!([{"io": "1ms"}, {"acquire": "log"}, {"python": work}, {"release": "log"}]))
    };
    for python in ["3.9", "3.14", "3.14t"] {
        let medium = with(
            &forever("medium", json!([{"io": "10ms"}, {"native": "40ms"}])),
            json!({"process": "other"}),
        );
        let locked = |nice: i8| {
            let config = threads(&[
                niced(-nice, locker("high", "100us")),
                medium.clone(),
                niced(nice, locker("low", "8ms")),
            ]);
            with(&on_python(&config, python), json!({"machine": {"cores": 1, "scheduler": "priority"}}))
        };
        check(&locked(10), &[PriorityInversion], &[]);
        check(&locked(0), &[], &[PriorityInversion]);
    }
}

#[test]
fn a_thread_that_is_shut_out_starves() {
    let hog = with(&busy("hog"), json!({"realtime": 50, "process": "other"}));
    check(&on_cores(&threads(&[hog.clone(), busy("meek")]), 1), &[Starvation], &[]);
    check(&threads(&[hog, busy("meek")]), &[Healthy], &[]);
    let retaker = forever("logger", json!([{"python": "1ms"}, {"io": "0ms"}]));
    check(&threads(&[heartbeat("5ms"), retaker]), &[Starvation], &[]);
    check(&threads(&[heartbeat("1ms"), many(4, busy("batch"))]), &[Convoy, Starvation], &[]);
    check(&threads(&[heartbeat("1ms"), busy("batch")]), &[Convoy], &[Starvation]);
}

#[test]
fn workers_that_wait_on_a_database_run_out() {
    let query = json!([{"python": "200us"}, {"io": "20ms"}]);
    check(
        &service(json!({"count": 32}), 4, query.clone()),
        &[PoolExhausted],
        &[Convoy, Serialized, Overloaded],
    );
    check(&service(json!({"rate": 400}), 4, query.clone()), &[PoolExhausted, Overloaded], &[Serialized]);
    check(&service(json!({"rate": 400}), 32, query), &[Healthy], &[]);
    check(
        &service(json!({"count": 32}), 8, json!([{"python": "2ms"}, {"io": "2ms"}])),
        &[Serialized],
        &[PoolExhausted],
    );
}

#[test]
fn overload_is_a_backlog_that_grows() {
    let work = json!([{"python": "2ms"}]);
    for workers in [1, 4] {
        check(&service(json!({"rate": 900}), workers, work.clone()), &[Overloaded], &[PoolExhausted]);
        check(&service(json!({"rate": 300}), workers, work.clone()), &[], &[Overloaded, PoolExhausted]);
    }
    let light = service(json!({"rate": 400}), 1, json!([{"python": "50us"}, {"io": "500us"}]));
    check(&beside(&light, busy("batch")), &[Convoy, Overloaded], &[PoolExhausted]);
}

#[test]
fn cores_are_short_when_threads_queue_for_them() {
    let hashers = threads(&[many(8, forever("hasher", json!([{"python": "20us"}, {"native": "5ms"}])))]);
    check(&hashers, &[CpuSaturated], &[Convoy, Serialized]);
    check(&on_cores(&hashers, 8), &[Healthy], &[]);
    check(&with(&on_cores(&hashers, 8), json!({"threads": {"0": {"affinity": [0]}}})), &[CpuSaturated], &[]);
    check(&on_python(&threads(&[many(6, busy("sum"))]), "3.14t"), &[CpuSaturated], &[]);
    check(&service(json!({"count": 16}), 16, json!([{"native": "5ms"}])), &[CpuSaturated], &[PoolExhausted]);
}

#[test]
fn locks_are_contended_or_deadlocked() {
    let both = |name, first, second| {
        let steps = json!([{"acquire": first}, {"io": "1ms"}, {"acquire": second}, {"release": "a"}, {"release": "b"}]);
        forever(name, steps)
    };
    check(&threads(&[both("x", "a", "b"), both("y", "b", "a"), heartbeat("1ms")]), &[Deadlock], &[Healthy]);
    check(&threads(&[both("x", "a", "b"), both("y", "a", "b")]), &[LockContention], &[Deadlock]);
}

#[test]
fn a_run_that_ends_in_mid_stall_is_not_healthy() {
    let keeper = json!({"name": "keeper", "start": "930ms", "steps": [{"acquire": "a"}, {"io": "9s"}, {"release": "a"}]});
    let user = forever("user", json!([{"io": "1ms"}, {"acquire": "a"}, {"release": "a"}]));
    check(&threads(&[keeper, user]), &[Stall], &[Healthy]);
    check(&service(json!({}), 1, json!([{"io": "9s"}])), &[Stall], &[Healthy]);
    check(
        &beside(&service(json!({}), 0, json!([{"python": "1ms"}])), heartbeat("1ms")),
        &[Stall],
        &[Healthy],
    );
    check(&with(&threads(&[heartbeat("1ms")]), json!({"max_events": 100})), &[CutShort], &[Healthy]);
    check(&threads(&[many(0, busy("nobody"))]), &[Healthy], &[]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_has_ranked_findings_that_its_scenario_allows(config in any_scenario(), slice in 1..500_u64) {
        let scenario = scenario(&config);
        let report = run(&config);
        let (findings, found) = (&report.findings, kinds(&report));
        prop_assert!(!findings.is_empty());
        prop_assert!(findings.windows(2).all(|pair| !pair[1].outranks(&pair[0])));
        prop_assert_eq!(findings, &logged(&scenario, slice).0.findings);
        for finding in findings {
            prop_assert!(!finding.text.contains("NaN") && !finding.text.contains("inf%"), "{}", finding.text);
            prop_assert!((0.0..=1.0).contains(&finding.cost.share) && !finding.evidence.is_empty());
            prop_assert!(finding.evidence.iter().all(|evidence| evidence.value.is_finite()), "{finding:?}");
            let place = finding.place.as_ref().unwrap();
            prop_assert!(place.start_ms >= 0.0 && place.start_ms + place.length_ms <= report.elapsed_ms + 1e-6);
            prop_assert!(report.threads.iter().any(|thread| thread.name == place.thread));
        }
        let gil = scenario.interpreter.gil_kind();
        let ranks_differ = scenario.threads.iter().any(|group| group.nice != 0 || group.realtime.is_some());
        prop_assert!(gil == GilKind::New || !found.contains(&Convoy));
        prop_assert!(gil == GilKind::Old || !found.contains(&Battle));
        prop_assert!(gil != GilKind::None || !found.contains(&Serialized) && !found.contains(&LongHold));
        prop_assert!(ranks_differ || !found.contains(&PriorityInversion));
        prop_assert_eq!(report.deadlock.is_some(), found[0] == Deadlock);
        if found.contains(&Healthy) {
            prop_assert!(report.outcome != Outcome::Budget);
            let waits = report.threads.iter().filter(|thread| thread.group.starts_with('g')).filter_map(|thread| thread.longest_wait);
            for wait in waits.filter(|wait| !wait.finished && wait.state != ThreadState::BlockedPeer) {
                prop_assert!(wait.length_ms < 0.1 * report.elapsed_ms, "{wait:?}");
            }
        }
    }
}

#[test]
fn threads_that_die_explain_the_backlog_that_they_leave() {
    let stray = json!({"name": "timer", "repeat": 3, "steps": [{"put": "jobs"}]});
    let front = forever("front", json!([{"recv": "web"}, {"put": "jobs"}]));
    let workers = many(3, forever("worker", json!([{"get": "jobs"}, {"send": "web"}])));
    let service = |threads: &[&Value]| json!({"clients": [{"name": "web", "rate": 200}], "threads": threads});
    check(&service(&[&stray, &front, &workers]), &[Error, Overloaded], &[Healthy]);
    check(&service(&[&front, &workers]), &[Healthy], &[Error]);
    let told = &run(&service(&[&stray, &front, &workers])).findings[0].text;
    assert!(told.ends_with("In all, 3 threads ended so."), "{told}");
}

#[test]
fn a_pool_that_fills_the_gil_by_itself_is_no_convoy() {
    for parsing in [json!("10ms"), json!({"exponential": "4ms"})] {
        let scraper = forever("scraper", json!([{"io": {"exponential": "200ms"}}, {"python": parsing}]));
        check(&with(&threads(&[many(100, scraper)]), json!({"duration": "3s"})), &[Serialized], &[Convoy]);
    }
    let half = |name| many(50, forever(name, json!([{"io": {"exponential": "200ms"}}, {"python": "10ms"}])));
    check(&with(&threads(&[half("a"), half("b")]), json!({"duration": "3s"})), &[Serialized], &[Convoy]);
}

#[test]
fn a_queue_that_is_filled_faster_than_it_is_emptied_grows() {
    let reader = forever("reader", json!([{"io": "1ms"}, {"put": "jobs"}]));
    let writers = |count| many(count, forever("writer", json!([{"get": "jobs"}, {"io": "10ms"}])));
    let slow = threads(&[reader.clone(), writers(2)]);
    check(&slow, &[QueueGrowth], &[Healthy]);
    check(&with(&slow, json!({"queues": {"jobs": {"capacity": 50}}})), &[Backpressure], &[QueueGrowth]);
    check(&threads(&[reader, writers(20)]), &[Healthy], &[QueueGrowth]);
    let list = json!({"name": "lister", "repeat": 1000, "steps": [{"put": "jobs"}]});
    check(&threads(&[list, writers(2)]), &[Healthy], &[QueueGrowth]);
}

#[test]
fn a_group_that_starts_after_the_end_is_pointed_out() {
    let starting = |at: &str| run(&threads(&[with(&busy("late"), json!({"start": at}))])).notes;
    assert_eq!(starting("2s"), ["\"late\" never runs: its \"start\" is later than the \"duration\"."]);
    assert!(starting("0.5s").is_empty());
}
