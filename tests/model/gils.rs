//! Each GIL's protocol, and the effects that come out of it, each with a control.

use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn countdown(threads: u32) -> Value {
    json!({"threads": [{"name": "counter", "count": threads, "repeat": 100, "split": true, "steps": [{"python": "1ms"}]}]})
}

fn echo(busy_threads: u32) -> Value {
    json!({
        "duration": "500ms",
        "clients": [{"name": "web"}],
        "threads": [
            forever("server", json!([{"recv": "web"}, {"send": "web"}])),
            with(&busy("cruncher"), json!({"count": busy_threads})),
        ],
    })
}

#[test]
fn threads_share_one_gil_but_processes_and_free_threads_do_not() {
    assert_within(run(&countdown(1)).elapsed_ms, 100.0, 100.1);
    assert_within(run(&countdown(2)).elapsed_ms, 100.0, 104.0);
    assert_within(run(&on_python(&countdown(2), "3.14t")).elapsed_ms, 50.0, 56.0);
    let half = |name: &str| json!({"name": name, "process": name, "steps": [{"python": "50ms"}]});
    let apart = run(&json!({"threads": [half("a"), half("b")]}));
    assert_within(apart.elapsed_ms, 50.0, 56.0);
    assert_eq!(apart.gils.len(), 2);
}

#[test]
fn the_old_gil_battles_only_on_several_cores() {
    for lock in ["semaphore", "condvar"] {
        let old = with(&on_python(&countdown(2), "2.7"), json!({"machine": {"old_lock": lock}}));
        let (two_cores, one_core) = (run(&old), run(&on_cores(&old, 1)));
        assert!(two_cores.elapsed_ms > 1.4 * one_core.elapsed_ms, "{lock}");
        assert!(two_cores.gils[0].futile_wakeups > 1_000 + 5 * one_core.gils[0].futile_wakeups, "{lock}");
    }
    assert!(run(&countdown(2)).gils[0].futile_wakeups < 5);
}

#[test]
fn the_old_gil_checks_every_interval_plus_one_ticks() {
    let config = with(&countdown(2), json!({"interpreter": {"python": "2.7", "check_interval": 99_999}}));
    let log = log_of(&with(&config, json!({"machine": {"costs": {"busy_neighbour_slowdown": 0}}})));
    let first_check =
        log.events.iter().find(|(_, event)| matches!(event, Event::GilDropped { .. })).unwrap().0;
    assert_eq!(first_check, 680_000);
}

#[test]
fn a_drop_is_requested_only_after_a_whole_interval_and_forces_a_switch() {
    let (mut wanted_at, mut holder, mut evicted, mut requests) = ([0; 3], None, None, 0);
    for (at, event) in log_of(&countdown(3)).events {
        match event {
            Event::GilWanted { thread } => wanted_at[thread as usize] = at,
            Event::DropRequested { thread } => {
                assert!(at - wanted_at[thread as usize] >= 5_000_000);
                (evicted, requests) = (holder, requests + 1);
            }
            Event::GilTaken { thread, .. } => {
                assert_ne!(Some(thread), evicted.take());
                holder = Some(thread);
            }
            _ => {}
        }
    }
    assert!(requests >= 10);
}

#[test]
fn a_lone_thread_is_never_asked_to_drop() {
    let gil = &run(&countdown(1)).gils[0];
    assert_eq!((gil.switches, gil.timeouts, gil.drop_requests), (0, 0, 0));
}

#[test]
fn a_convoy_needs_a_busy_thread_and_a_gil() {
    let rate = |config: &Value| run(config).clients[0].per_second;
    assert!(rate(&echo(0)) > 20.0 * rate(&echo(1)));
    assert!(rate(&on_python(&echo(1), "3.14t")) > 20.0 * rate(&echo(1)));
    assert!(
        rate(&with(&echo(1), json!({"interpreter": {"switch_interval": "500us"}}))) > 4.0 * rate(&echo(1))
    );
}

#[test]
fn a_long_c_call_ignores_drop_requests() {
    let longest_wait = |step: &str| {
        let threads =
            [forever("heartbeat", json!([{"io": "1ms"}])), forever("parser", json!([{step: "50ms"}]))];
        thread(&run(&json!({"threads": threads})), "heartbeat")
            .longest_gil_wait
            .map_or(0.0, |wait| wait.length_ms)
    };
    assert!(longest_wait("native_held") > 45.0);
    assert_within(longest_wait("python"), 5.0, 7.0);
    assert!(longest_wait("native") < 1.0);
}

#[test]
fn a_preempted_holder_stalls_an_urgent_thread() {
    let config = json!({"machine": {"cores": 1}, "threads": [
        forever("urgent", json!([{"io": "2ms"}, {"python": "100us"}])),
        with(&busy("background"), json!({"nice": 19})),
        with(&busy("hog"), json!({"process": "other"})),
    ]});
    let inverted = run(&config);
    assert!(thread(&inverted, "background").state_ms.holding_no_core > 500.0);
    assert!(loops(&inverted, "urgent") < 30.0);
    assert!(loops(&run(&with(&config, json!({"threads": {"2": {"count": 0}}}))), "urgent") > 120.0);
    assert!(loops(&run(&on_python(&config, "3.14t")), "urgent") > 400.0);
}

#[test]
fn an_idle_setting_is_kept_and_named() {
    let config = with(&countdown(2), json!({"interpreter": {"switch_interval": "1ms"}}));
    assert!(run(&config).notes.is_empty());
    let old = run(&on_python(&config, "2.7"));
    assert_eq!(old.notes, ["Python 2.7 ignores switch_interval: its GIL counts ticks."]);
    assert_eq!(old.digest, run(&on_python(&countdown(2), "2.7")).digest);
}
