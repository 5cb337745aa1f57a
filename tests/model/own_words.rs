//! An author's caption, notes and step labels.

use gilscope::formats::svg::{Picture, chart};
use serde_json::{Value, json};

use crate::support::{preset, refusal, run, scenario, with};

fn picture(config: &Value) -> String {
    chart(&scenario(config), &Picture::default())
}

fn note(thread: &str, at: &str) -> Value {
    json!({"thread": thread, "at": at, "text": "<b>等待</b>"})
}

fn authored() -> Value {
    let words = json!({
        "caption": "Der Server wartet.",
        "notes": [note("server", "300ms")],
        "threads": {"1": {"steps": {"0": {"label": "Primzahlen"}}}},
    });
    with(&preset("convoy"), words)
}

#[test]
fn they_replace_ours_in_an_export_and_leave_the_run_alone() {
    let (ours, theirs) = (picture(&preset("convoy")), picture(&authored()));
    for words in ["of its time waiting", "one whole switch interval", ">running with the GIL<"] {
        assert!(ours.contains(words) && !theirs.contains(words), "{words}");
    }
    for words in ["Der Server wartet.", "&lt;b&gt;等待", ">Primzahlen<", ">waiting for the GIL<", ">300 ms<"]
    {
        assert!(theirs.contains(words), "{words}");
    }
    assert_eq!(json!(run(&authored())), json!(run(&preset("convoy"))));
}

#[test]
fn steps_that_share_one_hold_of_the_gil_are_each_labelled_in_order() {
    let steps =
        json!([{"python": "2ms", "label": "parse"}, {"python": "1ms"}, {"python": "2ms", "label": "render"}]);
    let drawn = picture(&json!({"threads": [{"name": "a", "steps": steps}]}));
    assert!(drawn.find(">parse<").unwrap() < drawn.find(">render<").unwrap());
}

#[test]
fn a_note_needs_a_thread_but_outlasts_its_count_and_the_runs_end() {
    let noted = |note: Value| with(&preset("convoy"), json!({"notes": [note]}));
    let message = refusal(&noted(note("sever", "1ms")));
    assert!(message.contains("notes[0].thread") && message.contains("server"), "{message}");
    for (thread, at) in [("cruncher 7", "1ms"), ("web", "1ms"), ("server", "3600s")] {
        assert!(picture(&noted(note(thread, at))).contains("等待"));
    }
    assert!(
        refusal(&with(&preset("convoy"), json!({"notes": vec![note("web", "1ms"); 21]})))
            .contains("limit of 20")
    );
    assert!(refusal(&with(&preset("convoy"), json!({"caption": "é".repeat(2001)}))).contains("caption"));
}
