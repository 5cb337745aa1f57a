//! The survey of predictions against measurements, and its plot on one canvas.

use gilscope::accuracy::{Entry, Plot, Summary, Survey};
use gilscope::chart::Theme;
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::drawing::{Drawn, draw_on};

#[wasm_bindgen]
pub struct Scoreboard {
    canvas: HtmlCanvasElement,
    survey: Survey,
    width: f64,
}

#[wasm_bindgen]
impl Scoreboard {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: HtmlCanvasElement) -> Self {
        Self { canvas, survey: Survey::default(), width: 0.0 }
    }

    pub fn add_set(&mut self, name: &str, json: &str) -> Result<(), JsError> {
        self.survey.add_set(name, json).map_err(|fault| JsError::new(&fault))
    }

    /// True when every case has been run.
    pub fn advance(&mut self, events: u32) -> bool {
        self.survey.advance(events.into())
    }

    /// A `Summary`.
    pub fn summary(&self) -> String {
        json!(Summary::of(&self.survey)).to_string()
    }

    /// An `Entry`, or null if that figure has not been predicted yet.
    pub fn entry(&self, index: usize) -> String {
        json!(Entry::of(&self.survey, index)).to_string()
    }

    pub fn figure_at(&self, x: f64, y: f64) -> Option<usize> {
        Plot::new(&self.survey, self.width, &Theme::LIGHT).figure_at((x, y))
    }

    pub fn draw(&mut self, width: f64, pixel_ratio: f64, dark: bool, selected: Option<usize>) -> Drawn {
        self.width = width;
        let plot = Plot::new(&self.survey, width, Theme::of(dark));
        draw_on(
            self.canvas.clone(),
            width,
            pixel_ratio,
            |_| plot.height(),
            |canvas| plot.draw(canvas, selected),
        )
    }
}
