//! The plots of a run, from a replay of their own.

use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use gilscope::canvas::Canvas;
use gilscope::scenario::read;
use serde_json::json;

use crate::thrown;
use gilscope::chart::Theme;
use gilscope::plots::{Census, PLOTS, Results};

#[wasm_bindgen]
pub struct CensusReplay(Census);

#[wasm_bindgen]
impl CensusReplay {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str) -> Result<Self, String> {
        read(scenario).map(|scenario| Self(Census::new(&scenario))).map_err(thrown)
    }

    pub fn advance(&mut self, events: u32) -> bool {
        self.0.advance(events.into())
    }

    pub fn into_plots(self) -> Plots {
        Plots(self.0.results())
    }
}

#[wasm_bindgen]
pub struct Plots(Results);

#[wasm_bindgen]
impl Plots {
    /// A `Caption` for each plot.
    pub fn captions(&self) -> String {
        json!(PLOTS.iter().map(|plot| plot.caption(&self.0)).collect::<Vec<_>>()).to_string()
    }

    /// Returns the width and height that the canvas must be shown at to be sharp.
    pub fn draw(
        &self,
        index: usize,
        canvas: HtmlCanvasElement,
        width: f64,
        pixel_ratio: f64,
        dark: bool,
    ) -> Result<Vec<f64>, JsError> {
        let (plot, mut canvas) = (PLOTS[index], Canvas::new(canvas, pixel_ratio)?);
        let size = canvas.reset(width, plot.height(&self.0, width));
        plot.draw(&self.0, &mut canvas, width, if dark { &Theme::DARK } else { &Theme::LIGHT });
        Ok(size.into())
    }
}
