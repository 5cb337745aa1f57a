//! What the reader selects and points at in the playground's chart. Times are in nanoseconds.

use wasm_bindgen::prelude::*;

use crate::plain;
use crate::playground::Playground;
use gilscope::chart::{Selection, ThreadSpan};
use gilscope::time::Nanos;

#[wasm_bindgen]
impl Playground {
    /// A `ThreadSpan`, or null.
    pub fn selection(&self) -> JsValue {
        plain(&self.chart().selected())
    }

    pub fn selection_text(&self) -> Option<String> {
        self.chart().selection_text()
    }

    /// Selects the span under a point, or nothing, and ends any measuring.
    pub fn pick(&mut self, x: f64, y: f64) {
        self.camera.overlay.selection = self.chart().pick((x, y));
        self.unmeasure();
    }

    pub fn deselect(&mut self) {
        self.camera.overlay.selection = None;
        self.unmeasure();
    }

    /// The time at a point, or at the edge of a span close by.
    pub fn snapped(&self, x: f64, y: f64) -> f64 {
        self.chart().snapped((x, y)) as f64
    }

    /// Measures between two times, in either order.
    pub fn measure(&mut self, from: f64, to: f64) {
        self.camera.overlay.measured = (from != to).then_some(from.min(to) as Nanos..from.max(to) as Nanos);
    }

    /// Makes the measured stretch take in the selected span, or without one the view.
    pub fn measure_selection(&mut self) {
        let chart = self.chart();
        let more = chart.selected().map_or(chart.view.range(), ThreadSpan::range);
        let so_far = self.camera.overlay.measured.take().unwrap_or(more.clone());
        self.camera.overlay.measured = Some(so_far.start.min(more.start)..so_far.end.max(more.end));
    }

    pub fn is_measuring(&self) -> bool {
        self.camera.overlay.measured.is_some()
    }

    pub fn unmeasure(&mut self) {
        self.camera.overlay.measured = None;
    }

    /// Selects a thread's span at an instant, and zooms until it is plain to see.
    pub fn select(&mut self, thread: usize, at: f64) {
        self.camera.overlay.selection = Selection::of(self.study.timeline(), thread, at as Nanos);
        if let Some(span) = self.chart().selected() {
            self.pages.reveal(self.study.timeline().cast(), span.thread);
            self.camera.follow(&self.study, |view| view.framing(span.range()));
        }
    }

    pub fn select_along(&mut self, later: bool) {
        self.move_selection(self.chart().along(later));
    }

    pub fn select_across(&mut self, below: bool) {
        self.move_selection(self.chart().across(below));
    }

    /// Fills the view with the measured stretch or the selection. False if there is neither, or it fills the view already.
    pub fn fit_selection(&mut self) -> bool {
        let chart = self.chart();
        let range = chart.overlay.measured.clone().or(chart.selected().map(ThreadSpan::range));
        let (Some(range), before) = (range, chart.view) else { return false };
        self.camera.fit(&self.study, range);
        self.chart().view != before
    }

    /// `spans` has each one's thread, start and end.
    pub fn highlight(&mut self, spans: &[f64]) {
        let span = |&[thread, start, end]: &[f64; 3]| ThreadSpan {
            thread: thread as usize,
            start: start as Nanos,
            end: end as Nanos,
        };
        self.camera.overlay.highlights = spans.as_chunks().0.iter().map(span).collect();
    }

    pub fn playhead(&self) -> Option<f64> {
        self.camera.overlay.playhead.map(|at| at as f64)
    }

    /// Puts the playhead at an instant, and pans if that is out of view.
    pub fn set_playhead(&mut self, at: Option<f64>) {
        self.camera.overlay.playhead = at.map(|at| at as Nanos);
        if let Some(at) = self.camera.overlay.playhead {
            self.camera.follow(&self.study, |view| view.reaching(at..at));
        }
    }

    pub fn drag_playhead(&mut self, x: f64) {
        let at = self.chart().time_at(x) as Nanos;
        self.camera.overlay.playhead = Some(at.min(self.study.timeline().end()));
    }
}

impl Playground {
    fn move_selection(&mut self, to: Option<Selection>) {
        self.camera.overlay.selection = to;
        if let Some(span) = self.chart().selected() {
            self.pages.reveal(self.study.timeline().cast(), span.thread);
            self.camera.follow(&self.study, |view| view.reaching(span.range()));
        }
    }
}
