//! Bytecodes, lost updates and reference counts.

use gilscope::analysis::{Fate, Outcome};
use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn adders(python: &str, statement: &str) -> Value {
    on_python(
        &json!({"threads": [{"name": "adder", "count": 2, "steps": [{"statement": statement, "times": 3_000_000}]}]}),
        python,
    )
}

/// The percentage of updates lost, averaged over seeds.
fn lost(config: &Value) -> f64 {
    let shares = (1..=9).map(|seed| {
        let counter = &run(&with(config, json!({"seed": seed, "duration": "60s"}))).counters[0];
        assert_eq!(counter.expected, 6_000_000);
        100.0 - counter.actual as f64 / 60_000.0
    });
    shares.sum::<f64>() / 9.0
}

#[test]
fn updates_are_lost_as_on_real_cpython() {
    // The least and the most of five real runs. The model may stray from that by a fifth.
    for (python, statement, least, most) in [
        ("2.7", "counter += 1", 19.0, 24.0),
        ("3.9", "counter += 1", 19.0, 32.0),
        ("3.12", "counter += 1", 0.0, 0.0),
        ("3.14", "counter += 1", 0.0, 0.0),
        ("3.14t", "counter += 1", 42.0, 45.0),
        ("2.7", "counter += one()", 31.0, 36.0),
        ("3.9", "counter += one()", 33.0, 39.0),
        ("3.12", "counter += one()", 10.0, 15.0),
        ("3.14", "counter += one()", 19.0, 24.0),
        ("3.14t", "counter += one()", 44.0, 49.0),
    ] {
        let share = lost(&adders(python, statement));
        println!("{python} {statement}: {share:.1}% lost, really {least} to {most}");
        assert_within(share, least / 1.2, most * 1.2);
    }
}

#[test]
fn a_lock_or_a_single_thread_loses_nothing() {
    let steps =
        json!([{"acquire": "a"}, {"statement": "counter += one()", "times": 30_000}, {"release": "a"}]);
    for python in ["2.7", "3.9", "3.14", "3.14t"] {
        let config = adders(python, "counter += one()");
        assert_eq!(lost(&with(&config, json!({"threads": {"0": {"repeat": 100, "steps": steps}}}))), 0.0);
        assert_eq!(lost(&with(&config, json!({"threads": {"0": {"count": 1, "repeat": 2}}}))), 0.0);
    }
}

#[test]
fn millions_of_increments_are_skipped_in_bulk() {
    for python in ["3.9", "3.14", "3.14t"] {
        assert!(run(&adders(python, "counter += one()")).events < 100_000, "{python}");
    }
}

#[test]
fn the_result_shows_ticks_and_switch_points() {
    let marked = |python: &str, statement: &str, mark: &str| -> Vec<String> {
        let config = with(&adders(python, statement), json!({"threads": {"0": {"count": 0}}}));
        let listing = json!(run(&config).statements[0].instructions);
        let marked = listing.as_array().unwrap().iter().filter(|instruction| instruction[mark] == true);
        marked.map(|instruction| instruction["name"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(marked("2.7", "n -= 1", "tick"), ["INPLACE_SUBTRACT", "JUMP_ABSOLUTE"]);
    assert!(marked("3.9", "counter += 1", "tick").is_empty());
    assert!(marked("3.9", "counter += 1", "can_switch").contains(&"INPLACE_ADD".to_owned()));
    assert_eq!(marked("3.14", "counter += 1", "can_switch"), ["JUMP_BACKWARD"]);
    assert_eq!(marked("3.14", "counter += one()", "can_switch"), ["RESUME", "JUMP_BACKWARD"]);
}

#[test]
fn the_old_gil_checks_after_101_ticks_whatever_the_statement() {
    // On the textbook machine a tick is a microsecond, and the first check hands the GIL to the waiter.
    for (statement, ticks_a_pass) in [("n -= 1", 2.0), ("counter += 1", 5.0)] {
        let config =
            with(&adders("2.7", statement), json!({"machine": {"profile": "textbook"}, "duration": "1ms"}));
        let log = log_of(&config);
        assert_eq!(
            log.events.iter().find(|(_, event)| matches!(event, Event::GilDropped { .. })).unwrap().0,
            101_000
        );
        let alone = with(&config, json!({"threads": {"0": {"count": 1, "steps": {"0": {"times": 100}}}}}));
        assert_within(run(&alone).elapsed_ms, ticks_a_pass / 10.0, ticks_a_pass / 10.0);
    }
}

fn touchers(interpreter: Value, count: u32) -> Value {
    json!({"interpreter": interpreter, "threads": [{"name": "t", "count": count, "steps": [{"touch": "x", "times": 40, "each": "300ns"}]}]})
}

fn fates(config: &Value) -> Vec<Fate> {
    (1..=20).map(|seed| run(&with(config, json!({"seed": seed}))).objects[0].fate).collect()
}

#[test]
fn unprotected_counts_leak_objects_or_free_them_in_use() {
    let unprotected = fates(&touchers(json!({"refcounts": "unprotected"}), 2));
    assert!(unprotected.contains(&Fate::Leaked) && unprotected.contains(&Fate::Freed), "{unprotected:?}");
    let safe = [
        (json!({"refcounts": "unprotected"}), 1),
        (json!({}), 2),
        (json!({"refcounts": "locked"}), 2),
        (json!({"python": "3.14t"}), 2),
    ];
    for (interpreter, count) in safe {
        assert_eq!(fates(&touchers(interpreter, count)), [Fate::Intact; 20]);
    }
}

#[test]
fn a_lock_for_each_object_is_slower_alone() {
    let alone = |interpreter| {
        run(&json!({"interpreter": interpreter, "threads": [{"name": "t", "steps": [{"touch": "x", "times": 1_000_000}]}]})).elapsed_ms
    };
    assert_within(alone(json!({})), 30.0, 30.1);
    assert!(alone(json!({"refcounts": "locked"})) > 45.0);
}

#[test]
fn object_locks_deadlock_when_taken_in_opposite_orders() {
    let toucher =
        |name: &str, order: Value| json!({"name": name, "steps": [{"touch": order, "times": 5_000}]});
    let config =
        json!({"threads": [toucher("left", json!(["a", "b"])), toucher("right", json!(["b", "a"]))]});
    let locked = with(&config, json!({"interpreter": {"refcounts": "locked"}}));
    assert!(
        run(&locked)
            .deadlock
            .unwrap()
            .text
            .starts_with("left waits for the lock of object \"b\", held by right")
    );
    assert_eq!(
        run(&with(&locked, json!({"threads": {"1": toucher("right", json!(["a", "b"]))}}))).outcome,
        Outcome::Finished
    );
    assert_eq!(run(&config).outcome, Outcome::Finished);
}
