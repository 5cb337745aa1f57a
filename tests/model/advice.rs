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
    for typed in ["clients.web.p98", "clients.web.latency_ms.p99"] {
        assert!(advising.advice(Some(typed)).unwrap_err().to_string().contains("mean \"clients.web.p99_ms"));
    }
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
    assert_eq!(reason(&safe_with_a_gil, "free-threaded"), "the program then loses updates");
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

fn reason<'a>(advice: &'a Advice, words: &str) -> &'a str {
    let found = advice.left_out.iter().find(|(title, _)| title.contains(words));
    &found.unwrap_or_else(|| panic!("{advice:#?}")).1
}

#[test]
fn a_timed_source_is_load_and_is_not_multiplied() {
    let pause = json!([{"sleep": "10ms"}, {"put": "q"}]);
    let work = json!([{"get": "q"}, {"python": "1ms"}]);
    for repeat in [json!("forever"), json!(8)] {
        let groups = [("sensor", &pause), ("worker", &work)];
        let threads = groups.map(|(name, steps)| json!({"name": name, "repeat": repeat, "steps": steps}));
        let advice = advice(&json!({"duration": "200ms", "threads": threads}));
        assert!(advice.remedies.is_empty() && tried(&advice, "Give worker"), "{advice:#?}");
    }
    let batch = json!({"threads": [{"name": "fetch", "repeat": 8, "steps": [{"sleep": "10ms"}]}]});
    assert!(remedy(&advice(&batch), "Give fetch 8 threads").change.gain > 7.0);
}

#[test]
fn copies_of_a_background_thread_are_no_gain_for_it() {
    let advising = advising(&with(&preset("convoy"), json!({"duration": "50ms"})));
    let advice = advising.advice(Some("threads.cruncher.per_second")).unwrap();
    assert_eq!(reason(&advice, "2 worker processes"), "each process would repeat cruncher's work");
}

#[test]
fn a_run_that_is_cut_short_is_not_slower_for_that() {
    let steps = json!([{"python": "1s"}]);
    let threads = json!([{"name": "w", "count": 2, "repeat": 2, "steps": steps}]);
    let advising = advising(&json!({"max_events": 3_000, "duration": "5s", "threads": threads}));
    let advice = advising.advice(Some("finish_ms")).unwrap();
    assert!(advice.remedies.is_empty() && advice.summary.contains("max_events"), "{advice:#?}");
}

#[test]
fn remedies_for_work_that_never_finished_are_still_ranked() {
    let threads = json!([{"name": "w", "count": 8, "steps": [{"native": "10ms"}, {"python": "5ms"}]}]);
    let advising = advising(&json!({"duration": "70ms", "machine": {"cores": 1}, "threads": threads}));
    let advice = advising.advice(Some("finish_ms")).unwrap();
    assert_eq!((&*advice.now, &*advice.remedies[0].title), ("never", "Run on 4 cores"));
}

#[test]
fn the_main_thread_stays_where_its_signals_go() {
    let main = forever("main", json!([{"native_held": "40ms"}]));
    let signalled = |threads: Value| {
        let advising = advising(&json!({"signals": [{"at": "5ms"}], "threads": threads}));
        for job in (0..advising.jobs()).map(|index| advising.job(index)) {
            assert_eq!(job.scenario.signal_handler("main").unwrap().name, "main");
        }
        advising.advice(None).unwrap()
    };
    assert!(!tried(&signalled(json!([main, busy("a"), busy("b")])), "Move main"));
    assert!(tried(&signalled(json!([busy("a"), with(&main, json!({"main": true}))])), "Move a "));
}

#[test]
fn a_broken_program_is_told_what_to_mend() {
    let feeder = json!({"name": "feeder", "repeat": 10, "steps": [{"put": "q"}]});
    let drained = advice(&json!({"threads": [feeder, forever("worker", json!([{"get": "q"}]))]}));
    assert!(drained.summary.contains("If worker has only run out of work"), "{}", drained.summary);

    let (taker, answerer) = (json!([{"recv": "c"}, {"put": "q"}]), json!([{"get": "q"}, {"send": "c"}]));
    let threads = [feeder, forever("taker", taker), forever("answerer", answerer)];
    let failing = advice(&json!({"duration": "20ms", "clients": [{"name": "c"}], "threads": threads}));
    assert!(failing.remedies.is_empty() && failing.summary.contains("answerer ended with an error"));
}

#[test]
fn a_pool_matters_more_than_the_thread_that_stocks_its_queue() {
    let stock = json!({"name": "stock", "repeat": 2, "steps": [{"put": "connections"}]});
    let pool = forever("pool", json!([{"get": "connections"}, {"io": "5ms"}, {"put": "connections"}]));
    let advice = advice(&json!({"duration": "20ms", "threads": [stock, pool]}));
    assert_eq!(advice.figure.id, "threads.pool.per_second");
}
