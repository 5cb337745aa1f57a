//! Reading a real run's recording, and comparing it with a simulation.

use gilscope::formats::comparison::compare;
use gilscope::formats::recording::{Activity, MOST_BYTES, check_size, read};
use gilscope::formats::{machine, python};
use gilscope::scenario::link;
use serde_json::{Value, json};

use crate::support::{run, scenario, with};

fn config() -> Value {
    json!({"machine": {"profile": "textbook"}, "threads": [{"name": "w", "repeat": 3, "steps": [{"python": "1ms"}]}]})
}

pub fn trace() -> Value {
    let span =
        |cat, ts, dur| json!({"ph": "X", "name": "x", "cat": cat, "pid": 1, "tid": 7, "ts": ts, "dur": dur});
    let result = json!({
        "outcome": "finished", "elapsed_ms": 4.0, "python": "3.14", "cores": 1,
        "groups": [{"name": "w", "loops": 3, "loop_ms": null}],
    });
    json!({
        "traceEvents": [
            {"ph": "M", "name": "process_name", "pid": 1, "tid": 7, "args": {"name": "main"}},
            {"ph": "M", "name": "thread_name", "pid": 1, "tid": 7, "args": {"name": "w"}},
            span("python", 0, 1000), span("inferred", 1000, 1000), span("io", 500, 100), span("python", 2000, 9000),
        ],
        "otherData": {"gilscope": {"version": 1, "scenario": link::encode(&scenario(&config())), "result": result}},
    })
}

fn refusal(text: &str) -> String {
    read(text.as_bytes()).expect_err("the file should be refused").to_string()
}

#[test]
fn lanes_are_as_long_as_the_logged_run_and_not_the_measured_one() {
    let mut trace = trace();
    trace["otherData"]["gilscope"]["recorded_ms"] = json!(6.5);
    let recording = read(trace.to_string().as_bytes()).unwrap();
    assert_eq!(recording.logs["w"].lane(recording.end).spans().last().unwrap().end, 6_500_000);
    assert_eq!(recording.result["elapsed_ms"], 4.0);
}

#[test]
fn a_recording_has_its_scenario_and_a_lane_for_each_thread() {
    let recording = read(trace().to_string().as_bytes()).unwrap();
    assert_eq!(recording.scenario, scenario(&config()));
    let spans: Vec<_> = recording.logs["w"]
        .lane(recording.end)
        .spans()
        .map(|span| (Activity::ALL[span.class], span.end))
        .collect();
    assert_eq!(
        spans,
        [(Activity::Python, 1_000_000), (Activity::Inferred, 2_000_000), (Activity::Python, 4_000_000)]
    );
}

#[test]
fn spans_may_have_gaps_fractions_and_any_layout() {
    let cats = ["python", "native_held", "io_held", "inferred", "native", "io", "lock", "peer", "unrecorded"];
    let mut trace = trace();
    let events = trace["traceEvents"].as_array_mut().unwrap();
    events.truncate(2);
    let mut expected = Vec::new();
    for (index, cat) in cats.into_iter().enumerate() {
        events.push(json!({"dur": 1.5, "ts": 2 * index, "id": [{}], "cat": cat, "args": null, "tid": 7}));
        let start = 2_000 * index as u64;
        expected.extend([(Activity::ALL[index], start), (Activity::Absent, start + 1_500)]);
    }
    let recording = read(format!("\u{feff}{trace:#}\n").replace('\n', "\r\n").as_bytes()).unwrap();
    let lane = recording.logs["w"].lane(recording.end);
    assert_eq!(
        lane.spans().map(|span| (Activity::ALL[span.class], span.start)).collect::<Vec<_>>(),
        expected
    );
}

/// The reader remembers how recent events began. Those that begin with their time have nothing to remember.
#[test]
fn the_order_of_an_events_keys_changes_nothing() {
    let logs = |keys: [&str; 4]| {
        let mut trace = trace();
        let events = trace["traceEvents"].as_array_mut().unwrap();
        events.push(json!({"tid": 70, "args": {"name": "x"}, "ts": 0}));
        events.push(json!({"tid": 70, "args": {"name": "x"}, "ts": 0, "cat": "io", "dur": 5}));
        events.extend((0..500).map(|n| {
            let (tid, cat) =
                ([7, 70, 7][n % 3], ["io", "io_held", "native", "native_held", "lock"][n * n % 5]);
            let event = json!({"tid": tid, "cat": cat, "ts": 20_000 + 10 * n, "dur": 1 + n / 50});
            Value::from_iter(keys.map(|key| (key, event[key].clone())))
        }));
        let logs = read(trace.to_string().as_bytes()).unwrap().logs;
        logs.into_iter().map(|(name, log)| (name, log.0)).collect::<Vec<_>>()
    };
    let expected = logs(["ts", "dur", "tid", "cat"]);
    assert!(expected.len() == 2 && expected.iter().all(|(_, log)| log.len() > 200));
    for keys in [["tid", "cat", "ts", "dur"], ["cat", "ts", "tid", "dur"], ["dur", "tid", "cat", "ts"]] {
        assert_eq!(logs(keys), expected, "{keys:?}");
    }
}

