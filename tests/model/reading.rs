//! Reading is strict and kind.

use gilscope::scenario::{presets, read};
use serde_json::{Value, json};

use crate::support::*;

fn minimal() -> Value {
    json!({"threads": [{"name": "a", "steps": [{"python": "5ms"}]}]})
}

fn with_steps(steps: Value) -> Value {
    with(&minimal(), json!({"clients": [{"name": "web"}], "threads": {"0": {"steps": steps}}}))
}

#[track_caller]
fn assert_refused(config: &Value, path: &str, advice: &str) {
    let message = refusal(config);
    assert!(
        message.lines().any(|line| line.starts_with(&format!("{path}: ")) && line.contains(advice)),
        "{message}"
    );
}

#[test]
fn defaults_are_the_documented_ones() {
    let spelt_out = with(
        &minimal(),
        json!({
            "version": 1, "duration": "1s", "seed": 1, "max_events": 100_000_000, "clients": [],
            "interpreter": {"python": "3.14", "switch_interval": "5ms", "check_interval": 100},
            "machine": {"profile": "linux-vm", "cores": 2, "costs": {}},
            "threads": {"0": {"count": 1, "repeat": 1, "split": false, "process": "main", "nice": 0}},
        }),
    );
    assert_eq!(scenario(&spelt_out), scenario(&minimal()));
    assert_eq!(json!(scenario(&spelt_out)), with(&json!({"version": 1}), minimal()));
}

#[test]
fn every_preset_reads() {
    assert!(presets::ALL.iter().all(|preset| preset.scenario().title.is_some()));
}

#[test]
fn durations_read_as_people_write_them() {
    for written in [
        "5 ms",
        "5MS",
        "0.005s",
        ".005 s",
        "5e3us",
        "5000\u{b5}s",
        "5000\u{3bc}s",
        " 5000000ns ",
        "5\u{a0}ms",
    ] {
        assert_eq!(
            scenario(&with_steps(json!([{"python": written}]))).threads,
            scenario(&minimal()).threads,
            "{written}"
        );
    }
}

#[test]
fn ambiguous_durations_name_the_cause() {
    for (written, advice) in [
        (json!(0.005), "no unit"),
        (json!("5"), "\"5ms\""),
        (json!("5,5ms"), "comma"),
        (json!("5m"), "milliseconds or minutes"),
        (json!("1 5ms"), "one number"),
        (json!("5h"), "unknown unit"),
        (json!("-1ms"), "negative"),
        (json!("3601s"), "an hour"),
        (json!("1e999s"), "an hour"),
        (json!("fast"), "not a duration"),
    ] {
        assert_refused(&with_steps(json!([{"io": written}])), "threads[0].steps[0].io", advice);
    }
}

#[test]
fn text_reads_as_editors_save_it() {
    let text = "\u{feff}{\r\n  // one thread\r\n  \"threads\": [{\"name\": \"a\", \"steps\": [{\"python\": \"5ms\"},],},], /* done */\r\n}\r\n";
    assert_eq!(read(text).unwrap(), scenario(&minimal()));
    assert_eq!(scenario(&on_python(&minimal(), "3.12.4")), scenario(&on_python(&minimal(), "3.12")));
}

