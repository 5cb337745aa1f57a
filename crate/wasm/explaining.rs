//! The causes of a wait, from a detailed replay of a playground's run. Times are nanoseconds.
//! The page opens on them, so they cannot wait for the second module.

use wasm_bindgen::prelude::*;

use crate::plain;
use crate::playground::Playground;
use gilscope::chart::theme::{Theme, css};
use gilscope::explain::{Inquiry, Place, notable_wait};
use gilscope::time::{self, Nanos};

#[wasm_bindgen]
impl Playground {
    /// Each thread's name and CSS colour, as a pair.
    pub fn roster(&self) -> JsValue {
        let timeline = self.chart().timeline;
        let members = timeline.cast().threads.iter().enumerate().map(|(index, thread)| {
            let [light, dark] =
                [&Theme::LIGHT, &Theme::DARK].map(|theme| css(theme.tenant(timeline.tenant(index))));
            vec![thread.name.clone(), format!("light-dark({light}, {dark})")]
        });
        plain(&members.collect::<Vec<_>>())
    }

    /// The `ThreadSpan` of the wait to explain when none is selected, or null if no thread ever waits.
    pub fn notable_wait(&self) -> JsValue {
        let chart = self.chart();
        plain(&notable_wait(chart.timeline, chart.annotation, chart.view.range()))
    }

    pub fn elapsed(&self) -> f64 {
        self.chart().timeline.elapsed() as f64
    }
}

#[wasm_bindgen]
pub struct WaitReplay(Inquiry);

#[wasm_bindgen]
impl WaitReplay {
    #[wasm_bindgen(constructor)]
    pub fn new(playground: &Playground, thread: u16, at: f64) -> Self {
        Self(Inquiry::new(playground.scenario(), Place { thread, at: at as Nanos }))
    }

    pub fn advance(&mut self, events: u32) -> bool {
        self.0.advance(events.into())
    }

    /// An `Explanation`.
    pub fn into_explanation(self) -> JsValue {
        plain(&self.0.explanation())
    }
}

#[wasm_bindgen]
pub fn readable_time(time: f64) -> String {
    time::readable(time as Nanos)
}
