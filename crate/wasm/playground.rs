//! A running scenario and its chart on one canvas. Positions are CSS pixels from its top left.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::plain;
use gilscope::canvas::Canvas;
use gilscope::chart::{Chart, Content, Layout, Pages, Theme, View, stretch_text};
use gilscope::scenario::{self, Scenario};
use gilscope::story::{Camera, Study};
use gilscope::time::Nanos;
use gilscope::timeline::DEFAULT_CAPACITY;

/// The part of the chart that a pointer is over.
#[wasm_bindgen]
pub enum Region {
    Overview = "overview",
    /// The axis, while there is a playhead to drag along it.
    Axis = "axis",
    /// A pool or a pager, which a click opens or turns.
    Fold = "fold",
    Lanes = "lanes",
}

#[wasm_bindgen]
pub struct Playground {
    canvas: Canvas,
    pub(crate) study: Study,
    pub(crate) camera: Camera,
    pub(crate) pages: Pages,
    /// The most changes that a run's chart keeps.
    pub capacity: usize,
    duration: Nanos,
    width: f64,
    theme: &'static Theme,
}

#[wasm_bindgen]
impl Playground {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        Ok(Self {
            canvas: Canvas::new(canvas, 1.0)?,
            study: Study::new(Scenario::default()),
            camera: Camera::default(),
            pages: Pages::new(),
            capacity: DEFAULT_CAPACITY,
            duration: 0,
            width: 0.0,
            theme: &Theme::LIGHT,
        })
    }

    /// Drops the current run for a new one. Without `consent`, its work is held to the default limit.
    pub fn start(&mut self, json: &str, consent: bool) -> Result<(), JsError> {
        let mut scenario = scenario::read(json)?;
        if !consent {
            scenario.max_events = scenario.max_events.min(Scenario::DEFAULT_MAX_EVENTS);
        }
        self.duration = scenario.duration.0;
        let reach = self.study.reach;
        self.study = Study::with_capacity(scenario, self.capacity);
        self.study.reach = reach;
        Ok(())
    }

    /// True when the run and its comparison are over.
    pub fn advance(&mut self, events: u32) -> bool {
        let over = self.study.advance(events.into());
        if over {
            self.camera.settle(&self.study);
        }
        over
    }

    /// A `Story`, or null until the run is over.
    pub fn story(&self) -> JsValue {
        plain(&self.study.story())
    }

    /// A `Report`, or null until the run is over.
    pub fn report(&self) -> JsValue {
        plain(&self.study.report())
    }

    /// Lets the view go as far as a recording does, in nanoseconds.
    pub fn reach(&mut self, end: f64) {
        self.study.reach = end as u64;
    }

    /// How much of its longest possible time the scenario's own run has covered, from 0 to 1.
    pub fn share_done(&self) -> f64 {
        self.study.timeline().elapsed() as f64 / self.duration.max(1) as f64
    }

    /// Whether a run that is still going has anything to show yet.
    pub fn has_reached_view(&self) -> bool {
        self.study.timeline().elapsed() as f64 > self.chart().view.from
    }

    pub fn progress(&self) -> Option<String> {
        self.study.progress()
    }

    /// Returns the width and height that the canvas must be shown at to be sharp.
    pub fn draw(&mut self, width: f64, pixel_ratio: f64, dark: bool) -> Result<Vec<f64>, JsError> {
        self.canvas.set_ratio(pixel_ratio)?;
        self.width = width;
        self.theme = Theme::of(dark);
        let chart = self.camera.chart(&self.study, self.layout(), self.theme);
        let height = chart.height(&mut self.canvas);
        let size = self.canvas.reset(width, height);
        chart.draw(&mut self.canvas);
        Ok(size.into())
    }

    /// A `Tooltip`, or null.
    pub fn tooltip(&self, x: f64, y: f64) -> JsValue {
        plain(&self.chart().tooltip((x, y)))
    }

    pub fn region(&self, y: f64) -> Region {
        let layout = self.layout();
        match layout.row_at(y).map(|row| &row.content) {
            Some(Content::Pager { .. } | Content::Pool { .. }) => Region::Fold,
            _ if y <= layout.overview.bottom + 6.0 => Region::Overview,
            _ if y <= layout.plot.top + 2.0 && self.camera.overlay.playhead.is_some() => Region::Axis,
            _ => Region::Lanes,
        }
    }

    /// Opens or closes the pool at `y`, or turns the list whose pager is there.
    pub fn press_fold(&mut self, y: f64, by: isize) {
        match self.layout().row_at(y).map(|row| &row.content) {
            Some(Content::Pool { pool, open }) => self.pages.set_open(pool, !open),
            Some(&Content::Pager { list, .. }) => self.pages.turn(list, by),
            _ => {}
        }
    }

    pub fn turn_pages(&mut self, by: isize) {
        self.layout().paged_lists().for_each(|list| self.pages.turn(list, by));
    }

    /// Closes every pool if any is open, and otherwise opens them all.
    pub fn toggle_pools(&mut self) {
        let layout = self.layout();
        let any_open = layout.pools().any(|(_, open, _)| open);
        layout.pools().for_each(|(pool, ..)| self.pages.set_open(pool, !any_open));
    }

    /// Zooms about `x`, or about the middle.
    pub fn zoom(&mut self, factor: f64, x: Option<f64>) {
        let fraction = x.map_or(0.5, |x| self.chart().fraction_at(x));
        self.camera.steer(&self.study, |view| view.zoomed(factor, fraction));
    }

    pub fn pan(&mut self, pixels: f64) {
        let fraction = pixels / self.layout().plot.width();
        self.camera.steer(&self.study, |view| view.panned(fraction));
    }

    /// Centres the view on the time that `x` stands for in the overview strip.
    pub fn jump(&mut self, x: f64) {
        let time = self.chart().fraction_at(x) * self.study.extent() as f64;
        self.camera.steer(&self.study, |view| view.centred_on(time));
    }

    pub fn show_all(&mut self) {
        self.camera.show_all(&self.study);
    }

    /// Goes to the view in a link's setting, or else to the opening view.
    pub fn open_view(&mut self, setting: Option<String>) {
        self.pages = Pages::new();
        self.camera.open(&self.study, setting.as_deref());
    }

    /// Makes the current view outlast the next run.
    pub fn hold_view(&mut self) {
        self.camera.hold(&self.study);
    }

    /// Lets the next run choose its own view, unless the reader has chosen one.
    pub fn release_view(&mut self) {
        self.camera.release();
    }

    /// What a link needs to restore the view, if anything.
    pub fn view_setting(&self) -> Option<String> {
        self.camera.setting()
    }

    /// The first and last time on screen, in nanoseconds.
    pub fn view_times(&self) -> Vec<f64> {
        let View { from, to } = self.chart().view;
        vec![from, to]
    }

    /// The stretch of time on screen, in words.
    pub fn view_text(&self) -> String {
        let View { from, to } = self.chart().view;
        stretch_text(from as Nanos..from as Nanos + (to - from).round() as Nanos)
    }

    /// The chart in a few sentences.
    pub fn description(&self) -> String {
        self.chart().description()
    }

    /// A `ChartTable`.
    pub fn table(&self) -> JsValue {
        plain(&self.chart().table())
    }

    /// The length of the whole run, in nanoseconds.
    pub fn extent(&self) -> f64 {
        self.study.extent() as f64
    }

    /// How many spans are stored, and in how many bytes.
    pub fn storage(&self) -> Vec<usize> {
        let timeline = self.study.timeline();
        vec![timeline.count_in(&(0..timeline.end())), timeline.bytes()]
    }
}

impl Playground {
    fn layout(&self) -> Layout {
        Layout::new(self.study.timeline().cast(), self.width, &self.pages)
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        self.study.scenario()
    }

    pub(crate) fn chart(&self) -> Chart<'_> {
        self.camera.chart(&self.study, self.layout(), self.theme)
    }
}
