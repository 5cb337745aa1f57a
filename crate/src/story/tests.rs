use super::*;
use crate::chart::View;
use crate::controls::Control;
use crate::events::ThreadState;
use crate::run::run;
use crate::scenario::{Scenario, presets, read};
use crate::time::three_digits;
use crate::timeline::{LaneId, Mark};

fn edited(preset: &str, edits: &[(Control, &str)]) -> Scenario {
    let scenario = presets::find(preset).unwrap();
    edits.iter().fold(scenario, |scenario, (control, typed)| control.set(&scenario, typed).unwrap().scenario)
}

fn studied(scenario: Scenario) -> Study {
    let mut study = Study::new(scenario);
    while !study.advance(10_000) {}
    study
}

fn sentence(scenario: Scenario) -> String {
    let phrases = studied(scenario).story().unwrap().sentence.into_iter();
    phrases.map(|(Phrase::Plain(text) | Phrase::Name(text) | Phrase::Code(text))| text).collect()
}

#[track_caller]
fn check(scenario: Scenario, expected: &str) {
    let sentence = sentence(scenario);
    assert!(sentence.contains(expected), "{sentence}");
}

#[test]
fn each_preset_tells_its_own_effect_and_points_it_out() {
    let told = [
        ("ownership", "take turns", "on one thread"),
        ("battle", "fight over the GIL", "futile wake-up"),
        ("convoy", "whole switch interval", "one whole switch interval"),
        ("unfair", "another waiter gets it", "passed over"),
        ("ticks", "9 instructions, but only 2 ticks", "one check to the next"),
        ("signals", "every tick is a check", "Ctrl-C is pending"),
        ("refcounts", "freed while in use", "config is freed"),
        ("object-locks", "Deadlock: left waits for", "for ever"),
        ("races", "of their updates", "stale value"),
        ("races-locked", "Each thread holds lock", "for a lock"),
        ("priority-inversion", "Lower-priority background holds it with no core", "hog has the core"),
        ("old-gil-inversion", "The OS favours it", "futile wake-up"),
        ("realtime", "the GIL ignores priority", "deadline of 3 ms"),
        ("native", "each native call", "on one thread"),
        ("processes", "4 processes has its own GIL", "under one GIL"),
        ("subinterpreters", "2 interpreters has its own GIL", "under one GIL"),
        ("free-threading", "they share cache", "on one thread"),
        ("gil-priority", "× faster. The price: cruncher", "for the GIL"),
        ("gil-inherit", "× faster. The price: hog", ""),
        ("gil-fifo", "sleeper is", "for the GIL"),
        ("gil-keep-on-instant-io", "× faster. The price: cruncher", "keeps the GIL"),
        ("service", "quick requests share a pool with slower report", "for the GIL"),
        ("interval-sweep", "whole switch interval", "one whole switch interval"),
        ("web-pool", "Too few workers", "while requests queue"),
        ("event-loop", "others pass it back and forth", "deadline of 25 ms"),
        ("long-call", "in the middle of a C call", "deadline of 25 ms"),
        ("logging-lock", "whole switch interval", "switch interval"),
        ("polling", "sleep(0) spends", "switch interval"),
        ("pipeline", "loader gets ahead", "room in the queue"),
        ("blocking-call", "driver sleeps through", "driver sleeps"),
        ("textbook-convoy", "P3 waits longest: 27 ms", "waits 27 ms"),
        ("lock-inheritance", "Without inheritance it would wait 13 ms", "while low runs"),
    ];
    assert_eq!(told.len(), presets::ALL.len());
    for (preset, words, pointed_out) in told {
        check(edited(preset, &[]), words);
        let study = studied(edited(preset, &[]));
        let annotation = study.annotation(study.opening_view().map(|view| view.within(study.extent())));
        assert!(
            annotation.as_ref().is_some_and(|place| place.text.contains(pointed_out)),
            "{preset}: {annotation:?}"
        );
    }
}

