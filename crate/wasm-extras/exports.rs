//! Makes the files of the Export menu. Each runs the scenario again, a slice at a time.

use gilscope::chart::{Theme, View};
use gilscope::formats::spans::Collector;
use gilscope::formats::svg::{self, Picture};
use gilscope::formats::{csv, trace};
use gilscope::run::Run;
use gilscope::scenario::{Scenario, read};
use gilscope::story::Study;
use gilscope::time::Nanos;
use wasm_bindgen::prelude::*;

use crate::thrown;

enum Work {
    Picture(Box<Study>, Picture),
    Spans(Box<Collector>),
    Trace(Box<Collector>),
    Figures(Box<Run>),
}

#[wasm_bindgen]
pub struct Export {
    scenario: Scenario,
    work: Work,
}

/// `stretch` is a link's `view`. Without one, it is the whole run.
fn collector(scenario: &Scenario, stretch: Option<String>) -> Box<Collector> {
    let range = stretch.as_deref().and_then(View::from_setting).map_or(0..Nanos::MAX, View::range);
    Box::new(Collector::new(scenario, range))
}

#[wasm_bindgen]
impl Export {
    fn new(scenario: &str, work: impl FnOnce(&Scenario) -> Work) -> Result<Self, String> {
        let scenario = read(scenario).map_err(thrown)?;
        Ok(Self { work: work(&scenario), scenario })
    }

    /// `settings` is the JSON text of a link's settings.
    pub fn svg(
        scenario: &str,
        settings: &str,
        width: u32,
        dark: bool,
        transparent: bool,
    ) -> Result<Self, String> {
        let settings = serde_json::from_str(settings).expect("every setting is text");
        let picture = Picture { settings, width, theme: Theme::of(dark), transparent, thumbnail: false };
        Self::new(scenario, |scenario| Work::Picture(Box::new(Study::new(scenario.clone())), picture))
    }

    pub fn spans(scenario: &str, stretch: Option<String>) -> Result<Self, String> {
        Self::new(scenario, |scenario| Work::Spans(collector(scenario, stretch)))
    }

    pub fn trace(scenario: &str, stretch: Option<String>) -> Result<Self, String> {
        Self::new(scenario, |scenario| Work::Trace(collector(scenario, stretch)))
    }

    pub fn figures(scenario: &str) -> Result<Self, String> {
        Self::new(scenario, |scenario| Work::Figures(Box::new(Run::new(scenario))))
    }

    /// True when it is ready to finish.
    pub fn advance(&mut self, events: u32) -> bool {
        match &mut self.work {
            Work::Picture(study, _) => study.advance(events.into()),
            Work::Spans(collector) | Work::Trace(collector) => collector.advance(events.into()),
            Work::Figures(run) => run.advance(events.into(), &mut ()).is_some(),
        }
    }

    /// The file's bytes. This frees the export.
    pub fn finish(self) -> Result<Vec<u8>, String> {
        let text = match self.work {
            Work::Picture(study, picture) => Ok(svg::chart_of(&study, &picture)),
            Work::Spans(collector) => collector.finish().and_then(|spans| csv::spans(&spans)),
            Work::Trace(collector) => {
                collector.finish().and_then(|spans| trace::trace(&self.scenario, &spans))
            }
            Work::Figures(run) => Ok(csv::figures(&run.report())),
        };
        text.map(String::into_bytes).map_err(thrown)
    }
}
