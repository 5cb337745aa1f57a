//! Pinned runs beside the current one, on one canvas. Positions are CSS pixels from its top left.

use gilscope::chart::{Stack, Theme, View, stretch_text};
use gilscope::explore::compare::{Comparing, VERSIONS};
use gilscope::scenario::{limits, read};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::drawing::{Drawn, draw_on};
use crate::thrown;

#[wasm_bindgen]
#[derive(Default)]
pub struct ComparedRuns {
    runs: Comparing,
    /// What `set_current` was last given. The page says it before and after each action.
    current: (String, bool),
    width: f64,
}

#[wasm_bindgen]
impl ComparedRuns {
    #[wasm_bindgen(constructor)]
    pub fn new(capacity: Option<usize>) -> Self {
        let mut compared = Self::default();
        compared.runs.capacity = capacity;
        compared
    }

    pub fn set_current(&mut self, scenario: &str, consent: bool) -> Result<(), String> {
        if (scenario, consent) != (&self.current.0, self.current.1) {
            self.runs.set_current(read(scenario).map_err(thrown)?, consent);
            self.current = (scenario.to_owned(), consent);
        }
        Ok(())
    }

    pub fn open(&mut self, setting: &str) -> Result<(), String> {
        self.runs.open(setting).map_err(thrown)
    }

    pub fn open_versions(&mut self) -> Result<(), String> {
        self.open(VERSIONS)
    }

    pub fn setting(&self) -> String {
        self.runs.setting()
    }

    pub fn pin(&mut self) {
        self.runs.pin();
    }

    pub fn unpin(&mut self, run: usize) {
        self.runs.unpin(run);
    }

    pub fn scenario_json(&self, run: usize) -> Option<String> {
        self.runs.scenarios().get(run).map(|scenario| scenario.to_json())
    }

    pub fn advance(&mut self, events: u32) -> bool {
        self.runs.advance(events.into())
    }

    /// A `CompareTable`.
    pub fn table(&self) -> String {
        json!(self.runs.table()).to_string()
    }

    fn stack(&self) -> Stack<'_> {
        self.runs.stack(self.width, &Theme::LIGHT)
    }

    pub fn draw(&mut self, canvas: HtmlCanvasElement, width: f64, pixel_ratio: f64, dark: bool) -> Drawn {
        self.width = width;
        let stack = self.runs.stack(width, Theme::of(dark));
        draw_on(canvas, width, pixel_ratio, |canvas| stack.height(canvas), |canvas| stack.draw(canvas))
    }

    /// A `Tooltip`, or null.
    pub fn tooltip(&self, x: f64, y: f64) -> String {
        json!(self.stack().tooltip((x, y))).to_string()
    }

    pub fn view_text(&self) -> String {
        stretch_text(self.runs.view().range())
    }

    /// Zooms about `x`, or about the middle.
    pub fn zoom(&mut self, factor: f64, x: Option<f64>) {
        let fraction = x.map_or(0.5, |x| self.stack().fraction_at(x).clamp(0.0, 1.0));
        self.runs.steer(|view| view.zoomed(factor, fraction));
    }

    pub fn pan(&mut self, pixels: f64) {
        let fraction = self.stack().fraction_at(pixels) - self.stack().fraction_at(0.0);
        self.runs.steer(|view| view.panned(fraction));
    }

    pub fn show_all(&mut self) {
        self.runs.steer(|_| View::of(0..limits::TIME));
    }

    pub fn view_setting(&self) -> Option<String> {
        self.runs.view_setting()
    }

    pub fn open_view(&mut self, setting: Option<String>) {
        self.runs.open_view(setting.as_deref());
    }
}