#[test]
fn errors_are_relative_to_what_was_measured() {
    let recording = read(trace().to_string().as_bytes()).unwrap();
    let comparison = compare(&scenario(&config()), &json!(run(&config())), &recording);
    let rows: Vec<_> = comparison
        .rows
        .iter()
        .map(|row| (&*row.predicted, &*row.measured, &*row.error, row.is_far_off))
        .collect();
    let expected = [
        ("finished", "finished", "", false),
        ("3", "4", "−25%", true),
        ("3", "3", "0%", false),
        ("1", "none", "", true),
    ];
    assert_eq!(rows, expected);
    assert_eq!(comparison.other_scenario, None);
    let other = with(&config(), json!({"seed": 2}));
    assert!(compare(&scenario(&other), &json!(run(&other)), &recording).other_scenario.is_some());
}

#[test]
fn a_recording_cut_anywhere_is_called_truncated() {
    let text = trace().to_string();
    (1..text.len()).for_each(|length| assert!(refusal(&text[..length]).contains("truncated"), "{length}"));
}

#[test]
fn each_other_fault_has_its_own_message() {
    let changed = |about| with(&trace(), json!({"otherData": {"gilscope": about}})).to_string();
    let crowd: Vec<_> = (0..5_000).map(|tid| json!({"tid": tid})).collect();
    for (text, words) in [
        (with(&trace(), json!({"traceEvents": crowd})).to_string(), "more threads than a scenario can"),
        (format!("{} x", trace()), "it is not JSON"),
        ("[1, 2]".to_owned(), "JSON of some other kind"),
        (String::new(), "is empty"),
        ("PK\u{3}\u{4}".to_owned(), "not a gilscope recording: it is not JSON"),
        (r#"{"name": "x"}"#.to_owned(), "JSON of some other kind"),
        (
            r#"{"traceEvents": [{"ph": "B", "cat": "v8", "args": {"n": 1}}]}"#.to_owned(),
            "from another program",
        ),
        (changed(json!({"version": 2})), "another version of gilscope"),
        (changed(json!({"result": 5})), "damaged"),
        (changed(json!({"scenario": "s=1.AAAA"})), "scenario cannot be read"),
    ] {
        assert!(refusal(&text).contains(words), "{}", refusal(&text));
    }
    assert!(check_size(MOST_BYTES).is_ok());
    assert!(
        check_size(MOST_BYTES + 1).unwrap_err().to_string().contains("201 MB, where the limit is 200 MB")
    );
}

#[test]
fn a_machine_replaces_the_scenarios_own_and_is_checked() {
    let apply = |text: &str| machine::apply(&scenario(&config()), text).map_err(|faults| faults.to_string());
    let own = json!({"machine": {"profile": "linux-vm", "cores": 8, "costs": {"syscall": "90ns"}}});
    assert_eq!(apply(&own.to_string()), Ok(scenario(&with(&config(), own))));
    assert!(
        apply(r#"{"machine": {"costs": {"sycall": "1us"}}}"#).unwrap_err().contains("machine.costs.sycall")
    );
    assert!(apply(r#"{"machine": {"#).unwrap_err().contains("cut short"));
    assert!(apply("[]").unwrap_err().contains("no \"machine\""));
}

#[test]
fn loops_nested_deeper_than_python_compiles_are_refused() {
    let nested = |step: Value| (0..10).fold(json!([step]), |steps, _| json!([{"repeat": 1, "steps": steps}]));
    let config = json!({
        "clients": [{"name": "web", "steps": nested(json!({"python": "1ms"}))}],
        "threads": [{"name": "w", "steps": nested(json!({"serve": ["web"]}))}],
    });
    assert!(python::check(&scenario(&config)).unwrap_err().to_string().contains("more than 19 repeats"));
}
