//! Unfair hand-offs, OS priorities, and the GIL designs that CPython never shipped.

use gilscope::events::Event;

use serde_json::{Value, json};

use crate::support::*;

fn with_gil(config: &Value, gil: &str) -> Value {
    with(config, json!({"interpreter": {"gil": gil}}))
}

fn longest_gil_wait(config: &Value, name: &str) -> f64 {
    thread(&run(config), name).longest_gil_wait.map_or(0.0, |wait| wait.length_ms)
}

fn sleeper_and_crunchers(count: u32) -> Value {
    json!({"threads": [forever("sleeper", json!([{"io": "1ms"}])), with(&busy("cruncher"), json!({"count": count}))]})
}

#[test]
fn the_thread_that_asks_can_lose_only_to_another_waiter() {
    let (crowded, pair) = (on_cores(&sleeper_and_crunchers(2), 1), on_cores(&sleeper_and_crunchers(1), 1));
    assert!(run(&crowded).gils[0].unfair_handoffs > 20 && longest_gil_wait(&crowded, "sleeper") > 10.0);
    assert!(run(&pair).gils[0].unfair_handoffs == 0 && longest_gil_wait(&pair, "sleeper") < 10.0);
}

#[test]
fn on_the_old_gil_a_favoured_thread_wakes_again_and_again_in_vain() {
    let futile_each_pass = |config: &Value| {
        let report = run(config);
        f64::from(report.gils[0].futile_wakeups) / loops(&report, "urgent")
    };
    let urgent = with(&forever("urgent", json!([{"io": "1ms"}])), json!({"realtime": 1}));
    let config = json!({"interpreter": {"python": "2.7"}, "machine": {"old_lock": "condvar"}, "threads": [urgent, busy("cruncher")]});
    assert!(futile_each_pass(&config) > 1.0);
    assert!(futile_each_pass(&on_cores(&config, 1)) < 0.1);
}

#[test]
fn the_gil_ignores_priority() {
    let split = |python: &str, cores| {
        let threads = [with(&busy("high"), json!({"nice": -20})), with(&busy("low"), json!({"nice": 19}))];
        let report = run(&on_cores(&on_python(&json!({"threads": threads}), python), cores));
        loops(&report, "low") / loops(&report, "high")
    };
    assert_within(split("3.14", 2), 0.9, 1.1);
    assert!(split("3.14t", 1) < 0.01);
    let misses = |config: &Value| run(config).groups[0].deadline_misses.unwrap();
    assert!(misses(&preset("realtime")) > 20);
    assert_eq!(misses(&on_cores(&on_python(&preset("realtime"), "3.14t"), 1)), 0);
}

#[test]
fn a_real_time_thread_runs_before_any_other() {
    let config = json!({"interpreter": {"python": "3.14t"}, "machine": {"cores": 1}, "threads": [
        with(&busy("plain"), json!({"nice": -20})),
        {"name": "urgent", "realtime": 1, "start": "10ms", "steps": [{"python": "100ms"}]},
    ]});
    assert_within(thread(&run(&config), "urgent").lifetime_ms, 100.0, 100.1);
    let outranked = with(&config, json!({"threads": {"0": {"realtime": 2}}}));
    assert_eq!(loops(&run(&outranked), "urgent"), 0.0);
}

#[test]
fn affinity_keeps_threads_off_other_cores() {
    let pinned = with(&busy("pinned"), json!({"count": 3, "affinity": [1, 3]}));
    let config = json!({"interpreter": {"python": "3.14t"}, "machine": {"cores": 4}, "threads": [pinned]});
    let uses_others = |config: &Value| {
        log_of(config).events.iter().any(|(_, event)| matches!(event, Event::OnCore { core: 0 | 2, .. }))
    };
    assert!(
        !uses_others(&config) && !uses_others(&with(&config, json!({"threads": {"0": {"realtime": 5}}})))
    );
    assert!(uses_others(&with(&config, json!({"threads": {"0": {"affinity": []}}}))));
}

#[test]
fn a_lock_that_inherits_priority_cures_inversion_even_down_a_chain() {
    // Low holds the lock from 0 to 4 ms, so high is done at 6 ms, unless medium's 10 ms come in between.
    let config = preset("lock-inheritance");
    let high_done = |config: &Value| 1.0 + thread(&run(config), "high").lifetime_ms;
    assert_eq!(high_done(&config), 6.0);
    assert_eq!(high_done(&with(&config, json!({"locks": {"bus": {"inherit": false}}}))), 16.0);

    let mut chain = with(&config, json!({"locks": {"far": {"inherit": true}}}));
    chain["threads"][2]["steps"] = json!([{"acquire": "far"}, {"python": "4ms"}, {"release": "far"}]);
    let steps = json!([{"acquire": "bus"}, {"acquire": "far"}, {"release": "far"}, {"release": "bus"}]);
    chain["threads"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "link", "nice": 5, "start": "500us", "steps": steps}));
    assert_eq!(high_done(&chain), 6.0);
}

#[test]
fn the_priority_gil_cures_the_convoy_at_the_busy_threads_expense() {
    let (stock, cured) = (run(&preset("convoy")), run(&with_gil(&preset("convoy"), "priority")));
    assert!(cured.clients[0].per_second > 20.0 * stock.clients[0].per_second);
    assert!(loops(&cured, "cruncher") < 0.7 * loops(&stock, "cruncher"));
    assert_eq!(cured.notes, ["CPython never shipped the \"priority\" GIL."]);
}

#[test]
fn the_inheriting_gil_cures_inversion_but_not_the_convoy() {
    let (stock, cured) =
        (run(&preset("priority-inversion")), run(&with_gil(&preset("priority-inversion"), "inherit")));
    assert!(loops(&cured, "urgent") > 3.0 * loops(&stock, "urgent"));
    assert!(loops(&cured, "hog") < 0.7 * loops(&stock, "hog"));
    assert_eq!(run(&with_gil(&preset("convoy"), "inherit")).digest, run(&preset("convoy")).digest);
}

#[test]
fn the_fifo_gil_bounds_every_wait_but_loses_the_gil_at_every_release() {
    let crowded = sleeper_and_crunchers(3);
    assert_within(longest_gil_wait(&with_gil(&crowded, "fifo"), "sleeper"), 14.0, 17.0);
    assert!(longest_gil_wait(&crowded, "sleeper") > 30.0);
    assert_within(run(&with_gil(&preset("convoy"), "fifo")).clients[0].per_second, 90.0, 100.0);
}

#[test]
fn keeping_the_gil_helps_only_calls_that_do_not_block() {
    let gain = |io: &str| {
        let config =
            json!({"threads": [forever("writer", json!([{"io": io}, {"python": "5us"}])), busy("cruncher")]});
        let (stock, kept) = (run(&config), run(&with_gil(&config, "keep-on-instant-io")));
        ["writer", "cruncher"].map(|group| loops(&kept, group) / loops(&stock, group))
    };
    assert!(matches!(gain("0ms"), [writer, cruncher] if writer > 5.0 && cruncher < 0.7));
    assert_eq!(gain("1ms"), [1.0, 1.0]);
}
