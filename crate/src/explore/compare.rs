//! Pinned runs beside the current one: what differs, their figures as ratios, and one view of them all.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Metric, Ratio, Sample, differences, setting};
use crate::analysis::Outcome;
use crate::chart::{Stack, Theme, View};
use crate::controls::Control;
use crate::scenario::{Diagnostics, Scenario, read};
use crate::story::Study;
use crate::time::Nanos;
use crate::timeline::DEFAULT_CAPACITY;

pub const MOST_RUNS: usize = 4;
/// The current run is always shown.
const MOST_PINNED: usize = MOST_RUNS - 1;
pub const VERSIONS: &str = "2.7,3.14,3.14t";
const MOST_ROWS: usize = 12;

/// A value, and its ratio to the first run's.
type Cell = (String, Option<Ratio>);

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CompareTable {
    pub runs: Vec<ComparedRun>,
    /// Each thing that differs, and its value in each run.
    pub differences: Vec<(String, Vec<String>)>,
    /// Each figure's label, and its cell for each run.
    pub figures: Vec<(String, Vec<Cell>)>,
    pub notes: Vec<String>,
    pub can_pin: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ComparedRun {
    pub letter: char,
    pub pinned: bool,
    pub current: bool,
}

#[derive(Default)]
pub struct Comparing {
    current: Scenario,
    pinned: Vec<Scenario>,
    /// They were made from the current one by choosing a version, so there is no need to check that.
    pinned_from_versions: bool,
    /// The most work that the reader allows a run.
    max_events: u64,
    /// What differs between `scenarios`.
    differences: Vec<(String, Vec<String>)>,
    /// One for each of them.
    studies: Vec<Study>,
    /// The reader's own, once they have moved it.
    view: Option<View>,
    /// The most changes that the charts keep between them, if not the usual.
    pub capacity: Option<usize>,
}

impl Comparing {
    /// A pinned run gets no more work than the current one or the default, so a link cannot raise the limit.
    pub fn set_current(&mut self, current: Scenario, consent: bool) {
        let asked = if consent { current.max_events } else { 0 };
        self.pinned_from_versions &= current == self.current;
        (self.current, self.max_events) = (current, asked.max(Scenario::DEFAULT_MAX_EVENTS));
        self.restart();
    }

    /// The pinned ones, and then the current one unless it is among them.
    pub fn scenarios(&self) -> Vec<&Scenario> {
        let current =
            Some(&self.current).filter(|current| !self.pinned.is_empty() && !self.pinned.contains(current));
        self.pinned.iter().chain(current).collect()
    }

    /// Keeps the runs that are still wanted.
    fn restart(&mut self) {
        let mut old = std::mem::take(&mut self.studies);
        let studies = self.scenarios().into_iter().map(|scenario| {
            let scenario =
                Scenario { max_events: scenario.max_events.min(self.max_events), ..scenario.clone() };
            match old.iter().position(|study| *study.scenario() == scenario) {
                Some(index) => old.swap_remove(index),
                None => Study::with_capacity(scenario, self.capacity.unwrap_or(DEFAULT_CAPACITY) / MOST_RUNS),
            }
        });
        self.studies = studies.collect();
        self.differences = differences::rows(&self.scenarios());
    }

    fn can_pin(&self) -> bool {
        self.pinned.len() < MOST_PINNED && !self.pinned.contains(&self.current)
    }

    pub fn pin(&mut self) {
        if self.can_pin() {
            self.pinned.push(self.current.clone());
            self.pinned_from_versions = false;
            self.restart();
        }
    }

    pub fn unpin(&mut self, run: usize) {
        if run < self.pinned.len() {
            self.pinned.remove(run);
            self.restart();
        }
    }

    fn on_python(&self, version: &str) -> Result<Scenario, Diagnostics> {
        Ok(Control::Python.set(&self.current, version).map_err(Diagnostics::of)?.scenario)
    }

    /// The pinned runs, as they differ from the current one. Empty if there are none.
    pub fn setting(&self) -> String {
        let versions: Vec<String> =
            self.pinned.iter().map(|run| run.interpreter.python.to_string()).collect();
        let is_just = |(run, version): (&Scenario, &String)| self.on_python(version).as_ref() == Ok(run);
        if self.pinned_from_versions || self.pinned.iter().zip(&versions).all(is_just) {
            return versions.join(",");
        }
        let shorter = |run: &Scenario| {
            let forms = [differences::patch(&json!(self.current), &json!(run)), json!(run)];
            forms.into_iter().min_by_key(|form| form.to_string().len())
        };
        setting::pack(&self.pinned.iter().map(shorter).collect::<Vec<_>>())
    }

    /// Pins what a setting holds, in place of any others.
    pub fn open(&mut self, text: &str) -> Result<(), Diagnostics> {
        let too_many = || Diagnostics::of(format!("A comparison holds at most {MOST_PINNED} pinned runs."));
        let lists_versions = text.starts_with(['2', '3']) || text.is_empty();
        let pinned: Result<Vec<Scenario>, _> = if lists_versions {
            let versions = text.split(',').filter(|version| !version.is_empty());
            versions.take(MOST_RUNS).map(|version| self.on_python(version)).collect()
        } else {
            let forms: Vec<Value> = setting::unpack(text, "comparison", MOST_RUNS)?;
            forms.into_iter().take(MOST_RUNS).map(|form| self.patched(form)).collect()
        };
        self.pinned = Some(pinned?).filter(|pinned| pinned.len() <= MOST_PINNED).ok_or_else(too_many)?;
        (self.view, self.pinned_from_versions) = (None, lists_versions);
        self.restart();
        Ok(())
    }

    /// A whole scenario has a `version`, which a patch never changes.
    fn patched(&self, form: Value) -> Result<Scenario, Diagnostics> {
        let mut json = if form.get("version").is_some() { json!({}) } else { json!(self.current) };
        differences::apply(&mut json, form)
            .ok_or_else(|| Diagnostics::of("This comparison does not fit its scenario."))?;
        read(&json.to_string())
    }

    /// True when every run is over.
    pub fn advance(&mut self, events: u64) -> bool {
        let unfinished = self.studies.iter_mut().find(|study| study.report().is_none());
        unfinished.map(|study| study.advance(events)).is_none()
    }

    fn metrics(&self) -> Vec<Metric> {
        let mut metrics = Vec::new();
        for metric in self.scenarios().into_iter().flat_map(Metric::headlines) {
            if metrics.len() < MOST_ROWS && !metrics.contains(&metric) {
                metrics.push(metric);
            }
        }
        metrics
    }

    pub fn table(&self) -> CompareTable {
        let scenarios = self.scenarios();
        let runs = scenarios.iter().enumerate().map(|(index, &scenario)| ComparedRun {
            letter: letter(index),
            pinned: index < self.pinned.len(),
            current: *scenario == self.current,
        });
        let samples: Vec<Option<Sample>> =
            self.studies.iter().map(|study| Some(Sample::of(study.scenario(), study.report()?))).collect();
        let offered: Vec<Vec<Metric>> = scenarios.iter().map(|scenario| Metric::all(scenario)).collect();
        let row = |metric: Metric| {
            let has = |run: usize| offered[run].contains(&metric);
            let value = |run: usize| {
                samples[run].as_ref().filter(|_| has(run)).map(|sample| metric.in_sample(sample))
            };
            let first = value(0);
            let cell = |run: usize| match value(run) {
                Some(value) => {
                    (metric.show(value), first.filter(|_| run > 0).map(|first| metric.change(first, value)))
                }
                None => (if has(run) { "…" } else { "none" }.to_owned(), None),
            };
            (metric.label(), (0..samples.len()).map(cell).collect())
        };
        let mut differences = self.differences.clone();
        let mut notes = Vec::new();
        if differences.len() > MOST_ROWS {
            notes.push(format!("The scenarios differ in {} more ways.", differences.len() - MOST_ROWS));
            differences.truncate(MOST_ROWS);
        }
        for (run, sample) in
            samples.iter().enumerate().filter_map(|(run, sample)| Some((run, sample.as_ref()?)))
        {
            let (run, timeline) = (letter(run), self.studies[run].timeline());
            notes.extend(sample.fault.map(|fault| format!("Run {run} {}.", fault.words())));
            notes.extend(sample.cut_short.then(|| format!("Run {run} stopped at its limit of events.")));
            let is_partial = timeline.end() < timeline.elapsed();
            notes.extend(is_partial.then(|| format!("The chart has room for only the start of run {run}.")));
        }
        let figures = self.metrics().into_iter().map(row).collect();
        CompareTable { runs: runs.collect(), differences, figures, notes, can_pin: self.can_pin() }
    }

    fn extent(&self) -> Nanos {
        self.studies.iter().map(|study| study.timeline().end()).max().unwrap_or(0)
    }

    /// The whole, where a run's end is worth seeing. Otherwise the longest of the pinned runs' opening views.
    pub fn view(&self) -> View {
        let has_end =
            |study: &Study| study.report().is_some_and(|report| report.outcome == Outcome::Finished);
        let openings = self.studies.iter().take(self.pinned.len()).filter_map(Study::opening_view);
        let opening = || {
            openings
                .max_by(|a, b| a.length().total_cmp(&b.length()))
                .filter(|_| !self.studies.iter().any(has_end))
        };
        self.view.or_else(opening).unwrap_or(View::of(0..self.extent())).within(self.extent())
    }

    pub fn steer(&mut self, change: impl FnOnce(View) -> View) {
        self.view = Some(change(self.view()).within(self.extent()));
    }

    /// What a link needs to restore the view, if anything.
    pub fn view_setting(&self) -> Option<String> {
        self.view.map(View::to_setting)
    }

    /// Goes to the view in a link's setting, or else to the opening view.
    pub fn open_view(&mut self, setting: Option<&str>) {
        self.view = setting.and_then(View::from_setting);
    }

    pub fn stack<'a>(&'a self, width: f64, theme: &'a Theme) -> Stack<'a> {
        let (scenarios, rows) = (self.scenarios(), &self.differences);
        let runs = self.studies.iter().enumerate().map(|(run, study)| {
            let facts = rows.iter().take(3).map(|(label, values)| format!("{} {}", label, values[run]));
            let now = (*scenarios[run] == self.current).then(|| "current".to_owned());
            let words: Vec<String> = [letter(run).to_string()].into_iter().chain(facts).chain(now).collect();
            (words.join("  ·  "), study.timeline())
        });
        Stack::new(runs.collect(), self.view(), width, theme)
    }
}

fn letter(run: usize) -> char {
    char::from(b'A' + run as u8)
}
