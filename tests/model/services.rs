//! The steps and options that real services need.

use gilscope::analysis::Outcome;
use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn alone(steps: Value) -> Value {
    json!({"machine": {"profile": "textbook"}, "threads": [{"name": "a", "steps": steps}]})
}

fn count(config: &Value, wanted: fn(&Event) -> bool) -> usize {
    log_of(config).events.iter().filter(|(_, event)| wanted(event)).count()
}

#[test]
fn in_one_pool_quick_requests_queue_behind_slow_ones() {
    let config = json!({
        "clients": [
            {"name": "quick", "think": "1ms", "steps": [{"python": "100us"}]},
            {"name": "slow", "count": 2, "steps": [{"io": "50ms"}]},
        ],
        "threads": [with(&forever("worker", json!([{"serve": ["quick", "slow"]}])), json!({"count": 2}))],
    });
    let means = |config: &Value| {
        run(config).clients.iter().map(|client| client.latency_ms.unwrap().mean).collect::<Vec<_>>()
    };
    assert!(means(&config)[0] > 10.0);
    let roomy = means(&with(&config, json!({"threads": {"0": {"count": 3}}})));
    assert!(roomy[0] < 0.5 && (50.0..51.0).contains(&roomy[1]));
}

#[test]
fn overlapping_pools_strand_no_request() {
    let clients = ["a", "b"]
        .map(|name| json!({"name": name, "count": 1, "think": {"exponential": "50us"}, "remote": true}));
    let pool = |name: &str, clients: Value| forever(name, json!([{"serve": clients}]));
    let threads =
        [pool("both", json!(["a", "b"])), pool("only a", json!(["a"])), pool("only b", json!(["b"]))];
    let report = run(
        &json!({"interpreter": {"python": "3.14t"}, "machine": {"cores": 4}, "clients": clients, "threads": threads}),
    );
    assert!(
        report.outcome == Outcome::Duration
            && report.clients.iter().all(|client| client.latency_ms.unwrap().max < 2.0)
    );
}

#[test]
fn a_socket_timeout_doubles_the_releases_on_newer_versions() {
    let releases = |python: &str, options: Value| {
        let steps = [with(&json!({"recv": "web"}), options.clone()), with(&json!({"send": "web"}), options)];
        let config = json!({"clients": [{"name": "web"}], "threads": [{"name": "server", "repeat": 10, "steps": steps}]});
        count(&on_python(&config, python), |event| matches!(event, Event::GilDropped { .. })) - 1
    };
    let timeout = || json!({"timeout": "1s"});
    assert_eq!(
        [releases("3.14", json!({})), releases("3.14", timeout()), releases("2.7", timeout())],
        [20, 40, 20]
    );
}

#[test]
fn blocking_with_the_gil_stalls_everyone() {
    let with_call =
        |step: &str| run(&json!({"threads": [forever("caller", json!([{step: "50ms"}])), busy("other")]}));
    let held = with_call("io_held");
    assert!(loops(&held, "other") < 150.0 && thread(&held, "caller").state_ms.holding_blocked > 800.0);
    assert!(loops(&with_call("io"), "other") > 950.0);
}

#[test]
fn sleep_0_is_a_real_sleep_from_3_11() {
    let pass = |python: &str| {
        let config = json!({"duration": "20ms", "threads": [forever("poller", json!([{"sleep": "0ms"}]))]});
        run(&on_python(&config, python)).groups[0].loop_ms.unwrap().p50
    };
    assert!(pass("3.10") < 0.001);
    assert_within(pass("3.11"), 0.05, 0.1);
}

#[test]
fn an_event_wakes_all_its_waiters_until_it_is_cleared() {
    let config = |setter: Value, wait: Value| {
        json!({"machine": {"profile": "textbook"}, "threads": [
            {"name": "waiter", "count": 3, "steps": [wait, {"io": "1ms"}, wait]},
            {"name": "setter", "start": "5ms", "steps": setter},
        ]})
    };
    let (wait, pulse) = (json!({"wait": "go"}), json!([{"set": "go"}, {"clear": "go"}]));
    assert_eq!(run(&config(json!([{"set": "go"}]), wait.clone())).elapsed_ms, 6.0);
    assert!(run(&config(pulse.clone(), wait)).deadlock.unwrap().text.contains("event \"go\""));
    assert_eq!(run(&config(pulse, json!({"wait": "go", "timeout": "10ms"}))).elapsed_ms, 16.0);
}

