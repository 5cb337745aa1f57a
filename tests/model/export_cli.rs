//! `gilscope export` on real files, and what every subcommand owes a shell.

use std::fs;
use std::process::{Command, Stdio};

use gilscope::scenario::{link, presets};

use crate::cli::gilscope;
use crate::export_data::rows;

fn exported(source: &str, options: &[&str]) -> String {
    let (status, text, message) = gilscope(&[&["export", source, "-o", "-"], options].concat(), "");
    assert_eq!(status, 0, "{message}");
    text
}

#[test]
fn the_ending_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (name, start) in [("a.svg", "<svg"), ("b.CSV", "kind,thread"), ("c.json", "{\"traceEvents\"")] {
        let path = folder.path().join(name);
        assert_eq!(
            gilscope(&["export", "convoy", "-o", path.to_str().unwrap()], ""),
            (0, "".into(), "".into())
        );
        assert!(fs::read_to_string(path).unwrap().starts_with(start));
    }
}

#[test]
fn a_links_view_is_honoured_until_another_is_given() {
    let fragment = link::encode(&presets::find("convoy").unwrap());
    let link = format!("https://example.org/#{fragment}&view=100000000-120000000).");
    for format in ["svg", "csv", "json"] {
        let linked = exported(&link, &["--format", format]);
        assert_eq!(linked, exported("convoy", &["--format", format, "--view", "100ms..0.12s"]));
        assert_ne!(linked, exported(&link, &["--format", format, "--view", "all"]));
    }
    assert_eq!(rows(&exported(&link, &["--format", "csv"]))[0][3], "100.000000");
}

#[test]
fn a_refusal_names_its_cause_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [input, other, old, svg, png, lost] = ["s.json", "t.json", "old.csv", "a.svg", "a.png", "no/a.svg"]
        .map(|name| folder.path().join(name).display().to_string());
    let json = presets::find("convoy").unwrap().to_json();
    let files = [(&input, &*json), (&other, &json), (&old, "kind,thread")];
    files.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    for (options, cause) in [
        (&["-o", &*input][..], "is the input"),
        (&["-o", &other], "holds a scenario"),
        (&["-o", &svg, "--view", "9s.."], "The run ends at 500 ms"),
        (&["-o", &old, "--view", "100-200"], "has no unit"),
        (&["-o", &png], "Export menu"),
        (&["-o", "-"], "--format"),
        (&["-o", &lost], "Cannot write"),
        (&["-o", &old, "--view", "9s..10s"], "The run ends at 500 ms"),
        (&["-o", &old, "--view", "5..9ms"], "has no unit"),
    ] {
        let (status, _, message) = gilscope(&[&["export", &input], options].concat(), "");
        assert!(status == 2 && message.contains(cause), "{message}");
    }
    assert!(files.iter().all(|(path, text)| fs::read_to_string(path).unwrap() == *text));
    assert_eq!(gilscope(&["export", &input, "-o", &old], "").0, 0);
}

#[test]
fn spans_that_stop_at_the_budget_say_so() {
    let warning =
        |more: &[&str]| gilscope(&[&["export", "convoy", "-o", "-", "--format", "csv"], more].concat(), "").2;
    assert!(warning(&["--max-events", "500"]).contains("reached max_events"));
    assert_eq!(warning(&["--max-events", "500", "--view", "0..1ms"]) + &warning(&[]), "");
}

/// Each example under `--help`, without what only a shell understands.
fn examples(help: &[&str]) -> Vec<Vec<String>> {
    let text = gilscope(help, "").1;
    let lines =
        text.split_once("Examples:\n").unwrap_or_else(|| panic!("{help:?} has no examples")).1.lines();
    let words = |line: &str| {
        let words = line.split_whitespace().skip(1).take_while(|word| !["|", ">", "<"].contains(word));
        words.map(|word| word.trim_matches(['\'', '"']).to_owned()).collect()
    };
    lines.filter(|line| line.starts_with("  gilscope ")).map(words).collect()
}

#[test]
fn every_subcommand_has_examples_that_work_and_end_quietly_on_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scenario.json");
    fs::write(&file, presets::find("convoy").unwrap().to_json()).unwrap();
    let help = gilscope(&["--help"], "").1;
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    let mut commands = examples(&["--help"]);
    for name in listed.filter(|&name| name != "help") {
        commands.extend(examples(&[name, "--help"]));
        commands.push(vec![name.into(), "--help".into()]);
    }
    commands.sort();
    commands.dedup();
    let with_closed_pipe = |arguments: &[String], errors_too: bool| {
        let (_, closed) = std::io::pipe().map(|(reader, writer)| (drop(reader), writer)).unwrap();
        let errors = if errors_too { closed.try_clone().unwrap().into() } else { Stdio::piped() };
        let mut command = Command::new(env!("CARGO_BIN_EXE_gilscope"));
        command.args(arguments).current_dir(&folder).stdin(fs::File::open(&file).unwrap());
        let output = command.stdout(closed).stderr(errors).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for arguments in commands {
        assert_eq!(with_closed_pipe(&arguments, false), (Some(0), String::new()), "{arguments:?}");
    }
    assert_eq!(with_closed_pipe(&["run".into(), "missing".into()], true).0, Some(2));
}
