//! The plots of a run, from a replay of their own.

use gilscope::chart::Theme;
use gilscope::plots::{Census, PLOTS, Results};
use gilscope::scenario::read;
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::drawing::{Drawn, draw_on};
use crate::thrown;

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

    pub fn draw(
        &self,
        index: usize,
        canvas: HtmlCanvasElement,
        width: f64,
        pixel_ratio: f64,
        dark: bool,
    ) -> Drawn {
        let (plot, results) = (PLOTS[index], &self.0);
        let height = plot.height(results, width);
        draw_on(
            canvas,
            width,
            pixel_ratio,
            |_| height,
            |canvas| plot.draw(results, canvas, width, Theme::of(dark)),
        )
    }
}
