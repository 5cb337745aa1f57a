//! The OS alone: free-threaded Python keeps the GIL out of it.

use std::collections::BTreeSet;

use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn machine(cores: u32, threads: Value) -> Value {
    json!({"interpreter": {"python": "3.14t"}, "machine": {"cores": cores}, "threads": threads})
}

#[test]
fn a_core_is_shared_by_nice_weight() {
    for (nice, weight) in [(0, 1024.0), (5, 335.0), (-5, 3121.0)] {
        let report = run(&machine(1, json!([busy("plain"), with(&busy("other"), json!({"nice": nice}))])));
        assert_within(loops(&report, "other") / loops(&report, "plain") * 1024.0 / weight, 0.95, 1.05);
    }
}

#[test]
fn busy_threads_take_turns_of_one_tick() {
    let log = log_of(&machine(1, json!([busy("a"), busy("b")])));
    let turns: Vec<u64> = log
        .events
        .iter()
        .filter(|(_, event)| matches!(event, Event::OnCore { .. }))
        .map(|&(at, _)| at)
        .collect();
    // The first turns even out the part of a tick that the run started in.
    assert!(turns.len() > 200 && turns[3..].windows(2).all(|pair| pair[1] - pair[0] == 4_000_000));
}

#[test]
fn threads_spread_over_idle_cores() {
    let report = run(&machine(8, json!([with(&busy("worker"), json!({"count": 8}))])));
    assert!(report.threads.iter().all(|thread| thread.state_ms.waiting_core == 0.0));
}

#[test]
fn a_core_that_falls_idle_takes_over_waiting_work() {
    let job = |name: &str, time: &str| json!({"name": name, "steps": [{"python": time}]});
    let report = run(&machine(2, json!([job("a", "200ms"), job("short", "1ms"), job("b", "200ms")])));
    assert_within(report.elapsed_ms, 200.0, 225.0);
}

#[test]
fn a_sleeper_preempts_a_busy_thread() {
    let report = run(&machine(1, json!([forever("sleeper", json!([{"io": "1ms"}])), busy("hog")])));
    assert_within(report.groups[0].loop_ms.unwrap().p50, 1.055, 1.08);
}

#[test]
fn timers_are_late_by_their_slack_and_never_early() {
    let sleeper = machine(1, json!([forever("sleeper", json!([{"io": "1ms"}]))]));
    let median = |slack: &str| {
        run(&with(&sleeper, json!({"machine": {"costs": {"timer_slack": slack}}}))).groups[0]
            .loop_ms
            .unwrap()
            .mean
    };
    assert!(median("0ms") > 1.0);
    assert_within(median("500us") - median("0ms"), 0.49, 0.52);
}

#[test]
fn the_seed_decides_the_jitter() {
    let sleeper = machine(1, json!([forever("sleeper", json!([{"io": "1ms"}]))]));
    assert_eq!(run(&sleeper).digest, run(&sleeper).digest);
    assert_ne!(run(&sleeper).digest, run(&with(&sleeper, json!({"seed": 2}))).digest);
}

#[test]
fn a_waking_thread_finds_the_idle_cores_of_a_large_machine() {
    let sleepers = forever("sleeper", json!([{"python": "1ms"}, {"io": {"exponential": "1ms"}}]));
    let threads = json!([with(&sleepers, json!({"count": 256}))]);
    let report = run(&with(&machine(200, threads), json!({"duration": "50ms"})));
    // After the start, about 128 of the 200 cores are busy at a time.
    let waited: f64 = report.threads.iter().map(|thread| thread.state_ms.waiting_core).sum();
    assert_within(waited / loops(&report, "sleeper"), 0.0, 0.1);
}

#[test]
fn affinity_holds_on_a_large_machine() {
    let pinned = with(&busy("pinned"), json!({"count": 8, "affinity": [63, 64, 128, 255]}));
    let log = log_of(&with(&machine(256, json!([pinned])), json!({"duration": "50ms"})));
    let core_of = |&(_, event)| if let Event::OnCore { core, .. } = event { Some(core) } else { None };
    let used: BTreeSet<u16> = log.events.iter().filter_map(core_of).collect();
    assert_eq!(used, BTreeSet::from([63, 64, 128, 255]));
}
