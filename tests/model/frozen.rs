//! Links and files from earlier versions, in tests/frozen/. Mend the code when one fails, never the link or the file.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::formats::{Opened, open};
use gilscope::scenario::{link, presets};
use serde_json::{Value, json};

fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/frozen/1").join(name)
}

fn opened(name: &str) -> Opened {
    open(&fs::read(frozen(name)).unwrap(), &presets::find("convoy").unwrap()).unwrap()
}

fn json_in(name: &str) -> Value {
    serde_json::from_slice(&fs::read(frozen(name)).unwrap()).unwrap()
}

#[test]
fn every_examples_link_opens_with_all_that_it_holds_and_runs() {
    let links = fs::read_to_string(frozen("examples.txt")).unwrap();
    assert!(links.lines().count() > 30);
    for line in links.lines() {
        let packed = line.split_once("#s=1.").unwrap().1.split('&').next().unwrap();
        let held = miniz_oxide::inflate::decompress_to_vec(&URL_SAFE_NO_PAD.decode(packed).unwrap()).unwrap();
        let scenario = link::decode(line).unwrap();
        assert_eq!(json!(scenario), serde_json::from_slice::<Value>(&held).unwrap(), "{line}");
        assert!(gilscope::run::Run::new(&scenario).advance(1, &mut ()).is_none(), "{line}");
    }
}

#[test]
fn scenario_files_open_with_every_field() {
    let scenario =
        |name| if let Opened::Scenario(scenario) = opened(name) { json!(scenario) } else { panic!("{name}") };
    assert_eq!(scenario("every-field.json"), json_in("every-field.json"));
    assert_eq!(
        scenario("as-typed.json"),
        json!({
            "version": 1,
            "interpreter": {"python": "3.12", "switch_interval": "2ms"},
            "threads": [{"name": "größe", "count": 2, "steps": [{"python": "5ms"}, {"io": "1ms"}]}],
        })
    );
}

#[test]
fn a_recording_and_a_machine_file_open() {
    let Opened::Recording(recording) = opened("recording.json") else { panic!("not a recording") };
    assert_eq!(recording.scenario.title.as_deref(), Some("Recorded"));
    assert!(
        ["server", "cruncher"]
            .iter()
            .all(|&name| recording.logs[name].lane(recording.end).spans().count() > 2)
    );

    let Opened::Machine(scenario) = opened("machine.json") else { panic!("not a machine") };
    let costs = |machine: &Value| machine["costs"].as_object().unwrap().len();
    assert_eq!(costs(&json!(scenario.machine)), costs(&json_in("machine.json")["machine"]));
}
