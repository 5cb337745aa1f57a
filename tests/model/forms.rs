//! The editor's forms: that they cover the format, and what their edits do.

use std::collections::BTreeSet;

use gilscope::editor::Verb::*;
use gilscope::editor::{Change, Draft, Widget};
use gilscope::scenario::read;
use gilscope::scenario::schema::json_schema;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::form_support::{Opened, attempt, draft_of, edited, leaves, runnable};
use crate::random_scenarios::any_scenario;
use crate::support::scenario;

fn convoy() -> Draft {
    let steps = json!([{"recv": "web"}, {"python": "20us"}, {"send": "web"}]);
    let threads =
        json!([{"name": "server", "steps": steps}, {"name": "cruncher", "steps": [{"python": "1ms"}]}]);
    draft_of(&scenario(&json!({"clients": [{"name": "web"}], "threads": threads})))
}

fn written(draft: &Draft) -> Value {
    json!(runnable(draft))
}

/// Every offer once, built from nothing with the forms' own edits.
fn everything() -> Draft {
    let mut draft = edited(&Draft::empty(), &[(Add, "/threads", "A pool of workers")]);
    for list in Opened::of(&draft).lists.iter().filter(|list| !list.path.starts_with("/clients/")) {
        let offers = Opened::of(&draft).lists.into_iter().find(|now| now.path == list.path).unwrap().offers;
        let names: Vec<&str> = offers.iter().map(|offer| &*offer.name).collect();
        for name in if names.is_empty() { vec![""] } else { names } {
            draft = edited(&draft, &[(Add, &list.path, name)]);
        }
    }
    let changes = [
        (Add, "/threads/4/steps", "thread.join"),
        (Switch, "/threads/2/steps/0/python", "exponential"),
        (Switch, "/clients/0/steps/0/python", "uniform"),
        (Switch, "/clients/1/steps/0/python", "lognormal"),
    ];
    edited(&draft, &changes)
}

fn keys_in(schema: &Value, keys: &mut BTreeSet<String>) {
    keys.extend(schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys().cloned()));
    let inner = schema.as_object().into_iter().flat_map(|all| all.values());
    inner.chain(schema.as_array().into_iter().flatten()).for_each(|inner| keys_in(inner, keys));
}

#[test]
fn every_field_in_the_schema_can_be_reached_from_an_empty_scenario() {
    let draft = everything();
    runnable(&draft);
    let mut unreached = BTreeSet::new();
    keys_in(&json_schema(), &mut unreached);
    for input in Opened::of(&draft).inputs.iter().filter(|input| input.verb == Set) {
        unreached.retain(|key| input.path.split('/').all(|reached| reached != key));
    }
    assert_eq!(Vec::from_iter(unreached), ["$schema", "version"]);
}

#[test]
fn every_stop_and_every_choice_is_accepted_and_shown_again() {
    let draft = everything();
    let mut tried = BTreeSet::new();
    for input in Opened::of(&draft).inputs {
        if !tried.insert((input.label.clone(), input.stops.clone())) {
            continue;
        }
        let choices = input.options.iter().map(|(word, _)| word).filter(|_| input.widget == Widget::Menu);
        for text in input.stops.iter().chain(choices) {
            let after = edited(&draft, &[(input.verb, &input.path, text)]);
            if Some(text) == input.stops.first() || Some(text) == input.stops.last() {
                let shown = Opened::of(&after).inputs;
                let shown = shown.into_iter().find(|now| now.path == input.path && now.verb == Set).unwrap();
                assert_eq!((&shown.value, &shown.stops[shown.position]), (text, text), "{}", input.path);
            }
        }
    }
}

#[test]
fn a_bad_value_is_refused_with_its_cause() {
    for (path, text, cause) in [
        ("/threads/0/steps/1/python", "5", "no unit"),
        ("/threads/0/steps/1/python", "", "not a duration"),
        ("/threads/0/nice", "40", "-20 to 19"),
        ("/threads/0/count", "1,5", "Expected a number"),
        ("/threads/0/count", "2.5", "whole number"),
        ("/threads/0/repeat", "often", "forever"),
        ("/threads/0/affinity", "0, x", "Expected a number"),
        ("/threads/0/name", " ", "empty"),
        ("/threads/0/name", "cruncher", "taken"),
        ("/machine/costs/jitter", "120%", "0% to 100%"),
    ] {
        let refusal = attempt(&convoy(), Set, path, text).unwrap_err();
        assert!(refusal.contains(cause), "{path} = {text}: {refusal}");
    }
}

#[test]
fn values_are_read_as_people_type_them_and_an_empty_box_restores_the_default() {
    let typed = [
        (Set, "/threads/0/repeat", "10,000"),
        (Set, "/threads/0/steps/1/python", " 0.5 MS "),
        (Set, "/threads/0/affinity", "0,1,"),
        (Set, "/machine/costs/jitter", "8%"),
    ];
    let draft = edited(&convoy(), &typed);
    let found = typed.map(|(_, path, _)| written(&draft).pointer(path).cloned().unwrap());
    assert_eq!(found, [json!(10_000), json!("500us"), json!([0, 1]), json!(0.08)]);
    assert_eq!(written(&edited(&draft, &[(Set, typed[3].1, "")]))["machine"], written(&convoy())["machine"]);
}