#[test]
fn an_edit_changes_the_story_with_the_run() {
    use Control::*;
    for (preset, edit, words) in [
        ("signals", (Python, "3.14"), "must first wait its turn for the GIL"),
        ("races", (Statement, "counter += 1"), "3.14 never switches threads in the middle"),
        ("races", (Python, "3.14t"), "With no GIL"),
        ("races", (BusyThreads, "1"), "No two threads share"),
        ("refcounts", (Refcounts, ""), "no two ever change a reference count at once"),
        ("refcounts", (Refcounts, "locked"), "every use must take it"),
        ("realtime", (SwitchInterval, "500us"), "is never late"),
        ("subinterpreters", (Python, "3.9"), "take turns"),
        ("gil-priority", (BusyThreads, "0"), "no thread is much faster or slower"),
        ("gil-priority", (Gil, ""), "whole switch interval"),
        ("lock-inheritance", (Inheritance, ""), "mostly runs medium"),
        ("textbook-convoy", (Scheduler, "round-robin"), "turns of at most 4 ms"),
    ] {
        check(edited(preset, &[edit]), words);
    }
}

#[test]
fn the_textbooks_averages_are_its_own() {
    let waiting = |scheduler| {
        let study = studied(edited("textbook-convoy", &[(Control::Scheduler, scheduler)]));
        study.story().unwrap().figures.remove(0).value
    };
    assert_eq!(["fcfs", "round-robin"].map(waiting), ["17 ms", "5.67 ms"]);
}

#[test]
fn a_neighbour_that_helps_is_not_made_the_headline() {
    let free = edited("convoy", &[(Control::Python, "3.14t"), (Control::Cores, "4")]);
    assert!(studied(free).story().unwrap().figures.iter().all(|figure| !figure.value.contains("faster")));
}

#[test]
fn a_listing_marks_where_an_update_can_be_lost() {
    let racy = |python, statement| {
        let scenario = edited("races", &[(Control::Python, python), (Control::Statement, statement)]);
        let rows = Listing::all(&scenario).remove(0).rows.into_iter();
        rows.filter(|row| row.racy).map(|row| row.instruction.name).collect::<Vec<_>>()
    };
    assert_eq!(racy("3.14", "counter += one()"), ["RESUME"]);
    assert_eq!(racy("2.7", "counter += 1"), ["LOAD_GLOBAL", "INPLACE_ADD"]);
    assert!(racy("3.14", "counter += 1").is_empty());
}

#[test]
fn an_effect_is_not_told_once_its_cause_is_gone() {
    check(edited("convoy", &[(Control::BusyThreads, "0")]), "server has the GIL to itself");
    check(edited("convoy", &[(Control::Python, "3.14t")]), "has no GIL");
    check(edited("battle", &[(Control::Python, "3.14")]), "take turns");
    assert!(!sentence(edited("convoy", &[(Control::Python, "2.7")])).contains("switch interval"));
    assert!(!sentence(edited("priority-inversion", &[(Control::Cores, "4")])).contains("no core"));
}

#[test]
fn cores_are_blamed_only_when_they_are_full() {
    check(
        edited("ownership", &[(Control::Python, "3.14t"), (Control::BusyThreads, "6")]),
        "waiting for a core",
    );
    check(edited("convoy", &[(Control::BusyThreads, "0"), (Control::Cores, "4")]), "The run uses");
}