#[test]
fn text_that_is_not_json_names_the_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("{“threads”: []}", "smart quotes"),
        ("{'threads': []}", "Python dict"),
        ("{\"threads\": [{\"split\": True}]}", "Python dict"),
        ("```json\n{}\n```", "Markdown"),
        ("{\"title\": \"a”, \"seed\": 1}", "smart quotes"),
        ("{\"traceEvents\": []}", "a recording"),
        ("{\"locks\": {\"a\": {}, \"a \": {}}}", "Duplicate key"),
        ("{\0\"\0t\0", "UTF-16"),
        ("{\"seed\": 1,\n\"seed\": 2}", "seed: Duplicate key"),
        ("{\n\"threads\": [", "line 2"),
        (&"[".repeat(100_000), "nesting"),
        (&" ".repeat(1_000_001), "1 MB"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_fault_names_its_field_and_suggests_a_cure() {
    let first = minimal()["threads"][0].clone();
    for (changes, path, advice) in [
        (json!({"durration": "1s"}), "durration", "Did you mean \"duration\"?"),
        (
            json!({"interpreter": {"switchinterval": "1ms"}}),
            "interpreter.switchinterval",
            "\"switch_interval\"",
        ),
        (json!({"interpreter": {"python": 3.10}}), "interpreter.python", "in quotes"),
        (json!({"interpreter": {"python": "3.12t"}}), "interpreter.python", "3.13t"),
        (json!({"interpreter": {"switch_interval": "0ms"}}), "interpreter.switch_interval", "1us or more"),
        (json!({"machine": {"cores": 0}}), "machine.cores", "1 to 256"),
        (json!({"machine": {"cores": 257}}), "machine.cores", "limit of 256"),
        (json!({"machine": {"cores": 1.5}}), "machine.cores", "whole number"),
        (json!({"machine": {"profile": "linux"}}), "machine.profile", "\"linux-vm\""),
        (json!({"machine": {"costs": {"timerslack": "1us"}}}), "machine.costs.timerslack", "\"timer_slack\""),
        (json!({"seed": 1u64 << 53}), "seed", "limit"),
        (json!({"version": 2, "novelty": true}), "version", "version 2, from a newer gilscope"),
        (json!({"threads": []}), "threads", "no threads"),
        (json!({"threads": {"0": {"nice": 20}}}), "threads[0].nice", "-20 to 19"),
        (json!({"threads": {"0": {"repeat": "always"}}}), "threads[0].repeat", "\"forever\""),
        (json!({"threads": [{"steps": [{"io": "1ms"}]}]}), "threads[0].name", "required"),
        (json!({"threads": [first, first]}), "threads[1].name", "Duplicate name"),
        (json!({"threads": [with(&busy("b"), json!({"count": 4_096})), first]}), "threads", "limit of 4096"),
        (json!({"clients": [{"name": "web", "rate": 5, "count": 2}]}), "clients[0].rate", "either"),
    ] {
        assert_refused(&with(&minimal(), changes), path, advice);
    }
}

#[test]
fn steps_are_checked_against_each_other() {
    for (steps, path, advice) in [
        (json!([{"pyhton": "1ms"}]), "[0].pyhton", "Did you mean \"python\"?"),
        (json!([{"python": "1ms", "io": "1ms"}]), "[0]", "separate steps"),
        (json!([{"python": "1ms", "timeout": "1s"}]), "[0].timeout", "no timeout"),
        (json!([{"release": "a"}]), "[0].release", "{\"acquire\": \"a\"}"),
        (json!([{"acquire": "mutex"}, {"release": "mutx"}]), "[1].release", "Did you mean \"mutex\"?"),
        (json!([{"recv": "wbe"}]), "[0].recv", "\"web\""),
        (json!([{"recv": "web"}, {"send": "web"}, {"send": "web"}]), "[2].send", "holds no request"),
        (json!([{"get": "jobs"}, {"send": "web"}]), "[1].send", "holds no request"),
    ] {
        assert_refused(&with_steps(steps), &format!("threads[0].steps{path}"), advice);
    }
}

#[test]
fn all_faults_are_reported_at_once_with_their_lines() {
    let text = "{\n\"seed\": -1,\n\"threads\": [{\"name\": \"a\",\n\"cuont\": 2,\n\"steps\": [{\"release\": \"x\"}]}]}";
    let found: Vec<_> =
        read(text).unwrap_err().listed.into_iter().map(|fault| (fault.path, fault.line.unwrap())).collect();
    let expected = [("seed", 2), ("threads[0].cuont", 4), ("threads[0].steps[0].release", 5)];
    assert_eq!(found, expected.map(|(path, line)| (path.to_owned(), line)));
}

#[test]
fn bad_combinations_name_their_field() {
    let group = |changes: Value| json!({"threads": {"0": changes}});
    let step = |step: Value| group(json!({"steps": [step]}));
    let deep = (0..17).fold(json!({"io": "1ms"}), |inner, _| json!({"repeat": 1, "steps": [inner]}));
    let deepest = format!("threads[0]{}.repeat", ".steps[0]".repeat(17));
    for (changes, path, advice) in [
        (json!({"interpreter": {"gil": "fair"}}), "interpreter.gil", "\"fifo\""),
        (json!({"interpreter": {"gil": "fifo", "python": "3.14t"}}), "interpreter.gil", "3.2 to 3.15"),
        (
            json!({"interpreter": {"gil": "fifo", "refcounts": "locked"}}),
            "interpreter.gil",
            "removes the GIL",
        ),
        (
            json!({"interpreter": {"refcounts": "locked", "python": "3.14t"}}),
            "interpreter.refcounts",
            "own way",
        ),
        (json!({"processes": {"mian": 2}}), "processes.mian", "\"main\""),
        (json!({"processes": {"main": 100}, "threads": {"0": {"count": 100}}}), "threads", "limit of 4096"),
        (json!({"locks": {"a": {"inherit": true}}}), "locks.a", "No thread uses"),
        (json!({"queues": {"q": {"capacity": 0}}}), "queues.q.capacity", "too low"),
        (json!({"signals": [{"at": "1ms", "process": "x"}]}), "signals[0].process", "\"main\""),
        (
            json!({"clients": [{"name": "c", "steps": [{"serve": "c"}]}]}),
            "clients[0].steps[0].serve",
            "already",
        ),
        (
            with(&on_python(&json!({}), "3.9"), group(json!({"subinterpreter": true}))),
            "threads[0].subinterpreter",
            "3.12",
        ),
        (group(json!({"main": true, "count": 2})), "threads[0].main", "one main thread"),
        (group(json!({"deadline": "1ms"})), "threads[0].deadline", "\"period\""),
        (group(json!({"affinity": [2]})), "threads[0].affinity", "cores 0 to 1"),
        (step(json!({"join": "a"})), "threads[0].steps[0].join", "own group"),
        (step(json!({"join": "b"})), "threads[0].steps[0].join", "no group"),
        (step(json!({"io": "1ms", "times": 2})), "threads[0].steps[0].times", "\"statement\" and \"touch\""),
        (step(json!({"statement": "counter += 2"})), "threads[0].steps[0].statement", "\"counter += 1\""),
        (step(json!({"touch": ["x", "x"]})), "threads[0].steps[0].touch", "twice"),
        (step(json!({"io": {"uniform": ["2ms", "1ms"]}})), "threads[0].steps[0].io.uniform", "shortest"),
        (step(json!({"io": {"normal": "1ms"}})), "threads[0].steps[0].io.normal", "\"lognormal\""),
        (
            step(json!({"repeat": 2, "steps": [{"release": "a"}]})),
            "threads[0].steps[0].steps[0].release",
            "acquire",
        ),
        (step(deep), &deepest, "limit of 16"),
    ] {
        assert_refused(&with(&minimal(), changes), path, advice);
    }
}
