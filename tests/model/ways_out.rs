//! Processes, subinterpreters, native code and free-threading.

use serde_json::{Value, json};

use crate::support::*;

fn workers(step: Value) -> Value {
    json!({"machine": {"cores": 8}, "threads": [{"name": "worker", "count": 2, "repeat": 50, "steps": [step]}]})
}

fn elapsed(config: &Value) -> f64 {
    run(config).elapsed_ms
}

#[test]
fn each_copy_of_a_process_has_its_own_gil_and_pays_to_start() {
    let one = workers(json!({"python": "1ms"}));
    let three = run(&with(&one, json!({"processes": {"main": 3}})));
    assert_eq!((three.gils.len(), three.threads.len(), loops(&three, "worker")), (3, 6, 300.0));
    assert_within(three.elapsed_ms / elapsed(&one), 1.0, 1.15);
    let slow_start = elapsed(&with(&one, json!({"processes": {"main": {"count": 3, "startup": "40ms"}}})));
    assert_within(slow_start - three.elapsed_ms, 38.0, 48.0);
}

#[test]
fn copies_of_a_process_share_the_clients() {
    let server = forever("server", json!([{"recv": "web"}, {"python": "1ms"}, {"send": "web"}]));
    let config = json!({"machine": {"cores": 4}, "clients": [{"name": "web", "count": 8, "remote": true}], "threads": [server]});
    let rate = |changes| run(&with(&config, changes)).clients[0].per_second;
    assert_within(rate(json!({"processes": {"main": 4}})) / rate(json!({})), 3.5, 4.0);
    assert_within(rate(json!({"threads": {"0": {"count": 4}}})) / rate(json!({})), 0.9, 1.02);
}

#[test]
fn messages_are_pickled_only_between_interpreters() {
    let config = json!({"queues": {"q": {"pickle": "1ms"}}, "machine": {"cores": 1}, "threads": [
        {"name": "from", "repeat": 100, "steps": [{"put": "q"}]},
        {"name": "to", "repeat": 100, "steps": [{"get": "q"}]},
    ]});
    assert!(elapsed(&config) < 10.0);
    for apart in [json!({"process": "other"}), json!({"subinterpreter": true})] {
        assert_within(elapsed(&with(&config, json!({"threads": {"1": apart}}))), 200.0, 203.0);
    }
}

#[test]
fn subinterpreters_and_native_code_use_both_cores() {
    let python = workers(json!({"python": "1ms"}));
    assert!(elapsed(&python) > 100.0 && elapsed(&workers(json!({"native_held": "1ms"}))) > 100.0);
    assert!(elapsed(&with(&python, json!({"threads": {"0": {"subinterpreter": true}}}))) < 56.0);
    assert!(elapsed(&workers(json!({"native": "1ms"}))) < 58.0);
}

#[test]
fn free_threading_slows_one_thread_only_when_told_to() {
    let alone = on_python(
        &with(&workers(json!({"python": "1ms"})), json!({"threads": {"0": {"count": 1}}})),
        "3.14t",
    );
    let slowed = with(&alone, json!({"interpreter": {"free_threading_slowdown": 0.4}}));
    assert_within(elapsed(&alone), 50.0, 50.1);
    assert_within(elapsed(&slowed), 70.0, 70.1);
    assert_within(elapsed(&on_python(&slowed, "3.14")), 50.0, 50.1);
}

fn stores(objects: &[&str], each: &str) -> f64 {
    let threads = objects.iter().enumerate().map(|(index, object)| {
        json!({"name": format!("t{index}"), "steps": [{"touch": object, "times": 4_000_000 / objects.len(), "each": each}]})
    });
    elapsed(&json!({"interpreter": {"python": "3.14t"}, "threads": threads.collect::<Vec<_>>()}))
}

#[test]
fn sharing_an_object_costs_what_it_does_on_real_3_14t() {
    for (objects, real) in [(&["a"][..], 126.0), (&["a", "b"], 71.0), (&["a", "a"], 116.0)] {
        assert_within(stores(objects, "31ns") / real, 0.9, 1.1);
    }
}

#[test]
fn a_hot_object_makes_two_threads_slower_than_one() {
    assert!(stores(&["a", "a"], "10ns") > 1.5 * stores(&["a"], "10ns"));
    assert!(stores(&["a", "b"], "10ns") < 0.6 * stores(&["a"], "10ns"));
}
