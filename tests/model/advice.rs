//! Advice is simulated, leaves the same work to do, and says when nothing helps.

use gilscope::explore::advice::{Advice, Advised, Advising};
use gilscope::explore::{Batch, Job, Trials};
use gilscope::scenario::{presets, read};
use serde_json::{Value, json};

use crate::support::*;

/// As the page does it: each job as text, in slices, and here the last first.
pub fn complete(batch: &mut impl Batch) {
    for index in (0..batch.jobs()).rev() {
        let mut trials = Trials::new(Job::from_text(&batch.job(index).to_text()).unwrap());
        while !trials.advance(5_000) {}
        batch.record(index, trials.samples);
    }
}

fn advising(config: &Value) -> Advising {
    let mut advising = Advising::new(&scenario(config), u64::MAX);
    complete(&mut advising);
    advising
}

fn advice(config: &Value) -> Advice {
    advising(config).advice(None).unwrap()
}

#[track_caller]
fn remedy<'a>(advice: &'a Advice, words: &str) -> &'a Advised {
    advice
        .remedies
        .iter()
        .find(|remedy| remedy.title.contains(words))
        .unwrap_or_else(|| panic!("{advice:#?}"))
}

fn tried(advice: &Advice, words: &str) -> bool {
    let titles = advice.remedies.iter().map(|remedy| &remedy.title);
    titles.chain(advice.left_out.iter().map(|(title, _)| title)).any(|title| title.contains(words))
}

fn service(client: Value, threads: u32) -> Value {
    let client = with(&json!({"name": "api", "remote": true}), client);
    let pool = with(&forever("worker", json!([{"serve": ["api"]}])), json!({"count": threads}));
    json!({"machine": {"cores": 4}, "clients": [client], "threads": [pool]})
}

#[test]
fn the_convoy_has_several_cures_and_each_says_who_pays() {
    let advising = advising(&with(&preset("convoy"), json!({"duration": "100ms"})));
    let advice = advising.advice(None).unwrap();
    assert!(advice.remedies.is_sorted_by(|a, b| a.change.gain >= b.change.gain));
    assert!(remedy(&advice, "cruncher to its own process").change.gain > 100.0);
    let interval = remedy(&advice, "switch interval");
    assert!(interval.costs[0].starts_with("cruncher: passes a second from"), "{interval:?}");
    let applied = gilscope::run::run(&read(&interval.scenario).unwrap()).clients[0].per_second;
    assert_within(
        applied / interval.value.split(' ').next().unwrap().replace(',', "").parse::<f64>().unwrap(),
        0.9,
        1.1,
    );
    // Extra servers look a little better on some seeds, and the one caller can use none of them.
    assert!(
        tried(&advice, "Give server")
            && advice.remedies.iter().all(|remedy| !remedy.title.contains("Give server"))
    );

    let for_cruncher = advising.advice(Some("threads.cruncher.per_second")).unwrap();
    assert!(for_cruncher.remedies.iter().all(|remedy| !remedy.title.contains("interval")));
    assert!(advising.advice(Some("clients.web.p98")).unwrap_err().to_string().contains("clients.web.p9"));
}

#[test]
fn where_the_gil_is_not_the_limit_no_gil_remedy_is_offered() {
    let titles =
        |config: &Value| advice(config).remedies.into_iter().map(|remedy| remedy.title).collect::<Vec<_>>();
    let waiting = service(json!({"count": 32, "steps": [{"python": "200us"}, {"io": "30ms"}]}), 4);
    assert_eq!(titles(&waiting), ["Give worker 32 threads, not 4", "Run 4 worker processes, not 1"]);
    let hashing =
        json!({"threads": [{"name": "hash", "count": 8, "repeat": 5, "steps": [{"native": "5ms"}]}]});
    assert_eq!(titles(&hashing), ["Run on 8 cores"]);
}

#[test]
fn where_nothing_helps_it_says_so() {
    let idle = service(json!({"rate": 100, "steps": [{"python": "100us"}, {"io": "20ms"}]}), 16);
    let alone = json!({"threads": [{"name": "script", "steps": [{"python": "200ms"}]}]});
    for config in [idle, alone, group_of_none()] {
        let advice = advice(&config);
        assert!(advice.remedies.is_empty() && advice.summary.starts_with("None of the"), "{advice:#?}");
    }
}

fn group_of_none() -> Value {
    json!({"threads": [with(&busy("nobody"), json!({"count": 0}))]})
}

#[test]
fn free_threading_has_a_range_and_fixed_work_stays_fixed() {
    let steps = json!([{"python": {"exponential": "1ms"}}]);
    let config = json!({"machine": {"cores": 4}, "threads": [{"name": "w", "count": 4, "repeat": 30, "steps": steps}]});
    let advice = advice(&config);
    let free = remedy(&advice, "free-threaded");
    assert!(free.change.gain > 2.5);
    let worst = free.worst_case.as_ref().unwrap();
    assert_within(worst.split(": ").nth(1).unwrap().split('×').next().unwrap().parse().unwrap(), 1.0, 1.4);

    let all = Advising::new(&scenario(&config), u64::MAX);
    for job in 0..all.jobs() {
        assert_eq!(gilscope::run::run(&all.job(job).scenario).groups[0].loops, 120);
    }
}

#[test]
fn threads_that_share_a_lock_are_not_parted() {
    let locked = |name| forever(name, json!([{"acquire": "a"}, {"python": "1ms"}, {"release": "a"}]));
    let pool = with(&locked("pool"), json!({"count": 2}));
    let advice = advice(&json!({"duration": "50ms", "threads": [locked("one"), pool, busy("free")]}));
    assert!(tried(&advice, "Move free") && !tried(&advice, "Move one") && !tried(&advice, "Move pool"));
    assert!(!tried(&advice, "Spread"));
}

#[test]
fn a_faster_wrong_answer_is_no_remedy() {
    let steps = json!([{"statement": "counter += 1", "times": 300_000}]);
    let safe_with_a_gil = advice(&json!({"threads": [{"name": "adder", "count": 2, "steps": steps}]}));
    let reason = safe_with_a_gil.left_out.iter().find(|(title, _)| title.contains("free-threaded")).unwrap();
    assert_eq!(reason.1, "the program then loses updates");
    let stuck = advice(&preset("object-locks"));
    assert!(stuck.remedies.is_empty() && stuck.summary.contains("deadlocks"));
}

#[test]
fn every_preset_gets_advice_that_can_be_applied() {
    for preset in presets::ALL {
        let mut advising = Advising::new(&preset.scenario(), 3_000);
        complete(&mut advising);
        let advice = advising.advice(None).unwrap();
        assert!(advice.remedies.len() + advice.left_out.len() > 1, "{}", preset.name);
        assert!(advice.remedies.iter().all(|remedy| read(&remedy.scenario).is_ok()));
    }
}