#[test]
fn a_bounded_queue_holds_its_producer_back() {
    let config = json!({"threads": [
        forever("producer", json!([{"io": "1ms"}, {"put": "q"}])),
        forever("consumer", json!([{"get": "q"}, {"io": "10ms"}])),
    ]});
    let lead = |config: &Value| {
        let report = run(config);
        loops(&report, "producer") - loops(&report, "consumer")
    };
    assert!(lead(&config) > 700.0);
    let bounded = with(&config, json!({"queues": {"q": {"capacity": 3}}}));
    assert_eq!(lead(&bounded), 4.0);
    assert_eq!(lead(&with(&bounded, json!({"threads": {"1": {"process": "other"}}}))), 4.0);
}

#[test]
fn repeats_nest() {
    let inner = json!({"repeat": 4, "steps": [{"python": "1ms"}, {"repeat": 0, "steps": [{"io": "1s"}]}]});
    assert_eq!(run(&alone(json!([{"repeat": 3, "steps": [inner, {"io": "10ms"}]}]))).elapsed_ms, 42.0);
}

#[test]
fn a_late_thread_does_not_exist_until_it_starts() {
    let report = run(&with(&alone(json!([{"python": "2ms"}])), json!({"threads": {"0": {"start": "30ms"}}})));
    assert_eq!((report.elapsed_ms, report.threads[0].lifetime_ms), (32.0, 2.0));
}

#[test]
fn a_periodic_thread_counts_its_misses_even_in_a_stall_that_never_ends() {
    let periodic = with(
        &alone(json!([{"python": "2ms"}])),
        json!({"threads": {"0": {"period": "10ms", "repeat": "forever"}}}),
    );
    let figures = |changes: Value| {
        let group = &run(&with(&periodic, json!({"threads": {"0": changes}}))).groups[0];
        (group.loops, group.deadline_misses.unwrap())
    };
    assert_eq!(figures(json!({})), (100, 0));
    assert_eq!(figures(json!({"deadline": "1ms"})), (100, 100));
    assert_eq!(figures(json!({"deadline": "5ms", "steps": [{"io": "9s"}]})), (0, 100));
    assert_eq!(figures(json!({"repeat": 7, "steps": [{"io": "9s"}]})), (0, 7));
}

#[test]
fn durations_follow_their_distributions() {
    for (length, mean, median, p99) in [
        (json!({"exponential": "2ms"}), 2.0, 1.386, 9.21),
        (json!({"uniform": ["1ms", "3ms"]}), 2.0, 2.0, 2.98),
        (json!({"lognormal": {"median": "2ms", "p99": "20ms"}}), 3.264, 2.0, 20.0),
    ] {
        let changes = json!({"duration": "3600s", "threads": {"0": {"repeat": 100_000}}});
        let spread = run(&with(&alone(json!([{"io": length}])), changes)).groups[0].loop_ms.unwrap();
        for ratio in [spread.mean / mean, spread.p50 / median, spread.p99 / p99] {
            assert_within(ratio, 0.96, 1.04);
        }
    }
}

#[test]
fn each_thread_draws_the_same_durations_under_every_gil() {
    let group = json!({"name": "a", "count": 3, "repeat": 20, "steps": [{"native_held": {"exponential": "1ms"}}, {"io": {"exponential": "1ms"}}]});
    let blocked = |interpreter: Value| {
        let report = run(
            &json!({"interpreter": interpreter, "machine": {"profile": "textbook", "cores": 3}, "threads": [group]}),
        );
        report.threads.iter().map(|thread| thread.state_ms.blocked_io).collect::<Vec<_>>()
    };
    let free = blocked(json!({"python": "3.14t"}));
    assert!(
        free[0] != free[1]
            && [json!({}), json!({"python": "2.7"}), json!({"gil": "fifo"})]
                .into_iter()
                .all(|gil| blocked(gil) == free)
    );
}
