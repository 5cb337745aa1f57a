//! Whatever is within the limits can be shown and shared, and whatever is past one is refused by name.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::explore::compare::Comparing;
use gilscope::explore::sweep::SweepPlan;
use gilscope::formats::python;
use gilscope::run::run;
use gilscope::scenario::{limits, link, presets, read};
use gilscope::story::{Sheet, Study};
use serde_json::json;

use crate::support::{preset, scenario, with};

#[test]
fn a_scenario_that_only_fits_without_spaces_can_be_read_back() {
    let long = scenario(&json!({"threads": [{"name": "a", "steps": vec![json!({"io": "1ms"}); 70_000]}]}));
    let sheet = Sheet::of(&long);
    assert!(read(&sheet.json) == Ok(long));
    assert_eq!(sheet.outline.members[0].steps.last().unwrap(), "and 69970 more");
}

#[test]
fn a_scenario_whose_link_would_not_open_is_refused() {
    let loose = format!("{{threads: [{{name: \"a\", steps: [{}]}}]}}", "{io:\"1ms\"},".repeat(85_000));
    assert!(loose.len() < limits::TEXT_BYTES);
    assert_eq!(read(&loose).err().unwrap().to_string(), "The scenario is over the limit of 1 MB.");
}

#[test]
fn each_part_of_a_link_that_inflates_too_far_names_its_limit() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&vec![b' '; 5_000_000], 1);
    let packed = format!("1.{}", URL_SAFE_NO_PAD.encode(deflated));
    let mut runs = Comparing::default();
    runs.set_current(presets::find("convoy").unwrap(), false);
    for (faults, words) in [
        (link::decode(&format!("#s={packed}")).unwrap_err(), "scenario is over the limit of 1 MB"),
        (runs.open(&packed).unwrap_err(), "comparison is over the limit of 4 MB"),
        (SweepPlan::from_setting(&packed).unwrap_err(), "sweep is over the limit of 1 MB"),
    ] {
        assert!(faults.to_string().contains(words), "{faults}");
    }
}

#[test]
fn a_run_that_is_cut_short_has_the_figures_of_a_shorter_one_and_offers_more() {
    let studied = |changes| {
        let mut study = Study::new(scenario(&with(&preset("convoy"), changes)));
        while !study.advance(1_000) {}
        (study.report().unwrap().clone(), study.story().unwrap().larger_budget)
    };
    let (cut, offer) = studied(json!({"max_events": 1_000}));
    assert_eq!((json!(cut.outcome), offer), (json!("budget"), Some(10_000.0)));
    let (shorter, offer) = studied(json!({"duration": format!("{}ms", cut.elapsed_ms)}));
    assert_eq!((json!(shorter.outcome), offer), (json!("duration"), None));
    assert!(cut.groups[0].loops > 0);
    assert_eq!((cut.groups, cut.clients), (shorter.groups, shorter.clients));
}

fn numbers(count: usize) -> Vec<String> {
    (0..count).map(|number| number.to_string()).collect()
}

#[test]
fn each_process_that_serves_a_client_has_its_own_of_the_clients_objects() {
    let touch = |names: [&str; 2]| json!({"touch": names});
    let report = run(&scenario(&json!({
        "interpreter": {"refcounts": "locked"},
        "duration": "5ms",
        "clients": [{"name": "web", "count": 4, "steps": [touch(["cache", "log"]), touch(["log", "stats"])]}],
        "threads": [
            {"name": "a", "repeat": "forever", "steps": [touch(["own", "stats"]), {"serve": "web"}]},
            {"name": "b", "process": "other", "repeat": "forever", "steps": [{"serve": "web"}]},
        ],
    })));
    let objects: Vec<_> = report.objects.iter().map(|object| (&*object.process, &*object.name)).collect();
    let main = ["own", "stats", "cache", "log"].map(|name| ("main", name));
    assert_eq!(objects, [&main[..], &["cache", "log", "stats"].map(|name| ("other", name))].concat());
    assert!(report.groups.iter().all(|group| group.loops > 0));
}

#[test]
fn groups_without_threads_add_none_of_the_objects_of_a_client_that_they_serve() {
    let absent =
        |name| json!({"name": name, "count": 0, "subinterpreter": true, "steps": [{"serve": "web"}]});
    let mut threads: Vec<_> = numbers(4_000).into_iter().map(absent).collect();
    threads.push(json!({"name": "worker", "steps": [{"touch": "own"}]}));
    let clients = json!([{"name": "web", "steps": [{"touch": numbers(60_000)}]}]);
    let report = run(&scenario(&json!({"clients": clients, "threads": threads})));
    assert_eq!(report.objects.iter().map(|object| &*object.name).collect::<Vec<_>>(), ["own"]);
}

#[test]
fn threads_wait_for_each_object_that_they_share_however_many_there_are() {
    let pass_ms = |shared: usize| {
        let names = numbers(80_000);
        let group = |name, objects| json!({"name": name, "repeat": "forever", "steps": [{"touch": objects}]});
        let threads = [group("a", &names[..40_000]), group("b", &names[40_000 - shared..][..40_000])];
        let costs = json!({"jitter": 0, "call_jitter": 0, "cache_transfer": "100ns"});
        let report = run(&scenario(&json!({
            "interpreter": {"python": "3.14t"}, "machine": {"costs": costs}, "threads": threads, "max_events": 2_000,
        })));
        report.elapsed_ms / report.groups[0].loops as f64
    };
    for shared in [1_000, 30_000] {
        let (took, transfers) = (pass_ms(shared), shared as f64 * 100e-6);
        assert!((0.95..1.05).contains(&(took / transfers)), "{took} ms with {shared} shared");
    }
}

#[test]
fn round_robin_shares_the_most_cores_evenly_among_the_most_threads() {
    let report = run(&scenario(&json!({
        "interpreter": {"python": "3.14t"},
        "machine": {"profile": "textbook", "cores": 256, "scheduler": "round-robin", "costs": {"time_slice": "1ms"}},
        "duration": "160ms",
        "threads": [{"name": "busy", "count": 4096, "steps": [{"python": "1s"}]}],
    })));
    assert!(report.threads.iter().all(|thread| thread.state_ms.running == 10.0));
}

#[test]
fn a_script_that_would_touch_too_many_objects_is_refused() {
    let serving = |groups| {
        let serves = |name| json!({"name": name, "steps": [{"serve": "web"}]});
        let clients = json!([{"name": "web", "steps": vec![json!({"touch": numbers(100)}); 100]}]);
        let threads: Vec<_> = numbers(groups).into_iter().map(serves).collect();
        python::check(&scenario(&json!({"clients": clients, "threads": threads})))
    };
    assert!(serving(25).is_ok());
    assert!(serving(26).unwrap_err().to_string().contains("more than 250,000 objects"));
}
