//! All that the page shows of a scenario before running it.

use serde::Serialize;

use super::{Listing, Outline};
use crate::controls::Controls;
use crate::scenario::{CostOverrides, Guide, Keyword, Provenance, Scenario, guide_to, link};
use crate::time::three_digits;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Sheet {
    pub title: String,
    /// What a reader must know before trusting the figures.
    pub badges: Vec<Badge>,
    pub guide: Option<Guide>,
    pub json: String,
    /// The scenario as a link's fragment, without the `#`.
    pub link: String,
    pub controls: Controls,
    pub outline: Outline,
    pub listings: Vec<Listing>,
    /// `max_events` in words, if it is above the default and so needs the reader's consent.
    pub raised_limit: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Badge {
    pub text: String,
    /// It marks something that exists on no real machine.
    pub unreal: bool,
}

fn badges(Scenario { interpreter, machine, .. }: &Scenario) -> Vec<Badge> {
    let unshipped = interpreter.gil.is_some() || interpreter.refcounts.is_some();
    let unshipped = unshipped.then(|| Badge { text: "Never shipped in CPython".into(), unreal: true });
    let provenance = machine.profile.provenance();
    let overridden = if machine.costs == CostOverrides::default() { "" } else { ", with costs overridden" };
    let text = format!("{} · {}{overridden}", machine.profile.word(), provenance.word());
    unshipped.into_iter().chain([Badge { text, unreal: provenance == Provenance::Idealised }]).collect()
}

impl Sheet {
    pub fn of(scenario: &Scenario) -> Self {
        let title = scenario.title.as_deref().filter(|title| !title.trim().is_empty());
        let raised = scenario.max_events > Scenario::DEFAULT_MAX_EVENTS;
        let [asked, usual] =
            [scenario.max_events, Scenario::DEFAULT_MAX_EVENTS].map(|n| three_digits(n as f64));
        Self {
            title: title.unwrap_or("Untitled scenario").into(),
            badges: badges(scenario),
            guide: guide_to(scenario),
            json: scenario.to_json(),
            link: link::encode(scenario),
            controls: Controls::of(scenario),
            outline: Outline::of(scenario),
            listings: Listing::all(scenario),
            raised_limit: raised.then(|| format!("{asked} events, where the usual limit is {usual}")),
        }
    }
}