#[test]
fn effects_are_found_in_other_scenarios() {
    let beside = |step: &str| {
        let poller =
            r#"{"name": "poller", "repeat": "forever", "steps": [{"io": "1ms"}, {"python": "5us"}]}"#;
        read(&format!(
            r#"{{"threads": [{{"name": "parser", "repeat": "forever", "steps": [{step}]}}, {poller}]}}"#
        ))
    };
    check(beside(r#"{"python": "3ms"}"#).unwrap(), "It lets go at every io, and once parser has it");
    check(beside(r#"{"native_held": "40ms"}"#).unwrap(), "parser cannot give it back");
    assert!(!sentence(beside(r#"{"native": "40ms"}"#).unwrap()).contains("lets go"));
    check(edited("ownership", &[(Control::Python, "2.6")]), "fight over the GIL");
}

#[test]
fn a_deadlock_names_its_cycle() {
    let thread = |name: &str, first: &str, second: &str| {
        let take = format!(r#"{{"acquire": "{first}"}}, {{"io": "1ms"}}, {{"acquire": "{second}"}}"#);
        format!(r#"{{"name": "{name}", "steps": [{take}, {{"release": "a"}}, {{"release": "b"}}]}}"#)
    };
    let scenario =
        read(&format!(r#"{{"threads": [{}, {}]}}"#, thread("x", "a", "b"), thread("y", "b", "a"))).unwrap();
    check(scenario, r#"x waits for lock "b", held by y."#);
}

#[test]
fn the_comparison_is_the_ratio_of_two_real_runs() {
    let rate = |busy| run(&edited("convoy", &[(Control::BusyThreads, busy)])).clients[0].per_second;
    let figures = studied(edited("convoy", &[])).story().unwrap().figures;
    let slower = format!("{}× slower", three_digits(rate("0") / rate("1")));
    assert_eq!(figures[0].value, three_digits(rate("1")));
    assert_eq!(figures[3], Figure { value: slower, label: "than without cruncher".into() });
}

#[test]
fn shared_work_is_set_beside_one_threads_time() {
    let alone = from_millis(run(&edited("ownership", &[(Control::BusyThreads, "1")])).elapsed_ms);
    let free = studied(edited("ownership", &[(Control::Python, "3.14t")]));
    assert_eq!(free.annotation(None).unwrap().range, 0..alone);
    assert_eq!(free.extent(), alone);
    assert!(free.story().unwrap().figures[2].value.ends_with("× faster"));
}

#[test]
fn each_opening_view_shows_its_effect_at_a_readable_size() {
    let opened = |preset| {
        let study = studied(edited(preset, &[]));
        let view = study.opening_view().unwrap().within(study.extent());
        let annotation = study.annotation(Some(view)).unwrap();
        (study, view, annotation)
    };
    for (preset, state) in
        [("convoy", ThreadState::WaitingGil), ("priority-inversion", ThreadState::HoldingNoCore)]
    {
        let (study, view, annotation) = opened(preset);
        let lane = study.timeline().lane(LaneId::Thread(annotation.thread.unwrap()));
        let span = lane.span_at(annotation.range.start).unwrap();
        assert_eq!(span.class, state as usize);
        assert!(view.range().contains(&span.start) && span.duration() as f64 > view.length() / 6.0);
    }
    let (study, view, annotation) = opened("battle");
    let futile = study.timeline().marks(annotation.thread.unwrap(), Mark::FutileWake).count_in(view.range());
    assert!((3..60).contains(&futile), "{futile}");
}

#[test]
fn arrivals_at_a_set_rate_are_compared_by_latency() {
    let mut scenario = edited("convoy", &[]);
    scenario.clients[0].rate = Some(40.0);
    let figures = studied(scenario).story().unwrap().figures;
    let (factor, direction) = figures[3].value.split_once("× ").unwrap();
    assert!(factor.parse::<f64>().unwrap() > 10.0 && direction == "slower", "{figures:?}");
}

#[test]
fn a_run_that_is_cut_short_says_so() {
    let study = studied(Scenario { max_events: 500, ..edited("convoy", &[]) });
    assert!(study.story().unwrap().notes.iter().any(|note| note.contains("limit of 500 events")));
}

#[test]
fn a_held_view_outlasts_the_run_and_a_chosen_one_outlasts_a_release() {
    let first = studied(edited("convoy", &[]));
    let mut camera = Camera::default();
    camera.settle(&first);
    camera.hold(&first);
    let held = camera.setting();
    camera.settle(&studied(edited("convoy", &[(Control::SwitchInterval, "1ms")])));
    assert!(held.is_some() && camera.setting() == held);
    camera.release();
    assert_eq!(camera.setting(), None);

    camera.steer(&first, |_| View::of(1000..5000));
    camera.release();
    assert_eq!(camera.setting().as_deref(), Some("1000-5000"));
}

#[test]
fn the_chart_opens_where_a_thread_ends_with_an_error() {
    let text = r#"{"clients": [{"name": "web", "rate": 200}], "threads": [
        {"name": "timer", "steps": [{"put": "jobs"}]},
        {"name": "front", "repeat": "forever", "steps": [{"recv": "web"}, {"put": "jobs"}]},
        {"name": "worker", "repeat": "forever", "steps": [{"get": "jobs"}, {"send": "web"}]}]}"#;
    let study = studied(read(text).unwrap());
    let (view, failed_at) =
        (study.opening_view().unwrap(), study.report().unwrap().failure.as_ref().unwrap().at);
    assert!(view.within(study.extent()).range().contains(&failed_at));
    assert_eq!(study.annotation(Some(view)).unwrap().text, "worker ends with an error");
}
