//! Steps, clients, locks, queues, and the figures that they give.

use gilscope::analysis::Outcome;
use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn service(client: Value, steps: Value) -> Value {
    json!({"clients": [with(&json!({"name": "web"}), client)], "threads": [forever("server", steps)]})
}

fn handler(time: &str) -> Value {
    json!([{"recv": "web"}, {"python": time}, {"send": "web"}])
}

#[test]
fn split_passes_add_up_even_when_they_do_not_divide() {
    let group = json!({"name": "a", "count": 3, "repeat": 10, "steps": [{"python": "1ms"}]});
    assert_eq!(loops(&run(&json!({"threads": [group]})), "a"), 30.0);
    assert_eq!(loops(&run(&json!({"threads": [with(&group, json!({"split": true}))]})), "a"), 10.0);
}

#[test]
fn no_threads_finish_at_once_with_no_samples() {
    let report = run(&with(&service(json!({}), handler("1ms")), json!({"threads": {"0": {"count": 0}}})));
    assert_eq!((report.outcome, report.elapsed_ms), (Outcome::Finished, 0.0));
    assert_eq!((report.groups[0].loop_ms, report.clients[0].latency_ms), (None, None));
}

#[test]
fn callers_wait_for_a_reply_and_then_think() {
    let report = run(&service(json!({"count": 4, "think": "99ms"}), handler("1ms")));
    assert_within(report.clients[0].per_second, 38.0, 41.0);
}

#[test]
fn poisson_arrivals_queue_as_theory_says() {
    // M/D/1 at half load waits half a service time on average.
    let config = service(json!({"rate": 50, "remote": true}), handler("10ms"));
    let client = &run(&with(&config, json!({"duration": "600s"}))).clients[0];
    assert_within(client.per_second, 49.0, 51.0);
    assert_within(client.latency_ms.unwrap().mean, 14.7, 15.5);
}

#[test]
fn an_overloaded_service_reports_its_backlog() {
    let client = &run(&service(json!({"rate": 2_000}), handler("1ms"))).clients[0];
    assert_within(client.unanswered as f64, 850.0, 1_200.0);
}

#[test]
fn a_remote_client_uses_no_core() {
    let local = on_cores(&service(json!({}), handler("0ms")), 1);
    let remote = run(&with(&local, json!({"clients": {"0": {"remote": true}}})));
    assert_eq!(remote.threads.len(), 1);
    assert!(remote.clients[0].per_second > 2.0 * run(&local).clients[0].per_second);
}

#[test]
fn percentiles_are_within_one_percent() {
    let (report, log) = logged(&scenario(&service(json!({"rate": 800}), handler("1ms"))), u64::MAX);
    let latency = |&(_, event): &(u64, Event)| {
        if let Event::ReplyRead { latency, .. } = event { Some(latency) } else { None }
    };
    let mut exact: Vec<u64> = log.events.iter().filter_map(latency).collect();
    exact.sort();
    let spread = report.clients[0].latency_ms.unwrap();
    for (share, reported) in [(0.5, spread.p50), (0.99, spread.p99), (1.0, spread.max)] {
        let rank = (share * exact.len() as f64).ceil() as usize;
        assert_within(reported * 1e6 / exact[rank - 1] as f64, 0.99, 1.01);
    }
}

#[test]
fn a_request_travels_through_a_queue_within_and_between_processes() {
    for process in ["main", "worker"] {
        let worker = forever("worker", json!([{"get": "jobs"}, {"python": "1ms"}, {"send": "web"}]));
        let threads = [
            with(&worker, json!({"process": process})),
            forever("front", json!([{"recv": "web"}, {"put": "jobs"}])),
        ];
        let report = run(&json!({"clients": [{"name": "web"}], "threads": threads}));
        assert_within(report.clients[0].per_second, 700.0, 1_000.0);
    }
}

#[test]
fn a_send_whose_item_carried_no_request_ends_the_thread_and_says_so() {
    let report = run(&json!({"clients": [{"name": "web", "count": 0}], "threads": [
        forever("front", json!([{"recv": "web"}, {"put": "jobs"}])),
        {"name": "timer", "steps": [{"put": "jobs"}]},
        forever("worker", json!([{"get": "jobs"}, {"send": "web"}])),
    ]}));
    assert!(report.findings[0].text.starts_with("worker ended with an error at a send"));
}

#[test]
fn a_lock_serialises_only_within_its_process() {
    let user = |name: &str| forever(name, json!([{"acquire": "a"}, {"io": "10ms"}, {"release": "a"}]));
    for python in ["2.7", "3.9", "3.14", "3.14t"] {
        let config = on_python(&json!({"threads": [user("a"), user("b")]}), python);
        let total = |config: &Value| run(config).groups.iter().map(|group| group.loops as f64).sum();
        assert_within(total(&config), 95.0, 100.0);
        assert_within(total(&with(&config, json!({"threads": {"1": {"process": "other"}}}))), 190.0, 200.0);
    }
}

#[test]
fn a_free_lock_releases_the_gil_only_on_old_versions() {
    let config =
        json!({"threads": [{"name": "a", "repeat": 10, "steps": [{"acquire": "a"}, {"release": "a"}]}]});
    let drops = |python: &str| {
        log_of(&on_python(&config, python))
            .events
            .iter()
            .filter(|(_, event)| matches!(event, Event::GilDropped { .. }))
            .count()
    };
    assert_eq!(["2.7", "3.2", "3.9", "3.14"].map(drops), [11, 11, 1, 1]);
}

#[test]
fn a_stall_that_never_ended_is_reported() {
    let threads =
        [json!({"name": "parser", "steps": [{"native_held": "10s"}]}), forever("server", handler("1ms"))];
    let report = run(&json!({"clients": [{"name": "web", "count": 3}], "threads": threads}));
    let wait = thread(&report, "server").longest_wait.unwrap();
    assert!(!wait.finished && wait.length_ms > 999.0);
    assert_eq!((report.clients[0].unanswered, report.clients[0].latency_ms), (3, None));
}

#[test]
fn every_run_ends_within_its_budget() {
    let config = json!({"duration": "3600s", "max_events": 10_000, "threads": [forever("spin", json!([{"python": "0ms"}]))]});
    let report = run(&config);
    assert_eq!((report.outcome, report.events), (Outcome::Budget, 10_000));
    assert!(report.elapsed_ms > 0.0);
}

#[test]
fn the_largest_machine_runs() {
    let pool = with(&forever("pool", json!([{"io": "5ms"}, {"python": "10us"}])), json!({"count": 4_096}));
    let report = run(&json!({"duration": "100ms", "machine": {"cores": 256}, "threads": [pool]}));
    assert!(report.outcome == Outcome::Duration && report.threads.len() == 4_096);
}
