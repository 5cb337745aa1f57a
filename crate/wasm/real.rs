//! Draws a real run's recording. The module that reads it, `crate/wasm-extras`, has its own memory.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::playground::Playground;
use gilscope::canvas::Canvas;
use gilscope::chart::RecordedChart;
use gilscope::formats::recording::Log;
use gilscope::time::Nanos;
use gilscope::timeline::Lane;

#[wasm_bindgen]
pub struct Recorded {
    canvas: Canvas,
    lanes: Vec<(String, Lane)>,
    end: Nanos,
    has_gil: bool,
}

#[wasm_bindgen]
impl Recorded {
    /// `end` is in nanoseconds.
    #[wasm_bindgen(constructor)]
    pub fn new(canvas: HtmlCanvasElement, end: f64, has_gil: bool) -> Result<Self, JsError> {
        Ok(Self { canvas: Canvas::new(canvas, 1.0)?, lanes: Vec::new(), end: end as Nanos, has_gil })
    }

    pub fn add_lane(&mut self, name: String, log: Vec<u64>) {
        self.lanes.push((name, Log(log).lane(self.end)));
    }

    /// Returns the width and height that the canvas must be shown at to be sharp.
    pub fn draw(&mut self, playground: &Playground, pixel_ratio: f64) -> Result<Vec<f64>, JsError> {
        self.canvas.set_ratio(pixel_ratio)?;
        let chart = RecordedChart::under(playground.chart(), &self.lanes, self.has_gil);
        let size = self.canvas.reset(chart.width(), chart.height());
        chart.draw(&mut self.canvas);
        Ok(size.into())
    }
}
