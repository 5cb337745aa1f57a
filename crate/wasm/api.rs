//! The Rust side of `run_scenario`. `www/module/gilscope.ts` is the side that users call.

use wasm_bindgen::prelude::*;

use crate::plain;
use gilscope::analysis::Outcome;
use gilscope::events::Sink;
use gilscope::run::Run;
use gilscope::scenario;
use gilscope::time::{MILLISECOND, Nanos};
use gilscope::timeline::Timeline;

/// Runs a scenario, and returns its `Report`.
#[wasm_bindgen]
pub fn run_for_report(scenario: &str) -> Result<JsValue, JsError> {
    let mut run = Run::new(&scenario::read(scenario)?);
    finish(&mut run, &mut ());
    Ok(plain(&run.report()))
}

/// Runs a scenario, and returns its `Report` and an `Excerpt` of its timeline as a pair.
#[wasm_bindgen]
pub fn run_for_spans(scenario: &str, from_ms: f64, to_ms: f64) -> Result<JsValue, JsError> {
    let mut run = Run::new(&scenario::read(scenario)?);
    let mut timeline = Timeline::new(run.cast());
    finish(&mut run, &mut timeline);
    timeline.extend_to(run.now());
    let excerpt = timeline.excerpt(nanos(from_ms)..nanos(to_ms)).map_err(|fault| {
        JsError::new(&format!(
            "options.spans: {fault} Ask for a range, such as {{ from_ms: 0, to_ms: 100 }}."
        ))
    })?;
    Ok(plain(&(run.report(), excerpt)))
}

/// Browsers start wasm in quickly compiled, slow code, and switch to the fast code only when a function
/// is next called. So the simulator's loop is left and entered often, by a call that cannot be inlined.
fn finish<S: Sink>(run: &mut Run, sink: &mut S) {
    const EVENTS_PER_CALL: u64 = 2_000;
    let advance = std::hint::black_box(Run::advance as fn(&mut Run, u64, &mut S) -> Option<Outcome>);
    while advance(run, EVENTS_PER_CALL, sink).is_none() {}
}

fn nanos(millis: f64) -> Nanos {
    (millis * MILLISECOND as f64).round() as Nanos
}
