//! Sweeps and advice, and the runs that they are made of. Jobs and their samples cross between workers as text.

use gilscope::chart::Theme;
use gilscope::explore::advice::Advising;
use gilscope::explore::sweep::{Sweep, SweepMenus, SweepPlan};
use gilscope::explore::{Batch, Job, Trials};
use gilscope::plots::sweep::{MOST_CURVES, SweepPlot};
use gilscope::scenario::{Diagnostics, Scenario, read};
use serde_json::json;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::drawing::{Drawn, draw_on};
use crate::thrown;

fn record(batch: &mut impl Batch, index: usize, samples: &str) {
    batch.record(index, serde_json::from_str(samples).expect("the page passes on samples as it got them"));
}

fn allowed_events(consent: bool) -> u64 {
    if consent { u64::MAX } else { Scenario::DEFAULT_MAX_EVENTS }
}

#[wasm_bindgen]
pub struct RunningJob(Trials);

#[wasm_bindgen]
impl RunningJob {
    #[wasm_bindgen(constructor)]
    pub fn new(job: &str) -> Result<Self, String> {
        Job::from_text(job).map(|job| Self(Trials::new(job))).map_err(thrown)
    }

    pub fn advance(&mut self, events: u32) -> bool {
        self.0.advance(events.into())
    }

    pub fn samples(&self) -> String {
        json!(self.0.samples).to_string()
    }
}

#[wasm_bindgen]
pub struct AdviceBatch(Advising);

#[wasm_bindgen]
impl AdviceBatch {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, consent: bool) -> Result<Self, String> {
        Ok(Self(Advising::new(&read(scenario).map_err(thrown)?, allowed_events(consent))))
    }

    pub fn jobs(&self) -> usize {
        self.0.jobs()
    }

    pub fn job(&self, index: usize) -> String {
        self.0.job(index).to_text()
    }

    pub fn record(&mut self, index: usize, samples: &str) {
        record(&mut self.0, index, samples);
    }

    /// An `Advice`. A figure that the scenario does not have gives way to the default.
    pub fn advice(&self, figure: Option<String>) -> Result<String, String> {
        let advice = self.0.advice(figure.as_deref()).or_else(|_| self.0.advice(None));
        advice.map(|advice| json!(advice).to_string()).map_err(thrown)
    }
}

/// The `SweepPlan` that a setting or a plan's JSON comes to for this scenario, and its `SweepMenus`, as a pair.
#[wasm_bindgen]
pub fn sweep_form(scenario: &str, setting: &str) -> Result<String, String> {
    let scenario = read(scenario).map_err(thrown)?;
    let plan =
        SweepPlan::from_setting(setting).and_then(|plan| plan.kept_for(&scenario).with_defaults(&scenario));
    Ok(json!((plan.map_err(thrown)?, SweepMenus::of(&scenario))).to_string())
}

#[wasm_bindgen]
pub fn sweep_setting(plan: &str) -> Result<String, String> {
    SweepPlan::from_setting(plan).map(|plan| plan.to_setting()).map_err(thrown)
}

#[wasm_bindgen]
pub struct SweepBatch {
    sweep: Sweep,
    consent: bool,
    width: f64,
}

#[wasm_bindgen]
impl SweepBatch {
    #[wasm_bindgen(constructor)]
    pub fn new(scenario: &str, plan: &str, consent: bool) -> Result<Self, String> {
        let sweep =
            read(scenario).and_then(|scenario| Sweep::unchecked(&scenario, SweepPlan::from_setting(plan)?));
        let batch = Self { sweep: sweep.map_err(thrown)?, consent, width: 0.0 };
        if batch.plot().curves() > MOST_CURVES {
            let message = format!("A plot holds {MOST_CURVES} curves. Give the second field fewer values.");
            return Err(thrown(Diagnostics::of(message)));
        }
        Ok(batch)
    }

    /// Every point must pass before the batch is used.
    pub fn check(&self, point: usize) -> Result<(), String> {
        self.sweep.check(point).map_err(thrown)
    }

    fn plot(&self) -> SweepPlot<'_> {
        SweepPlot::new(&self.sweep, self.width)
    }

    pub fn jobs(&self) -> usize {
        self.sweep.jobs()
    }

    pub fn job(&self, index: usize) -> String {
        let mut job = self.sweep.job(index);
        job.scenario.max_events = job.scenario.max_events.min(allowed_events(self.consent));
        job.to_text()
    }

    pub fn record(&mut self, index: usize, samples: &str) {
        record(&mut self.sweep, index, samples);
    }

    pub fn scenario(&self, point: usize) -> String {
        self.sweep.job(point).scenario.to_json()
    }

    /// The headings, and then a row for each point.
    pub fn table(&self) -> String {
        json!(self.sweep.table()).to_string()
    }

    pub fn notes(&self) -> Vec<String> {
        self.sweep.notes()
    }

    pub fn draw(
        &mut self,
        canvas: HtmlCanvasElement,
        width: f64,
        pixel_ratio: f64,
        dark: bool,
        chosen: Option<usize>,
    ) -> Drawn {
        self.width = width;
        let plot = self.plot();
        draw_on(
            canvas,
            width,
            pixel_ratio,
            |_| plot.height(),
            |canvas| plot.draw(canvas, chosen, Theme::of(dark)),
        )
    }

    pub fn nearest(&self, x: f64, y: f64) -> Option<usize> {
        self.plot().nearest((x, y))
    }

    pub fn neighbour(&self, point: usize, right: isize, down: isize) -> usize {
        self.plot().neighbour(point, right, down)
    }

    /// A `Tooltip` with its `x` and `y`: those of the point's place nearest to the ones given.
    pub fn tooltip(&self, point: usize, x: f64, y: f64) -> String {
        let (mut tooltip, (x, y)) = (json!(self.plot().tooltip(point)), self.plot().place_of(point, (x, y)));
        (tooltip["x"], tooltip["y"]) = (json!(x), json!(y));
        tooltip.to_string()
    }
}
