//! What holds for every run. Set `PROPTEST_CASES` to try more scenarios.

use std::collections::BTreeMap;

use gilscope::analysis::{Outcome, Report};
use gilscope::events::{Event, ThreadId};
use gilscope::run::run;
use gilscope::scenario::{link, read};
use gilscope::time::to_millis;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use rayon::prelude::*;
use serde_json::json;

use crate::random_scenarios::any_scenario;
use crate::support::{Log, logged, scenario, with};

/// Follows who has each core or GIL, and fails if two ever have one at once.
#[derive(Default)]
struct Owners(BTreeMap<u16, ThreadId>);

impl Owners {
    fn gain(&mut self, resource: u16, thread: ThreadId) {
        assert!(!self.0.values().any(|&owner| owner == thread), "thread {thread} has two at once");
        assert_eq!(self.0.insert(resource, thread), None, "{resource} has two owners");
    }

    fn lose(&mut self, resource: u16, thread: ThreadId) {
        assert_eq!(self.0.remove(&resource), Some(thread));
    }
}

fn check_exclusion(log: &Log) {
    let (mut cores, mut gils) = (Owners::default(), Owners::default());
    for &(_, event) in &log.events {
        match event {
            Event::OnCore { thread, core } => cores.gain(core, thread),
            Event::OffCore { thread, core, .. } => cores.lose(core, thread),
            Event::GilTaken { thread, gil } => gils.gain(gil, thread),
            Event::GilDropped { thread, gil } => gils.lose(gil, thread),
            _ => {}
        }
    }
    assert!(log.events.is_sorted_by_key(|&(at, _)| at) && log.states.is_sorted_by_key(|&(at, ..)| at));
}

fn check_lifetimes(report: &Report, log: &Log) {
    for (index, thread) in report.threads.iter().enumerate() {
        let id = index as ThreadId;
        let when = |wanted: Event| {
            log.events.iter().find(|&&(_, event)| event == wanted).map(|&(at, _)| to_millis(at))
        };
        let born = when(Event::Woken { thread: id }).unwrap_or(report.elapsed_ms);
        let died = when(Event::Exited { thread: id }).unwrap_or(report.elapsed_ms);
        let states: f64 =
            json!(thread.state_ms).as_object().unwrap().values().map(|time| time.as_f64().unwrap()).sum();
        assert!(
            (states - (died - born)).abs() < 1e-7,
            "{}: {states} ms in a life from {born} to {died}",
            thread.name
        );
        assert!((states - thread.lifetime_ms).abs() < 1e-7);
    }
    let holding: f64 = (report.threads.iter().map(|thread| thread.state_ms))
        .map(|times| times.holding + times.holding_no_core + times.holding_blocked)
        .sum();
    assert!((holding - report.gils.iter().map(|gil| gil.held_ms).sum::<f64>()).abs() < 1e-7);
}

#[test]
fn a_call_that_kept_the_gil_does_not_block_when_another_process_takes_its_request() {
    let (report, log) = logged(&read(include_str!("request-taken-by-another.json")).unwrap(), u64::MAX);
    check_lifetimes(&report, &log);
    assert!(report.threads.iter().all(|thread| thread.state_ms.holding_blocked == 0.0));
}

/// Each line of output is a thousand scenarios that have passed.
#[test]
#[ignore = "takes minutes"]
fn a_million_short_runs_keep_the_invariants() {
    (0..1_000).into_par_iter().for_each(|seed| {
        let config = ProptestConfig { rng_seed: RngSeed::Fixed(seed), ..ProptestConfig::default() };
        let (strategy, mut runner) = (any_scenario(), TestRunner::new(config));
        for _ in 0..1_000 {
            let mut config = strategy.new_tree(&mut runner).unwrap().current();
            config["max_events"] = json!(1_000);
            let check = || {
                let (report, log) = logged(&scenario(&config), u64::MAX);
                check_exclusion(&log);
                check_lifetimes(&report, &log);
                assert!(report.events <= 1_000 && report.elapsed_ms <= 40.0);
            };
            assert!(std::panic::catch_unwind(check).is_ok(), "{config}");
        }
        println!("seed {seed} passed");
    });
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn owners_are_exclusive_and_states_add_up(config in any_scenario()) {
        let (report, log) = logged(&scenario(&config), u64::MAX);
        check_exclusion(&log);
        check_lifetimes(&report, &log);
        prop_assert!(report.events <= 30_000 && report.elapsed_ms <= 40.0);
        prop_assert!(report.outcome != Outcome::Duration || report.elapsed_ms == 40.0);
        prop_assert!(report.counters.iter().all(|counter| counter.actual <= counter.expected));
    }

    #[test]
    fn neither_listening_nor_slicing_changes_a_run(config in any_scenario(), slice in 1..2_000u64) {
        let scenario = scenario(&config);
        let whole = logged(&scenario, u64::MAX);
        prop_assert_eq!(&run(&scenario), &whole.0);
        prop_assert!(logged(&scenario, slice) == whole);
    }

    #[test]
    fn a_deadlock_is_always_explained(config in any_scenario()) {
        let report = run(&scenario(&config));
        if report.outcome == Outcome::Deadlock {
            prop_assert!(report.deadlock.unwrap().text.contains(" waits for "));
            // Only a lock, a queue or a socket can hold a thread for good. The GIL never does.
            for wait in report.threads.iter().filter_map(|thread| thread.longest_gil_wait) {
                prop_assert!(wait.finished);
            }
        }
    }

    #[test]
    fn the_gil_does_not_change_when_requests_arrive(config in any_scenario()) {
        let arrivals = |python: &str| {
            let mut config = with(&config, json!({"clients": {"1": {"remote": true}}}));
            config["interpreter"] = json!({"python": python});
            let (_, log) = logged(&scenario(&config), u64::MAX);
            log.events.into_iter().filter(|(_, event)| *event == Event::RequestSent { client: 1 }).collect::<Vec<_>>()
        };
        let (timed, free) = (arrivals("3.14"), arrivals("3.14t"));
        let both = timed.len().min(free.len());
        prop_assert_eq!(&timed[..both], &free[..both]);
    }

    #[test]
    fn a_scenario_survives_its_json_and_its_link(config in any_scenario()) {
        let scenario = scenario(&config);
        prop_assert_eq!(&read(&scenario.to_json()).unwrap(), &scenario);
        prop_assert_eq!(link::decode(&link::encode(&scenario)).unwrap(), scenario);
    }

    #[test]
    fn damaged_text_is_read_or_refused_without_a_panic(config in any_scenario(), at in 0.0..1.0, junk in r#"[]\[{}",:0-9a-zé-]{0,3}"#) {
        let mut text = config.to_string();
        let place = (at * text.len() as f64) as usize;
        text.replace_range(place..=place, &junk);
        match read(&text) {
            Ok(damaged) => assert!(logged(&gilscope::scenario::Scenario { max_events: 2_000, ..damaged }, 500).0.events <= 2_000),
            Err(faults) => prop_assert!(faults.listed.iter().all(|fault| !fault.message.is_empty() && fault.line.is_some())),
        }
    }
}
