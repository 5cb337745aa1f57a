//! The Rust side of `run_scenario`. `www/module/gilscope.ts` is the side that users call.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::run::{Run, run};
use crate::scenario;
use crate::time::{MILLISECOND, Nanos};
use crate::timeline::Timeline;

/// Runs a scenario, and returns its `Report`.
#[wasm_bindgen]
pub fn run_for_report(scenario: &str) -> Result<JsValue, JsError> {
    plain(&run(&scenario::read(scenario)?))
}

/// Runs a scenario, and returns its `Report` and an `Excerpt` of its timeline as a pair.
#[wasm_bindgen]
pub fn run_for_spans(scenario: &str, from_ms: f64, to_ms: f64) -> Result<JsValue, JsError> {
    let mut run = Run::new(&scenario::read(scenario)?);
    let mut timeline = Timeline::new(run.cast());
    run.advance(u64::MAX, &mut timeline);
    timeline.extend_to(run.now());
    let excerpt = timeline.excerpt(nanos(from_ms)..nanos(to_ms)).map_err(|fault| {
        JsError::new(&format!(
            "options.spans: {fault} Ask for a range, such as {{ from_ms: 0, to_ms: 100 }}."
        ))
    })?;
    plain(&(run.report(), excerpt))
}

fn nanos(millis: f64) -> Nanos {
    (millis * MILLISECOND as f64).round() as Nanos
}

/// The same value as parsing the CLI's JSON gives: `null` for `None`, and no `Map` or `BigInt`.
fn plain(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

#[wasm_bindgen]
pub fn version() -> String {
    env!("CARGO_PKG_VERSION").into()
}
