//! CSV and trace export, read back by parsers and set beside the timeline.

use std::collections::BTreeMap;
use std::ops::Range;

use gilscope::formats::{csv as table, recording, spans, trace};
use gilscope::run::Run;
use gilscope::scenario::presets;
use gilscope::time::{MILLISECOND, Nanos, SECOND};
use gilscope::timeline::Timeline;
use serde_json::{Value, json};

use crate::support::{busy, forever, preset, run, scenario, with};

const ALL: Range<Nanos> = 0..Nanos::MAX;

pub fn rows(text: &str) -> Vec<Vec<String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn span_rows(config: &Value, range: Range<Nanos>) -> Vec<Vec<String>> {
    rows(&table::spans(&spans::collect(&scenario(config), range).unwrap()).unwrap())
}

fn traced(config: &Value, range: Range<Nanos>) -> String {
    let scenario = scenario(config);
    trace::trace(&scenario, &spans::collect(&scenario, range).unwrap()).unwrap()
}

/// What the module's `spans` option gives, as a kind, a thread, a what, a start and an end.
fn in_timeline(config: &Value, range: Range<Nanos>) -> Vec<Value> {
    let mut run = Run::new(&scenario(config));
    let mut timeline = Timeline::new(run.cast());
    run.advance(u64::MAX, &mut timeline);
    timeline.extend_to(run.now());
    let (excerpt, mut rows) = (timeline.excerpt(range).unwrap(), Vec::new());
    for lane in &excerpt.threads {
        let present = lane.spans.iter().filter(|span| json!(span.state) != "absent");
        rows.extend(present.map(|span| json!(["state", lane.name, span.state, span.start_ms, span.end_ms])));
    }
    for (kind, lanes) in [("gil", &excerpt.gils), ("core", &excerpt.cores)] {
        for (lane, span) in lanes.iter().flat_map(|lane| lane.spans.iter().map(move |span| (lane, span))) {
            let (thread, what) =
                (&excerpt.threads[usize::from(span.thread)].name, lane.name.replace("core ", ""));
            rows.push(json!([kind, thread, what, span.start_ms, span.end_ms]));
        }
    }
    rows
}

#[test]
fn the_spans_are_the_timelines_in_every_preset() {
    for name in presets::ALL.iter().map(|preset| preset.name) {
        let config = with(&preset(name), json!({"duration": "12ms"}));
        let end = (run(&config).elapsed_ms * 1e6) as Nanos;
        for range in [ALL, end / 3..end / 2] {
            let rows = span_rows(&config, range.clone());
            let kept = rows.iter().filter(|row| !["step", "marker"].contains(&&*row[0]));
            let time = |cell: &String| cell.parse::<f64>().unwrap();
            let exported: Vec<_> =
                kept.map(|row| json!([row[0], row[1], row[2], time(&row[3]), time(&row[4])])).collect();
            assert!(!exported.is_empty() && exported == in_timeline(&config, range), "{name}");
        }
    }
}

#[test]
fn steps_carry_their_labels_and_markers_match_the_figures() {
    let config = with(&preset("convoy"), json!({"threads": {"0": {"steps": {"0": {"label": "اقرأ"}}}}}));
    let (rows, report) = (span_rows(&config, ALL), run(&config));
    let steps = rows.iter().filter(|row| row[..2] == ["step", "server"]).map(|row| &*row[2]);
    assert_eq!(steps.take(4).collect::<Vec<_>>(), ["اقرأ", "send web", "اقرأ", "send web"]);
    let requests = rows.iter().filter(|row| row[0] == "marker" && row[2] == "drop_request").count();
    assert_eq!(requests, report.gils[0].drop_requests as usize);
}

#[test]
fn the_figures_are_the_results() {
    let report = run(&preset("convoy"));
    let rows = rows(&table::figures(&report));
    let value = |key: [&str; 3]| rows.iter().find(|row| row[..3] == key).unwrap()[3].clone();
    assert_eq!(
        value(["client", "web", "latency_ms.p99"]).parse(),
        Ok(report.clients[0].latency_ms.unwrap().p99)
    );
    assert_eq!(
        value(["thread", "server", "state_ms.holding"]).parse(),
        Ok(report.threads[0].state_ms.holding)
    );
    assert_eq!(value(["run", "", "outcome"]), "duration");
    assert_eq!(value(["finding", "convoy", "text"]), report.findings[0].sentence.text());
}

#[test]
fn no_cell_is_a_formula() {
    let names = ["=1+1", "+a,\"b\"", "-c", "@d", " =e", "＝f"];
    let labelled =
        |name| with(&forever(name, json!([{"python": "1ms", "label": name}])), json!({"process": "=p"}));
    let config = json!({"duration": "200ms", "threads": names.map(labelled)});
    let figures = table::figures(&run(&config));
    assert!(
        figures.starts_with("\u{feff}kind,") && table::figures(&run(&preset("native"))).starts_with("kind,")
    );
    for cells in [span_rows(&config, ALL).concat(), rows(&figures).concat()] {
        assert!(cells.iter().all(|cell| !cell.trim_start().starts_with(['=', '+', '-', '@', '＝'])));
        assert!(
            names
                .iter()
                .all(|name| cells.iter().any(|cell| cell.starts_with('\'') && cell.ends_with(name.trim())))
        );
    }
}

#[test]
fn a_traces_spans_never_overlap_in_floating_point_and_keep_their_nanoseconds() {
    let config = with(&preset("battle"), json!({"duration": "5ms", "threads": {"0": {"name": "\"a\"\\"}}}));
    let text = traced(&config, ALL);
    let (file, mut ends) = (serde_json::from_str::<Value>(&text).unwrap(), BTreeMap::new());
    let events = file["traceEvents"].as_array().unwrap();
    let mut lengths = Vec::new();
    for event in events.iter().filter(|event| event["ph"] == "X") {
        let [start, length] = ["ts", "dur"].map(|key| event[key].as_f64().unwrap());
        assert!(ends.insert(event["tid"].as_u64(), start + length).is_none_or(|end| end < start), "{event}");
        lengths.push(format!("{:.6}", length / 1_000.0));
    }
    let rows = span_rows(&config, ALL).into_iter().filter(|row| row[0] != "marker");
    assert!(lengths.len() > 1_000 && lengths == rows.map(|row| row[5].clone()).collect::<Vec<_>>());
    assert!(events.iter().any(|event| event["args"]["name"] == "\"a\"\\ 1"));
    assert!(recording::read(text.as_bytes()).unwrap_err().to_string().contains("simulated run"));
}

#[test]
fn too_many_spans_are_refused_early_and_a_stretch_of_them_is_not() {
    let config =
        with(&preset("battle"), json!({"duration": "3600s", "threads": {"0": {"repeat": "forever"}}}));
    let refusal = |config, range| spans::collect(&scenario(config), range).err().unwrap().to_string();
    assert!(refusal(&config, ALL).contains("at most 1,000,000 spans"));
    assert!(span_rows(&config, MILLISECOND..2 * MILLISECOND).len() > 10);
    let brief = json!({"duration": "1ms", "threads": [busy("a")]});
    assert_eq!(refusal(&brief, SECOND..2 * SECOND), "The run ends at 1 ms, and the stretch begins at 1 s.");
}