#[test]
fn renames_follow_references_and_options() {
    let config = |[client, group, process, lock]: [&str; 4]| {
        scenario(&json!({
            "processes": {process: 2}, "locks": {lock: {"inherit": true}}, "signals": [{"at": "1s", "process": process}],
            "notes": [{"thread": format!("{group} 2"), "at": "1ms", "text": "main"}],
            "clients": [{"name": client, "steps": [{"acquire": lock}, {"release": lock}]}],
            "threads": [
                {"name": group, "count": 2, "process": process, "steps": [{"serve": client}]},
                {"name": "b", "process": process, "steps": [{"repeat": 2, "steps": [{"recv": client}, {"join": group}]}]},
            ],
        }))
    };
    // One word for all four shows that each kind of name is kept apart.
    let renames = [
        (Set, "/clients/0/name", "api"),
        (Set, "/threads/0/name", "pool"),
        (Rename, "/processes/main", "0"),
        (Rename, "/locks/main", "a/b~"),
    ];
    let renamed = edited(&draft_of(&config(["main"; 4])), &renames);
    assert_eq!(runnable(&renamed), config(["api", "pool", "0", "a/b~"]));
    let back = edited(&renamed, &[(Rename, "/locks/a~1b~0", "x"), (Set, "/processes/0/count", "2")]);
    assert_eq!(runnable(&back), config(["api", "pool", "0", "x"]));
}

#[test]
fn a_half_built_scenario_shows_its_fault_at_the_step_and_can_be_mended() {
    let orphaned = edited(&convoy(), &[(Remove, "/clients/0", "")]);
    let faults = Opened::of(&orphaned).faults;
    assert_eq!(faults[0].0, "/threads/0/steps/0/recv");
    assert!(faults[0].1.ends_with("Add a client of that name, or remove this step."), "{faults:?}");
    runnable(&edited(&orphaned, &[(Add, "/clients", "Callers that wait"), (Set, "/clients/0/name", "web")]));

    let reordered = edited(&convoy(), &[(Up, "/threads/0/steps/2", ""), (Up, "/threads/0/steps/1", "")]);
    let faults = Opened::of(&reordered).faults;
    assert_eq!(faults[0].0, "/threads/0/steps/0/send");
    assert!(faults[0].1.contains("Add “Receive from” before it"), "{faults:?}");
}

#[test]
fn pools_follow_their_clients_and_unused_options_go() {
    let changes = [
        (Add, "/threads", "A pool of workers"),
        (Duplicate, "/clients/0", ""),
        (Add, "/clients", "Callers that wait"),
        (Remove, "/clients/0", ""),
        (Add, "/threads/0/steps", "queue.put"),
        (Set, "/queues/queue/capacity", "3"),
        (Remove, "/threads/0/steps/1", ""),
    ];
    let built = written(&edited(&Draft::empty(), &changes));
    assert_eq!(built["threads"][0]["steps"], json!([{"serve": ["requests 2", "callers"]}]));
    assert_eq!(built.get("queues"), None);
}

#[test]
fn open_panels_move_with_their_items() {
    let open = ["/threads/0", "/threads/0/steps/1", "/machine"].map(String::from).into();
    let after = |verb| convoy().changed(&Change { verb, path: "/threads/0".into(), text: "".into() }, &open);
    assert_eq!(Vec::from_iter(after(Down).unwrap().open), ["/machine", "/threads/1", "/threads/1/steps/1"]);
    assert_eq!(Vec::from_iter(after(Remove).unwrap().open), ["/machine"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_value_has_an_input_whose_text_gives_it_back(config in any_scenario()) {
        let scenario = scenario(&config);
        let draft = draft_of(&scenario);
        let inputs = Opened::of(&draft).inputs;
        let json: Value = serde_json::from_str(&draft.to_json()).unwrap();
        for path in leaves(&json, "").into_iter().filter(|path| path != "/version") {
            let input = inputs.iter().find(|input| input.path == path && input.verb == Set);
            let input = input.unwrap_or_else(|| panic!("no input for {path}"));
            prop_assert_eq!(&runnable(&edited(&draft, &[(Set, &path, &input.value)])), &scenario, "{}", path);
        }
    }

    #[test]
    fn whatever_is_pressed_a_scenario_either_runs_or_shows_why_not(
        config in any_scenario(),
        presses in prop::collection::vec(any::<(Index, Index, Index)>(), 12),
    ) {
        let mut draft = draft_of(&scenario(&config));
        for (kind, part, choice) in presses {
            let form = Opened::of(&draft);
            prop_assert_eq!(form.faults.is_empty(), read(&draft.to_json()).is_ok());
            prop_assert!(form.faults.iter().all(|(path, fault)| !path.is_empty() && !fault.contains('{')), "{:?}", form.faults);
            let items: Vec<_> = form.panels.iter().filter(|panel| !panel.tools.is_empty()).collect();
            let (verb, path, text) = match kind.index(3) {
                0 if !items.is_empty() => (*choice.get(&part.get(&items).tools), &part.get(&items).path, ""),
                1 => {
                    let input = part.get(&form.inputs);
                    (input.verb, &input.path, *choice.get(&["", "0", "3", "2ms", "a", "g0", "true", "uniform", "rate"]))
                }
                _ => {
                    let list = part.get(&form.lists);
                    (Add, &list.path, if list.offers.is_empty() { "" } else { &*choice.get(&list.offers).name })
                }
            };
            draft = attempt(&draft, verb, path, text).unwrap_or(draft);
        }
    }
}
