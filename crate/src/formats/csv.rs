//! Tables for a spreadsheet or a data frame: a run's spans, its figures, and a sweep.

use std::borrow::Cow;

use csv::Writer;
use serde_json::{Value, json};

use super::spans::{Kind, Span, Spans, check_size};
use crate::analysis::Report;
use crate::events::ThreadState;
use crate::explore::sweep::{Axis, Sweep};
use crate::explore::{Batch, shown};
use crate::scenario::{Diagnostics, parse_duration};
use crate::time::{MILLISECOND, Nanos, to_millis};

/// The result's lists of things with figures, each with what one of them is called and the field that names it.
const SECTIONS: [(&str, &str, &str); 6] = [
    ("groups", "group", "name"),
    ("clients", "client", "name"),
    ("threads", "thread", "name"),
    ("gils", "gil", "name"),
    ("counters", "counter", "process"),
    ("objects", "object", "name"),
];

struct Table(Writer<Vec<u8>>);

impl Table {
    fn new(columns: &[impl AsRef<[u8]>]) -> Self {
        let mut table = Self(Writer::from_writer(Vec::new()));
        table.row(columns);
        table
    }

    fn row(&mut self, cells: &[impl AsRef<[u8]>]) {
        self.0.write_record(cells).expect("rows are equally long, and go to memory");
    }

    fn finish(self) -> String {
        let bytes = self.0.into_inner().expect("it goes to memory");
        let mut text = String::from_utf8(bytes).expect("every cell is text");
        // Without the mark, Excel reads UTF-8 in the machine's own code page.
        if !text.is_ascii() {
            text.insert(0, '\u{feff}');
        }
        text
    }
}

/// An apostrophe keeps a spreadsheet from taking the user's words for a formula.
fn text(words: &str) -> Cow<'_, str> {
    let formula = words.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if formula || words.starts_with(char::is_control) { format!("'{words}").into() } else { words.into() }
}

fn millis(time: Nanos) -> String {
    format!("{}.{:06}", time / MILLISECOND, time % MILLISECOND)
}

pub fn spans(spans: &Spans) -> Result<String, Diagnostics> {
    let mut table = Table::new(&["kind", "thread", "what", "start_ms", "end_ms", "duration_ms"]);
    let mut row = |kind: &str, thread: usize, what: &str, start, end| {
        let [start, end, duration] = [start, end, end - start].map(millis);
        table.row(&[kind, &text(&spans.cast.threads[thread].name), &text(what), &start, &end, &duration]);
        check_size(table.0.get_ref().len())
    };
    let states = ThreadState::ALL.map(super::word_for);
    for track in spans.tracks() {
        for &Span { start, end, what } in &track.spans {
            match track.kind {
                Kind::Thread(thread) => row("state", thread, &states[what], start, end),
                Kind::Steps(thread) => row("step", thread, &spans.step_names(thread)[what], start, end),
                Kind::Gil(gil) => row("gil", what, &spans.cast.gils[gil], start, end),
                Kind::Core(core) => row("core", what, &core.to_string(), start, end),
            }?;
        }
    }
    for &(at, thread, mark) in &spans.marks {
        row("marker", thread.into(), &super::word_for(mark), at, at)?;
    }
    Ok(table.finish())
}

/// Adds a row for each number or word in `value`, under its path in the result.
fn add_figures(table: &mut Table, owner: [&str; 2], path: &str, value: &Value) {
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                add_figures(table, owner, &path, field);
            }
        }
        Value::String(words) => table.row(&[owner[0], owner[1], path, &text(words)]),
        Value::Number(_) | Value::Bool(_) => table.row(&[owner[0], owner[1], path, &value.to_string()]),
        Value::Null | Value::Array(_) => {}
    }
}

pub fn figures(report: &Report) -> String {
    let (mut table, mut result) = (Table::new(&["kind", "name", "figure", "value"]), json!(report));
    add_figures(&mut table, ["run", ""], "", &result);
    for (list, kind, key) in SECTIONS {
        for entry in result[list].as_array_mut().into_iter().flatten() {
            let name = entry[key].take();
            add_figures(&mut table, [kind, &text(name.as_str().unwrap_or(""))], "", entry);
        }
    }
    for finding in &report.findings {
        table.row(&["finding", &super::word_for(finding.kind), "text", &text(&finding.sentence.text())]);
    }
    report.notes.iter().for_each(|note| table.row(&["note", "", "text", &text(note)]));
    table.finish()
}

/// Durations are in milliseconds, so that a spreadsheet can plot them. A figure with no value is empty.
pub fn sweep(sweep: &Sweep) -> String {
    let millis = |value: &Value| Some(to_millis(parse_duration(value.as_str()?).ok()?.0));
    let is_time = |axis: &Axis| axis.values.iter().all(|value| millis(value).is_some());
    let fields =
        sweep.axes.iter().map(|axis| axis.field.path.clone() + if is_time(axis) { "_ms" } else { "" });
    let figures =
        sweep.figures.iter().flat_map(|metric| ["", ".least", ".most"].map(|end| metric.id() + end));
    let headings: Vec<String> = fields.chain(figures).collect();
    let mut table = Table::new(&headings);
    for point in 0..sweep.jobs() {
        let values =
            sweep.values(point).into_iter().zip(&sweep.axes).map(|((_, value), axis)| {
                match millis(value).filter(|_| is_time(axis)) {
                    Some(millis) => millis.to_string(),
                    None if value.is_number() => value.to_string(),
                    None => text(&shown(value)).into_owned(),
                }
            });
        let estimates = sweep.figures.iter().flat_map(|metric| {
            let ends =
                sweep.estimate(point, metric).map_or([f64::NAN; 3], |of| [of.median, of.least, of.most]);
            ends.map(|end| if end.is_finite() { end.to_string() } else { String::new() })
        });
        let cells: Vec<String> = values.chain(estimates).collect();
        table.row(&cells);
    }
    table.finish()
}
