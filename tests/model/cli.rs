//! The real binary, on real files.

use assert_cmd::cargo::cargo_bin_cmd;
use gilscope::scenario::{Scenario, link, presets};
use serde_json::{Value, json};

use crate::support::refusal;

/// The exit status, standard output and standard error.
pub fn gilscope(arguments: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    let output = cargo_bin_cmd!("gilscope").args(arguments).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn result(source: &str, input: &str) -> Value {
    serde_json::from_str(&gilscope(&["run", source, "--json"], input).1).unwrap()
}

#[test]
fn a_file_standard_input_a_link_and_a_preset_give_one_result() {
    let scenario = presets::find("convoy").unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, scenario.to_json()).unwrap();
    let expected = result("convoy", "");
    assert_eq!(expected["digest"], gilscope::run::run(&scenario).digest);
    assert_eq!(result(file.path().to_str().unwrap(), ""), expected);
    assert_eq!(result("-", &scenario.to_json()), expected);
    assert_eq!(result(&format!("https://example.org/#{}", link::encode(&scenario)), ""), expected);
}

#[test]
fn the_seed_can_be_overridden() {
    let digest = gilscope::run::run(&Scenario { seed: 7, ..presets::find("convoy").unwrap() }).digest;
    assert!(gilscope(&["run", "convoy", "--seed", "7", "--json"], "").1.contains(&digest));
}

#[test]
fn the_table_names_every_group_and_client() {
    let (status, table, _) = gilscope(&["run", "convoy"], "");
    assert!(
        status == 0 && table.starts_with("The convoy effect\nRan for 500 ms: Python 3.14, 2 cores, seed 1")
    );
    assert!(["\nserver ", "\ncruncher ", "\nweb ", "per second"].iter().all(|part| table.contains(part)));
}

#[test]
fn bad_input_exits_with_2_and_the_readers_message() {
    let bad = json!({"threads": [{"name": "a", "steps": [{"python": "5"}]}]});
    assert_eq!(gilscope(&["run", "-"], bad.to_string()), (2, String::new(), refusal(&bad) + "\n"));
    for (source, input, cause) in
        [("-", &b"\xff\xfe{\0"[..], "UTF-16"), ("convy", b"", "convoy"), ("#s=1.q1Y", b"", "cut off")]
    {
        let (status, _, message) = gilscope(&["run", source], input);
        assert!(status == 2 && message.contains(cause), "{message}");
    }
}

#[test]
fn a_link_needs_consent_to_raise_the_budget() {
    let greedy = link::encode(&Scenario { max_events: 4_000_000_000, ..presets::find("convoy").unwrap() });
    assert!(gilscope(&["run", &greedy], "").2.contains("--max-events 4000000000"));
    assert_eq!(gilscope(&["run", &greedy, "--max-events", "4000000000"], "").2, "");
}

#[test]
fn a_fault_names_the_file_that_it_is_in() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, machine] =
        [folder.path(), &folder.path().join("m.json")].map(|path| path.display().to_string());
    assert!(gilscope(&["run", &whole], "").2.contains("is a folder"));
    assert!(gilscope(&["run", "a\u{1b}[31m"], "").2.contains("a\u{fffd}[31m"));
    for (text, cause) in [("\n", "machine's file is empty"), ("{\"machine\": NaN}", "line 1")] {
        std::fs::write(&machine, text).unwrap();
        let (status, _, message) = gilscope(&["run", "convoy", "--machine", &machine], "");
        assert!(status == 2 && message.contains("m.json") && message.contains(cause), "{message}");
    }
}
