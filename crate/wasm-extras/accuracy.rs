//! The survey of predictions against measurements, and its plot on one canvas.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use gilscope::accuracy::{Entry, Plot, Summary, Survey};
use gilscope::canvas::Canvas;
use gilscope::chart::Theme;
use serde_json::json;

#[wasm_bindgen]
pub struct Scoreboard {
    canvas: Canvas,
    survey: Survey,
    width: f64,
}

#[wasm_bindgen]
impl Scoreboard {
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        Ok(Self { canvas: Canvas::new(canvas, 1.0)?, survey: Survey::default(), width: 0.0 })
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

    /// Returns the width and height that the canvas must be shown at to be sharp.
    pub fn draw(
        &mut self,
        width: f64,
        pixel_ratio: f64,
        dark: bool,
        selected: Option<usize>,
    ) -> Result<Vec<f64>, JsError> {
        self.canvas.set_ratio(pixel_ratio)?;
        self.width = width;
        let plot = Plot::new(&self.survey, width, if dark { &Theme::DARK } else { &Theme::LIGHT });
        let size = self.canvas.reset(width, plot.height());
        plot.draw(&mut self.canvas, selected);
        Ok(size.into())
    }
}
