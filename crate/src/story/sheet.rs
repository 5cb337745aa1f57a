//! All that the page shows of a scenario before running it.

use serde::Serialize;

use super::Outline;
use crate::controls::Controls;
use crate::scenario::{Scenario, link};
use crate::time::three_digits;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sheet {
    pub title: String,
    pub json: String,
    /// The scenario as a link's fragment, without the `#`.
    pub link: String,
    pub controls: Controls,
    pub outline: Outline,
    /// `max_events` in words, if it is above the default and so needs the reader's consent.
    pub raised_limit: Option<String>,
}

impl Sheet {
    pub fn of(scenario: &Scenario) -> Self {
        let title = scenario.title.as_deref().filter(|title| !title.trim().is_empty());
        let raised = scenario.max_events > Scenario::DEFAULT_MAX_EVENTS;
        let [asked, usual] =
            [scenario.max_events, Scenario::DEFAULT_MAX_EVENTS].map(|n| three_digits(n as f64));
        Self {
            title: title.unwrap_or("Untitled scenario").into(),
            json: scenario.to_json(),
            link: link::encode(scenario),
            controls: Controls::of(scenario),
            outline: Outline::of(scenario),
            raised_limit: raised.then(|| format!("{asked} events, where the usual limit is {usual}")),
        }
    }
}
