//! Reads and edits scenarios for the page, which keeps each one as JSON text.

use wasm_bindgen::prelude::*;

use crate::plain;
use gilscope::controls::Control;
use gilscope::scenario::{self, Diagnostics, Keyword, Scenario, link, presets};
use gilscope::story::Sheet;

fn sheet(scenario: Result<Scenario, Diagnostics>) -> Result<JsValue, JsValue> {
    scenario.map(|scenario| plain(&Sheet::of(&scenario))).map_err(|faults| plain(&faults))
}

/// Returns a `Sheet`, or throws a list of `Diagnostic`s, as the next two do.
#[wasm_bindgen]
pub fn sheet_from_json(json: &str) -> Result<JsValue, JsValue> {
    sheet(scenario::read(json))
}

/// An address that holds no scenario opens on the convoy effect.
#[wasm_bindgen]
pub fn sheet_from_link(fragment: &str) -> Result<JsValue, JsValue> {
    if link::holds_scenario(fragment) {
        return sheet(link::decode(fragment));
    }
    sheet(Ok(presets::find("convoy").expect("the convoy effect is a preset")))
}

#[wasm_bindgen]
pub fn sheet_with_budget(json: &str, events: f64) -> Result<JsValue, JsValue> {
    sheet(scenario::read(json).map(|scenario| Scenario { max_events: events as u64, ..scenario }))
}

/// Returns a `Sheet` and a list of what else had to change, as a pair.
#[wasm_bindgen]
pub fn sheet_with_control(json: &str, control: &str, typed: &str) -> Result<JsValue, JsValue> {
    let control = Control::from_word(control).expect("the page passes on a control as it got it");
    let edit =
        scenario::read(json).and_then(|scenario| control.set(&scenario, typed).map_err(Diagnostics::of));
    edit.map(|edit| plain(&(Sheet::of(&edit.scenario), edit.side_effects))).map_err(|faults| plain(&faults))
}

/// Pairs of a heading and a `Sheet`, in the menu's order.
#[wasm_bindgen]
pub fn preset_sheets() -> Vec<JsValue> {
    presets::ALL.iter().map(|preset| plain(&(preset.heading, Sheet::of(&preset.scenario())))).collect()
}
