//! What the reader selects and points at in the playground's chart. Times are in nanoseconds.

use wasm_bindgen::prelude::*;

use super::editing::plain;
use super::playground::Playground;
use crate::chart::{Selection, ThreadSpan};
use crate::time::Nanos;

#[wasm_bindgen]
impl Playground {
    /// A `ThreadSpan`, or null.
    pub fn selection(&self) -> JsValue {
        plain(&self.chart().selected())
    }

    /// Selects the span under a point, or nothing.
    pub fn pick(&mut self, x: f64, y: f64) {
        self.camera.overlay.selection = self.chart().pick((x, y));
    }

    pub fn deselect(&mut self) {
        self.camera.overlay.selection = None;
    }

    /// Selects a thread's span at an instant, and zooms until it is plain to see.
    pub fn select(&mut self, thread: usize, at: f64) {
        self.camera.overlay.selection = Selection::of(self.study.timeline(), thread, at as Nanos);
        if let Some(span) = self.chart().selected() {
            self.camera.follow(&self.study, |view| view.framing(span.range()));
        }
    }

    pub fn select_along(&mut self, later: bool) {
        self.move_selection(self.chart().along(later));
    }

    pub fn select_across(&mut self, below: bool) {
        self.move_selection(self.chart().across(below));
    }

    /// Fills the view with the selection. False if there is none, or it fills the view already.
    pub fn fit_selection(&mut self) -> bool {
        let chart = self.chart();
        let (Some(span), before) = (chart.selected(), chart.view) else { return false };
        self.camera.fit(&self.study, span.range());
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
            self.camera.follow(&self.study, |view| view.reaching(span.range()));
        }
    }
}
