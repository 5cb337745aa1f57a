//! Ctrl-C. On real CPython, sent 100 ms into a countdown of 860 ms while the main thread is in `join`, it
//! ended 3.14 after 7 ms, and 2.7 only with the countdown, which then took 3.8 s.

use gilscope::analysis::Outcome;
use serde_json::{Value, json};

use crate::support::*;

fn program(main: Value, worker: Value) -> Value {
    json!({"duration": "60s", "signals": [{"at": "100ms"}], "threads": [
        {"name": "worker", "steps": [worker]},
        {"name": "main", "main": true, "steps": [main]},
    ]})
}

fn joined_countdown() -> Value {
    program(json!({"join": "worker"}), json!({"python": "860ms"}))
}

fn interrupted_at(config: &Value) -> f64 {
    let report = run(config);
    assert_eq!(report.outcome, Outcome::Interrupted);
    report.elapsed_ms
}

#[test]
fn from_3_2_it_takes_about_one_switch_interval() {
    for python in ["3.2", "3.14"] {
        assert_within(interrupted_at(&on_python(&joined_countdown(), python)), 105.0, 107.5);
    }
    assert_within(interrupted_at(&on_python(&joined_countdown(), "3.14t")), 100.0, 100.5);
}

#[test]
fn on_2_7_a_join_cannot_be_interrupted_and_the_program_slows() {
    let old = on_python(&joined_countdown(), "2.7");
    assert_within(interrupted_at(&old), 3_400.0, 4_200.0);
    let undisturbed = run(&with(&old, json!({"signals": []})));
    assert_eq!(undisturbed.outcome, Outcome::Finished);
    assert_within(undisturbed.elapsed_ms, 860.0, 862.0);
}

#[test]
fn on_2_7_a_sleeping_or_computing_main_thread_is_interrupted_promptly() {
    for main in [json!({"io": "10s"}), json!({"python": "10s"})] {
        assert_within(
            interrupted_at(&on_python(&program(main, json!({"python": "10s"})), "2.7")),
            100.0,
            110.0,
        );
    }
}

#[test]
fn a_long_c_call_delays_it_on_any_version() {
    for python in ["2.7", "3.14"] {
        let in_worker = program(json!({"io": "10s"}), json!({"native_held": "400ms"}));
        assert_within(interrupted_at(&on_python(&in_worker, python)), 400.0, 402.0);
    }
    for python in ["2.7", "3.14", "3.14t"] {
        let in_main = program(json!({"native": "400ms"}), json!({"io": "10s"}));
        assert_within(interrupted_at(&on_python(&in_main, python)), 400.0, 402.0);
    }
}

#[test]
fn only_the_main_thread_handles_it() {
    let config = program(json!({"native": "400ms"}), json!({"io": "10s"}));
    assert!(interrupted_at(&config) >= 400.0);
    assert!(interrupted_at(&with(&config, json!({"threads": {"1": {"main": false}}}))) < 101.0);
}

#[test]
fn it_gets_a_program_out_of_a_deadlock_only_from_3_2() {
    let stuck = program(json!({"get": "never"}), json!({"python": "1ms"}));
    assert!(interrupted_at(&stuck) < 101.0);
    assert_eq!(run(&on_python(&stuck, "2.7")).outcome, Outcome::Deadlock);
}
