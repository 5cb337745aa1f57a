//! Each example that stands for real software shows what its guide says, and stops when the cause is taken away.

use gilscope::analysis::Report;
use gilscope::scenario::guide_to;
use serde_json::{Value, json};

use crate::support::*;

fn misses(config: &Value) -> u64 {
    run(config).groups[0].deadline_misses.unwrap()
}

fn group(config: &Value, index: &str, changes: Value) -> Value {
    with(config, json!({"threads": {index: changes}}))
}

fn interval(config: &Value, interval: &str) -> Value {
    with(config, json!({"interpreter": {"switch_interval": interval}}))
}

#[test]
fn a_guide_stays_through_edits_and_not_for_another_program() {
    let names = [
        "web-pool",
        "event-loop",
        "long-call",
        "pipeline",
        "realtime",
        "logging-lock",
        "polling",
        "free-threading",
    ];
    for config in names.map(preset) {
        assert!(guide_to(&scenario(&interval(&config, "1ms"))).is_some(), "{config}");
        assert!(guide_to(&scenario(&group(&config, "0", json!({"name": "mine"})))).is_none());
    }
    assert_eq!(guide_to(&scenario(&preset("interval-sweep"))).unwrap().tab, Some("sweep"));
}

#[test]
fn quick_web_requests_queue_behind_heavy_ones() {
    let p99 = |report: &Report| report.clients[0].latency_ms.unwrap().p99;
    let (config, report) = (preset("web-pool"), run(&preset("web-pool")));
    assert!(p99(&report) > 40.0);
    assert!(report.threads.iter().all(|thread| thread.state_ms.waiting_gil < 0.15 * thread.lifetime_ms));
    assert!(p99(&run(&with(&config, json!({"clients": {"1": {"count": 0}}})))) < 3.0);
}

#[test]
fn threads_starve_an_event_loop() {
    let config = preset("event-loop");
    assert!(misses(&config) > 60);
    assert_eq!(misses(&group(&config, "1", json!({"count": 0}))), 0);
}

#[test]
fn a_long_call_costs_heartbeats_at_any_interval() {
    let config = preset("long-call");
    assert!(misses(&config) > 50 && misses(&interval(&config, "100us")) > 50);
    assert_eq!(misses(&group(&config, "1", json!({"steps": [{"io": "100ms"}, {"native": "150ms"}]}))), 0);
}

#[test]
fn a_loader_waits_for_its_trainer_until_it_is_the_slower() {
    let blocked = |config: &Value| {
        let report = run(config);
        ["loader", "trainer"].map(|name| thread(&report, name).state_ms.blocked_peer)
    };
    let config = preset("pipeline");
    let [loader, trainer] = blocked(&config);
    assert!(loader > 30.0 && trainer < 1.0, "{loader} {trainer}");
    let [loader, trainer] = blocked(&group(&config, "0", json!({"steps": {"1": {"python": "25ms"}}})));
    assert!(loader < 1.0 && trainer > 5.0, "{loader} {trainer}");
}

#[test]
fn an_audio_callback_misses_a_deadline_shorter_than_the_interval() {
    let config = preset("realtime");
    assert!(misses(&config) > 40);
    assert_eq!(misses(&interval(&config, "1ms")), 0);
}

#[test]
fn a_brief_write_keeps_the_logging_lock_for_a_switch_interval() {
    let blocked = |config: &Value| thread(&run(config), "handler 1").state_ms.blocked_lock;
    let config = preset("logging-lock");
    assert!(blocked(&config) > 250.0);
    assert!(blocked(&group(&config, "1", json!({"count": 0}))) < 20.0);
    let write_after =
        json!([{"io": "2ms"}, {"acquire": "log"}, {"python": "20us"}, {"release": "log"}, {"io": "20us"}]);
    assert!(blocked(&group(&config, "0", json!({"steps": write_after}))) < 20.0);
}

#[test]
fn a_spinning_poller_takes_half_and_a_sleeping_one_is_late() {
    let (config, report) = (preset("polling"), run(&preset("polling")));
    assert_within(loops(&report, "worker A"), 125.0, 155.0);
    for (poller, worker) in [("sleep(0)", "worker B"), ("sleep(1 ms)", "worker C")] {
        assert!(loops(&report, worker) > 275.0);
        assert_within(loops(&report, poller), 45.0, 60.0);
    }
    let free = run(&on_python(&config, "3.14t"));
    assert!(loops(&free, "worker A") > 275.0 && loops(&free, "sleep(1 ms)") > 200.0);
}

#[test]
fn free_threads_are_slower_for_sharing_an_object() {
    let config = preset("free-threading");
    let [shared, one_core] = [&config, &on_cores(&config, 1)].map(|config| run(config).elapsed_ms);
    assert!(shared > 1.4 * one_core);
    assert!(run(&group(&config, "0", json!({"steps": [{"python": "1ms"}]}))).elapsed_ms < 0.6 * one_core);
}
