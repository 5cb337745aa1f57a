use gilscope::analysis::Outcome;
use serde_json::{Value, json};

use crate::support::*;

fn locker(name: &str, first: &str, second: &str) -> Value {
    let steps = json!([{"acquire": first}, {"io": "100ms"}, {"acquire": second}, {"release": second}, {"release": first}]);
    json!({"name": name, "steps": steps})
}

#[test]
fn opposite_orders_deadlock_and_the_cycle_is_named() {
    for python in ["2.7", "3.9", "3.14", "3.14t"] {
        let config =
            on_python(&json!({"threads": [locker("left", "a", "b"), locker("right", "b", "a")]}), python);
        let report = run(&config);
        assert!(report.outcome == Outcome::Deadlock && report.elapsed_ms < 101.0);
        assert_eq!(
            report.deadlock.unwrap().text,
            r#"left waits for lock "b", held by right; right waits for lock "a", held by left."#
        );
        let same_order =
            run(&with(&config, json!({"threads": [locker("left", "a", "b"), locker("right", "a", "b")]})));
        assert_eq!((same_order.outcome, same_order.deadlock), (Outcome::Finished, None));
    }
}

#[test]
fn a_thread_can_deadlock_with_itself() {
    let report = run(&json!({"threads": [forever("a", json!([{"acquire": "x"}]))]}));
    assert_eq!(report.deadlock.unwrap().cycle[0].held_by.as_deref(), Some("a"));
}

#[test]
fn a_cycle_is_named_while_other_threads_run_on() {
    let report =
        run(&json!({"threads": [locker("left", "a", "b"), locker("right", "b", "a"), busy("other")]}));
    assert_eq!((report.outcome, report.deadlock.unwrap().cycle.len()), (Outcome::Duration, 2));
}

#[test]
fn arrivals_that_nobody_can_serve_do_not_hide_a_deadlock() {
    let threads = [locker("left", "a", "b"), locker("right", "b", "a")];
    assert_eq!(
        run(&json!({"clients": [{"name": "web", "rate": 1_000}], "threads": threads})).outcome,
        Outcome::Deadlock
    );
}

#[test]
fn waiting_for_a_slow_client_is_no_deadlock_but_never_answering_it_is() {
    let config = json!({
        "clients": [{"name": "web", "think": "10s"}],
        "threads": [forever("server", json!([{"recv": "web"}, {"send": "web"}]))],
    });
    assert_eq!(run(&config).outcome, Outcome::Duration);
    let mute = run(&with(&config, json!({"threads": {"0": {"steps": [{"recv": "web"}]}}})));
    assert_eq!(
        mute.deadlock.unwrap().text,
        r#"server waits for a request from "web", which will never come."#
    );
}
