//! Damaged scenarios, links and files are read or refused, and what is read can be run and shown.
//! Set `PROPTEST_CASES` to try more.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::explore::compare::Comparing;
use gilscope::explore::sweep::{Sweep, SweepPlan};
use gilscope::formats::{Opened, comparison, open};
use gilscope::scenario::{Diagnostics, Scenario, link, presets, read};
use gilscope::story::{Sheet, Study};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::random_scenarios::any_scenario;
use crate::support::preset;

const EVERY_FIELD: &str = include_str!("../frozen/1/every-field.json");
const MACHINE: &str = include_str!("../frozen/1/machine.json");

fn sound_scenario() -> impl Strategy<Value = Value> {
    let examples: Vec<Value> = presets::ALL.iter().map(|each| preset(each.name)).collect();
    prop_oneof![select(examples), Just(json!(read(EVERY_FIELD).unwrap())), any_scenario()]
}

/// Overwrites, cuts and copies stretches of bytes.
fn with_bytes_damaged(text: impl Strategy<Value = String>) -> impl Strategy<Value = Vec<u8>> {
    let tokens = "\" \\ \\u \\ud800 { } [ ] , : /* // - e999 . % %25 & = # é \u{feff} \0 \r null";
    let junk = prop_oneof![
        select(tokens.split(' ').map(|token| token.as_bytes().to_vec()).collect::<Vec<_>>()).prop_map(Some),
        prop::collection::vec(any::<u8>(), 0..3).prop_map(Some),
        Just(None),
    ];
    let edits = prop::collection::vec((any::<[Index; 2]>(), 0..4usize, junk), 1..4);
    (text, edits).prop_map(|(text, edits)| {
        let mut bytes = text.into_bytes();
        for (places, cut, junk) in edits {
            let [at, from] = places.map(|place| place.index(bytes.len() + 1));
            let junk = junk.unwrap_or_else(|| bytes[from..].iter().take(30).copied().collect());
            bytes.splice(at..(at + cut).min(bytes.len()), junk);
        }
        bytes
    })
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

/// Puts extreme values in, mostly of the kind that was there, so that many get past the reader.
fn with_values_damaged(sound: impl Strategy<Value = Value>) -> impl Strategy<Value = String> {
    let numbers =
        json!([0, 1, -1, 0.5, 19, 99, 256, 4_096, 65_536, 1e7, 1u64 << 32, 1e12, (1u64 << 53) - 1, 1e300]);
    let times = json!(["0ns", "1ns", "1us", "4294967296ns", "3600s"]);
    let others = json!([null, true, "", "forever", "🐍", "main", [], {}, [[]]]);
    (sound, prop::collection::vec(any::<[Index; 2]>(), 1..4)).prop_map(move |(mut json, edits)| {
        for [place, choice] in edits {
            let mut leaves = leaves(&mut json);
            let Some(last) = leaves.len().checked_sub(1) else { break };
            let leaf = leaves.swap_remove(place.index(last + 1));
            let is_time = leaf.as_str().is_some_and(|text| gilscope::scenario::parse_duration(text).is_ok());
            let choices = if leaf.is_number() {
                &numbers
            } else if is_time {
                &times
            } else {
                &others
            };
            *leaf = choice.get(choices.as_array().unwrap()).clone();
        }
        json.to_string()
    })
}

fn damaged(sound: impl Strategy<Value = Value> + 'static) -> impl Strategy<Value = Vec<u8>> {
    let sound = sound.boxed();
    prop_oneof![
        with_bytes_damaged(sound.clone().prop_map(|json| json.to_string())),
        with_values_damaged(sound).prop_map(String::into_bytes),
    ]
}

fn packed(bytes: &[u8]) -> String {
    format!("1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(bytes, 1)))
}

fn check_refusal(faults: Diagnostics) {
    assert!(!faults.is_empty() && faults.listed.iter().all(|fault| !fault.message.is_empty()));
}

/// Does what the page does with a scenario, briefly.
fn show(scenario: Scenario) -> Value {
    let sheet = Sheet::of(&scenario);
    assert_eq!(link::decode(&sheet.link).as_ref(), Ok(&scenario));
    assert_eq!(read(&sheet.json).as_ref(), Ok(&scenario));
    let mut study = Study::new(Scenario { max_events: scenario.max_events.min(2_000), ..scenario });
    while !study.advance(500) {}
    assert!(!study.story().unwrap().sentence.is_empty());
    study.annotation(study.opening_view());
    json!(study.report())
}

fn check_reading(reading: Result<Scenario, Diagnostics>) {
    reading.map_or_else(check_refusal, |scenario| drop(show(scenario)));
}

fn check_file(bytes: &[u8]) {
    match open(bytes, &presets::find("convoy").unwrap()) {
        Ok(Opened::Scenario(scenario) | Opened::Machine(scenario)) => drop(show(scenario)),
        Ok(Opened::Recording(recording)) => {
            for lane in recording.logs.values().map(|log| log.lane(recording.end)) {
                assert!(lane.spans().is_sorted_by_key(|span| span.start));
            }
            comparison::compare(&recording.scenario, &show(recording.scenario.clone()), &recording);
        }
        Err(faults) => check_refusal(faults),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn scenarios(bytes in damaged(sound_scenario())) {
        check_file(&bytes);
    }

    #[test]
    fn what_a_link_inflates_to(bytes in damaged(sound_scenario())) {
        check_reading(link::decode(&format!("#s={}", packed(&bytes))));
    }

    #[test]
    fn links(bytes in with_bytes_damaged(sound_scenario().prop_map(|json| {
        format!("https://example.org/#s={}&more&view=1ms..2ms&tab=why&v=0.1.0", packed(json.to_string().as_bytes()))
    }))) {
        let text = String::from_utf8_lossy(&bytes);
        link::extras(&text);
        check_reading(link::decode(&text));
    }

    #[test]
    fn comparisons(bytes in damaged(Just(json!([{"machine": {"cores": 4}}, {"threads": {"1": {"count": 2}}, "duration": "1s"}])))) {
        let mut runs = Comparing::default();
        runs.set_current(presets::find("convoy").unwrap(), false);
        runs.open(&packed(&bytes)).map_or_else(check_refusal, |()| drop(runs.table()));
    }

    #[test]
    fn sweeps(bytes in damaged(Just(json!({"vary": [["machine.cores", "1..8"], ["duration", "10us..50ms/5"]], "seeds": 2})))) {
        let sweep = SweepPlan::from_setting(&packed(&bytes)).and_then(|plan| Sweep::new(&presets::find("convoy").unwrap(), plan));
        sweep.map_or_else(check_refusal, |sweep| drop(sweep.table()));
    }

    #[test]
    fn recordings(bytes in damaged(Just(crate::recording::trace()))) {
        check_file(&bytes);
    }

    #[test]
    fn machines(bytes in damaged(Just(serde_json::from_str::<Value>(MACHINE).unwrap()))) {
        check_file(&bytes);
    }
}
