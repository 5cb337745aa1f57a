//! Charts worked out on paper. Each string lists who gets the core, and when in milliseconds.

use gilscope::events::Event;
use serde_json::{Value, json};

use crate::support::*;

fn job(name: &str, start: u32, length: u32) -> Value {
    json!({"name": name, "start": format!("{start}ms"), "steps": [{"python": format!("{length}ms")}]})
}

fn machine(scheduler: &str, threads: Value) -> Value {
    json!({"interpreter": {"python": "3.14t"}, "machine": {"profile": "textbook", "cores": 1, "scheduler": scheduler}, "threads": threads})
}

/// Who `holder` says gained something, leaving out turns that last no time.
fn chart_of(config: &Value, holder: fn(Event) -> Option<u16>) -> String {
    let (report, log) = logged(&scenario(config), u64::MAX);
    let mut turns: Vec<(u64, u16)> = Vec::new();
    for (at, thread) in log.events.iter().filter_map(|&(at, event)| Some((at, holder(event)?))) {
        turns.pop_if(|last| last.0 == at);
        turns.push((at, thread));
    }
    turns.dedup_by_key(|turn| turn.1);
    let turns = turns
        .iter()
        .map(|&(at, thread)| format!("{} {}, ", at as f64 / 1e6, report.threads[thread as usize].name));
    format!("{}{} end", turns.collect::<String>(), report.elapsed_ms)
}

fn chart(config: &Value) -> String {
    chart_of(config, |event| if let Event::OnCore { thread, .. } = event { Some(thread) } else { None })
}

fn mean_wait(config: &Value) -> f64 {
    let threads = run(config).threads;
    threads.iter().map(|thread| thread.state_ms.waiting_core).sum::<f64>() / threads.len() as f64
}

#[test]
fn first_come_first_served_has_the_textbooks_convoy() {
    let (long, short, other) = (job("P1", 0, 24), job("P2", 0, 3), job("P3", 0, 3));
    let convoy = machine("fcfs", json!([long, short, other]));
    assert_eq!((chart(&convoy).as_str(), mean_wait(&convoy)), ("0 P1, 24 P2, 27 P3, 30 end", 17.0));
    assert_eq!(mean_wait(&machine("fcfs", json!([short, other, long]))), 3.0);
}

#[test]
fn round_robin_takes_turns_of_one_quantum() {
    let config = machine("round-robin", json!([job("P1", 0, 24), job("P2", 0, 3), job("P3", 0, 3)]));
    assert_eq!(
        (chart(&config).as_str(), mean_wait(&config)),
        ("0 P1, 4 P2, 7 P3, 10 P1, 30 end", 17.0 / 3.0)
    );
}

#[test]
fn an_arrival_goes_ahead_of_the_thread_whose_quantum_ends_then() {
    let config = machine("round-robin", json!([job("A", 0, 5), job("B", 1, 4), job("C", 2, 2)]));
    let config = with(&config, json!({"machine": {"costs": {"time_slice": "2ms"}}}));
    assert_eq!(chart(&config), "0 A, 2 B, 4 C, 6 A, 8 B, 10 A, 11 end");
}

#[test]
fn strict_priority_preempts_and_keeps_equals_in_order() {
    let ranked = |name, start, length, nice: i32| with(&job(name, start, length), json!({"nice": nice}));
    let together = json!([
        ranked("P1", 0, 10, 3),
        ranked("P2", 0, 1, 1),
        ranked("P3", 0, 2, 4),
        ranked("P4", 0, 1, 5),
        ranked("P5", 0, 5, 2)
    ]);
    let config = machine("priority", together);
    assert_eq!(
        (chart(&config).as_str(), mean_wait(&config)),
        ("0 P2, 1 P5, 6 P1, 16 P3, 18 P4, 19 end", 8.2)
    );
    let staggered =
        json!([ranked("A", 0, 5, 1), ranked("B", 1, 2, 1), ranked("C", 2, 2, 0), ranked("D", 7, 1, 0)]);
    assert_eq!(chart(&machine("priority", staggered)), "0 A, 2 C, 4 A, 7 D, 8 B, 10 end");
}

#[test]
fn two_cores_share_one_queue() {
    let config = on_cores(
        &machine("fcfs", json!([job("A", 0, 9), job("B", 0, 2), job("C", 1, 3), job("D", 1, 1)])),
        2,
    );
    let waits: Vec<f64> = run(&config).threads.iter().map(|thread| thread.state_ms.waiting_core).collect();
    assert_eq!(waits, [0.0, 0.0, 1.0, 4.0]);
}

#[test]
fn io_overlaps_with_anothers_work() {
    let io_bound = json!({"name": "io", "repeat": 2, "steps": [{"python": "1ms"}, {"io": "2ms"}]});
    assert_eq!(chart(&machine("fcfs", json!([io_bound, job("cpu", 0, 6)]))), "0 io, 1 cpu, 7 io, 10 end");
}

#[test]
fn the_new_gil_changes_hands_every_switch_interval_exactly() {
    let config = on_cores(&on_python(&machine("fcfs", json!([job("A", 0, 12), job("B", 0, 7)])), "3.14"), 2);
    let holder = |event| if let Event::GilTaken { thread, .. } = event { Some(thread) } else { None };
    assert_eq!(chart_of(&config, holder), "0 A, 5 B, 10 A, 15 B, 17 A, 19 end");
    assert_eq!(run(&config).digest, run(&with(&config, json!({"seed": 2}))).digest);
    assert!(run(&config).notes[0].contains("idealised"));
}

#[test]
fn a_loop_of_free_steps_still_ends() {
    let config =
        with(&machine("fcfs", json!([forever("spin", json!([{"io": "0ms"}]))])), json!({"duration": "1ms"}));
    assert_eq!(run(&config).elapsed_ms, 1.0);
}

#[test]
fn catching_up_on_free_passes_is_bounded_by_the_budget() {
    let late = with(&forever("late", json!([{"wait": "go"}])), json!({"period": "1ns"}));
    let config =
        machine("fcfs", json!([late, {"name": "starter", "start": "3000s", "steps": [{"set": "go"}]}]));
    assert_eq!(run(&with(&config, json!({"duration": "3600s", "max_events": 5_000}))).events, 5_000);
}
