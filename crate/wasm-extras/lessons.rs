//! Holds a lesson's words to a run, for the page and for the build. Every argument and result is JSON text.

use gilscope::chart::{Theme, View};
use gilscope::formats::svg::{self, Picture};
use gilscope::lesson::{Sitting, apply};
use gilscope::scenario::{Diagnostics, read};
use serde_json::{from_str, json};
use wasm_bindgen::prelude::*;

use crate::thrown;

fn refused(fault: impl ToString) -> String {
    thrown(Diagnostics::of(fault.to_string()))
}

/// The scenario after a `Change`.
#[wasm_bindgen]
pub fn lesson_change(scenario: &str, change: &str) -> Result<String, String> {
    let change: Vec<_> = from_str(change).map_err(refused)?;
    Ok(apply(&read(scenario).map_err(thrown)?, &change).map_err(refused)?.to_json())
}

/// A few lanes with no words, as SVG.
#[wasm_bindgen]
pub fn lesson_thumbnail(scenario: &str, settings: &str, width: u32, dark: bool) -> Result<String, String> {
    let settings = from_str(settings).map_err(refused)?;
    let picture = Picture { settings, width, theme: Theme::of(dark), transparent: true, thumbnail: true };
    Ok(svg::chart(&read(scenario).map_err(thrown)?, &picture))
}

#[wasm_bindgen]
pub struct LessonSitting(Sitting);

#[wasm_bindgen]
impl LessonSitting {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, runs: &str, passages: &str) -> Result<Self, String> {
        let (runs, passages) = (from_str(runs).map_err(refused)?, from_str(passages).map_err(refused)?);
        Ok(Self(Sitting::new(&read(scenario).map_err(thrown)?, &runs, passages)))
    }

    /// True when the verdicts are ready.
    pub fn advance(&mut self, events: u32) -> bool {
        self.0.advance(events.into())
    }

    /// A `Verdict` for each passage.
    pub fn verdicts(&self) -> String {
        json!(self.0.verdicts()).to_string()
    }

    /// A `Pointing` or null, for a chart that shows these times.
    pub fn point(&self, pointer: &str, from: f64, to: f64) -> String {
        json!(self.0.point(pointer, View { from, to })).to_string()
    }
}
