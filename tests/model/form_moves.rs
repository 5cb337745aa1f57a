//! Moving steps up and down, through repeats.

use std::collections::BTreeSet;

use gilscope::editor::{Change, Draft, Verb};
use gilscope::scenario::limits::NESTING;
use serde_json::{Value, json};

use crate::form_support::{Opened, attempt, runnable};

const STEPS: &str = "/threads/0/steps";

/// A word is a step with that label, and a list is a repeat.
fn steps_of(outline: &Value) -> Value {
    let step = |item: &Value| match item {
        Value::Array(_) => json!({"repeat": 2, "steps": steps_of(item)}),
        label => json!({"python": "1ms", "label": label}),
    };
    outline.as_array().unwrap().iter().map(step).collect()
}

fn draft(outline: &Value) -> Draft {
    let threads = json!([{"name": "a", "steps": steps_of(outline)}, {"name": "b", "steps": [{"io": "1ms"}]}]);
    Draft::new(&json!({"threads": threads}).to_string()).unwrap()
}

fn tools(draft: &Draft, path: &str) -> Vec<Verb> {
    Opened::of(draft).panels.into_iter().find(|panel| panel.path == path).unwrap().tools
}

#[test]
fn a_step_visits_every_place_and_its_panel_stays_open() {
    let tour = [
        json!(["x", ["a", ["b"]], ["c"]]),
        json!([["x", "a", ["b"]], ["c"]]),
        json!([["a", "x", ["b"]], ["c"]]),
        json!([["a", ["x", "b"]], ["c"]]),
        json!([["a", ["b", "x"]], ["c"]]),
        json!([["a", ["b"], "x"], ["c"]]),
        json!([["a", ["b"]], "x", ["c"]]),
        json!([["a", ["b"]], ["x", "c"]]),
        json!([["a", ["b"]], ["c", "x"]]),
        json!([["a", ["b"]], ["c"], "x"]),
    ];
    let (mut now, mut path) = (draft(&tour[0]), format!("{STEPS}/0"));
    let mut open =
        BTreeSet::from([path.clone(), format!("{STEPS}/1/steps/1/steps/0"), format!("{STEPS}/2/steps/0")]);
    for (verb, stops) in
        [(Verb::Down, tour[1..].iter().collect::<Vec<_>>()), (Verb::Up, tour.iter().rev().skip(1).collect())]
    {
        for outline in stops {
            assert!(tools(&now, &path).contains(&verb));
            let changed = now.changed(&Change { verb, path, text: String::new() }, &open).unwrap();
            (now, path, open) = (Draft::new(&changed.json).unwrap(), changed.focus.unwrap(), changed.open);
            assert_eq!(now.to_json(), draft(outline).to_json());
            let json: Value = serde_json::from_str(&changed.json).unwrap();
            let label = |path: &String| json.pointer(path).unwrap()["label"].as_str().unwrap();
            assert_eq!(
                (label(&path), open.iter().map(label).collect()),
                ("x", BTreeSet::from(["b", "c", "x"]))
            );
        }
        assert!(!tools(&now, &path).contains(&verb));
    }
}

#[test]
fn a_repeat_outlives_its_last_step() {
    let emptied = attempt(&draft(&json!([["x"]])), Verb::Up, &format!("{STEPS}/0/steps/0"), "").unwrap();
    assert_eq!(emptied.to_json(), draft(&json!(["x", []])).to_json());
    let back = attempt(&emptied, Verb::Down, &format!("{STEPS}/0"), "").unwrap();
    assert_eq!(back.to_json(), draft(&json!([["x"]])).to_json());
}

#[test]
fn nothing_enters_where_it_does_not_fit() {
    let nested = |depth| (0..depth).fold(json!("x"), |inner, _| json!([inner]));
    let moved = |first: &Value, second: &Value| {
        let moved = attempt(&draft(&json!([first, second])), Verb::Down, &format!("{STEPS}/0"), "").unwrap();
        runnable(&moved).threads[0].steps.len()
    };
    assert_eq!([NESTING - 1, NESTING].map(|depth| moved(&nested(depth), &json!(["a"]))), [1, 2]);
    assert_eq!([199, 200].map(|steps| moved(&json!("x"), &json!(vec!["a"; steps]))), [1, 2]);
    let threads = runnable(&attempt(&draft(&json!(["x"])), Verb::Down, "/threads/0", "").unwrap()).threads;
    assert_eq!(threads.iter().map(|group| &*group.name).collect::<Vec<_>>(), ["b", "a"]);
}
