//! The playhead, and the machine beside it.

use gilscope::events::ThreadState;
use gilscope::explain::{Moment, Stepper};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::random_scenarios::any_scenario;
use crate::support::*;

fn after(stepper: &mut Stepper, go: impl FnOnce(&mut Stepper)) -> Moment {
    go(stepper);
    while !stepper.advance(2_000) {}
    stepper.moment()
}

fn two_on_paper() -> Value {
    json!({"machine": {"profile": "textbook"}, "threads": [busy("a"), busy("b")]})
}

#[test]
fn a_forced_switch_is_narrated_event_by_event() {
    let mut stepper = Stepper::new(&scenario(&two_on_paper()));
    after(&mut stepper, |stepper| stepper.seek(4_500_000));
    let story: Vec<String> =
        (0..8).map(|_| after(&mut stepper, Stepper::next_event).narration.unwrap().text).collect();
    let expected = [
        "The timeout of b runs out.",
        "b asks a to drop the GIL.",
        "b waits for the GIL, with a timeout of 5 ms.",
        "a sees the request, and drops the GIL.",
        "a must now wait until another thread has taken the GIL.",
        "b takes the GIL.",
        "a sees that another thread has taken the GIL, and may go on.",
        "a waits for the GIL, with a timeout of 5 ms.",
    ];
    assert_eq!(story, expected);
}

#[test]
fn the_machine_shows_holder_waiters_queues_and_lines() {
    let moment = after(&mut Stepper::new(&scenario(&two_on_paper())), |stepper| stepper.seek(7_000_000));
    let gil = &moment.gils[0];
    assert_eq!(
        (gil.holder, gil.drop_request, gil.switch_number, gil.ticks_left),
        (Some(1), Some(false), Some(2), None)
    );
    assert_eq!((gil.waiters[0].thread, gil.waiters[0].timeout_in), (0, Some(3_000_000)));
    let line_of = |thread| moment.code.iter().find(|line| line.threads == [thread]).unwrap().text.trim();
    assert!(line_of(0).starts_with("sleep until woken") && line_of(1).starts_with("bytecode"));

    let crowded = on_cores(&on_python(&json!({"threads": [busy("a"), busy("b"), busy("c")]}), "3.14t"), 1);
    let core =
        after(&mut Stepper::new(&scenario(&crowded)), |stepper| stepper.seek(1_000)).cores.swap_remove(0);
    assert_eq!((core.running, core.queue), (Some(0), vec![1, 2]));
}

#[test]
fn a_lost_update_shows_the_stale_value_beside_the_counter() {
    let mut stepper = Stepper::new(&scenario(&preset("races")));
    let mut before = after(&mut stepper, |_| ());
    let lost_by = loop {
        let moment = after(&mut stepper, Stepper::next_event);
        match moment.narration.as_ref().unwrap() {
            told if told.text.contains("stale") => break told.thread,
            _ => before = moment,
        }
    };
    let statement = &before.statements[0];
    let cursor = statement.cursors.iter().find(|cursor| cursor.thread == lost_by).unwrap();
    assert_eq!(statement.instructions[cursor.last_run.unwrap() as usize].name, "RESUME");
    assert!(cursor.loaded.unwrap() < statement.counter.unwrap());
}

#[test]
fn the_narration_and_the_marked_line_tell_what_each_event_means() {
    let told = |config: Value, words: &str| {
        let mut stepper = Stepper::new(&scenario(&config));
        (0..200).map(|_| after(&mut stepper, Stepper::next_event)).find_map(|moment| {
            let thread = moment.narration.filter(|told| told.text.contains(words))?.thread;
            Some(moment.code.iter().find(|line| line.threads.contains(&thread))?.text.trim())
        })
    };
    let alone = json!({"threads": [forever("a", json!([{"io": "1ms"}]))]});
    assert_eq!(told(alone.clone(), "lets go"), Some("locked = false; wake one waiter"));
    assert_eq!(told(alone, "before any waiter"), None);
    assert!(told(json!({"threads": [busy("a"), busy("b"), busy("c")]}), "may not ask").is_some());
    assert_eq!(told(two_on_paper(), "may not ask"), None);
    assert!(told(preset("priority-inversion"), "from background, with the GIL").is_some());
    assert_eq!(told(preset("priority-inversion"), "from hog, with the GIL"), None);
}

#[test]
fn in_a_crowd_a_few_threads_are_described_and_the_holder_is_one() {
    let config = json!({"threads": [with(&busy("b"), json!({"count": 1_000}))]});
    let moment = after(&mut Stepper::new(&scenario(&config)), |stepper| stepper.seek(200_000_000));
    assert_eq!(moment.threads.len(), 6);
    assert!(moment.threads.iter().any(|thread| Some(thread.thread) == moment.gils[0].holder));
}

#[test]
fn stepping_back_works_far_into_a_run() {
    let config = on_python(&json!({"threads": [busy("a"), busy("b")]}), "2.7");
    let mut stepper = Stepper::new(&scenario(&config));
    let early = after(&mut stepper, |stepper| stepper.seek(1_000_000));
    after(&mut stepper, |stepper| stepper.seek(300_000_000));
    let forwards: Vec<Moment> = (0..20).map(|_| after(&mut stepper, Stepper::next_event)).collect();
    assert!(
        forwards.iter().rev().skip(1).all(|moment| *moment == after(&mut stepper, Stepper::previous_event))
    );
    assert_eq!(after(&mut stepper, |stepper| stepper.seek(1_000_000)), early);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_playhead_agrees_with_the_run_and_every_step_is_narrated(config in any_scenario(), share in 0.0..1.0) {
        let scenario = scenario(&config);
        let (report, log) = logged(&scenario, u64::MAX);
        let at = (report.elapsed_ms * 1e6 * share) as u64;
        let mut stepper = Stepper::new(&scenario);
        let moment = after(&mut stepper, |stepper| stepper.seek(at));
        for thread in &moment.threads {
            let index = thread.thread as usize;
            let last = log.states.iter().rfind(|change| change.0 <= at && change.1 as usize == index);
            prop_assert_eq!(thread.state, last.map_or(ThreadState::Absent, |change| change.2));
            let places = moment.cores.iter().flat_map(|core| core.running.iter().chain(&core.queue)).chain(&moment.shared_queue);
            let wants_core = matches!(thread.state, ThreadState::Holding | ThreadState::HoldingNoCore | ThreadState::Running | ThreadState::WaitingCore);
            prop_assert!(thread.state == ThreadState::WaitingGil || places.filter(|&&other| other as usize == index).count() == usize::from(wants_core));
        }
        for _ in 0..10 {
            let moment = after(&mut stepper, Stepper::next_event);
            prop_assert!(moment.at >= at && (moment.narration.is_some() || moment.is_last));
        }
    }
}
