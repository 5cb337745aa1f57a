//! A survey in words, for the page.

use serde::Serialize;

use super::plot::MISSES_NUMBERED;
use super::{Figure, Survey};
use crate::analysis::findings::measures::millis;
use crate::scenario::link;
use crate::time::three_digits;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summary {
    pub cases_done: usize,
    pub cases: usize,
    pub scores: Vec<SetScore>,
    /// Indices of the worst misses, in the order that the plot numbers them.
    pub worst: Vec<usize>,
    pub misses: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SetScore {
    pub name: String,
    pub figures: usize,
    /// Each value with its label.
    pub numbers: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub set: String,
    pub case: String,
    pub quantity: String,
    pub measured: String,
    pub band: String,
    pub predicted: String,
    /// Such as `+3.1%`.
    pub error: String,
    /// Such as `1.4× above its band`, if it is outside.
    pub miss: Option<String>,
    /// The fragment that opens the run with the predicted value.
    pub link: String,
}

impl Summary {
    pub fn of(survey: &Survey) -> Self {
        let set_score = |(set, name): (usize, &String)| {
            let values = survey.score(set).map_or(["…"; 3].map(String::from), |score| {
                let worst = if score.worst_factor > 1.0 { times(score.worst_factor) } else { "None".into() };
                [percent(score.in_band), percent(score.median_error), worst]
            });
            let labels = ["in band", "median error", "worst miss"].map(String::from);
            let figures = survey.figures().iter().filter(|figure| figure.set == set).count();
            SetScore { name: name.clone(), figures, numbers: values.into_iter().zip(labels).collect() }
        };
        let ((cases_done, cases), mut worst) = (survey.progress(), survey.misses());
        let misses = worst.len();
        worst.truncate(MISSES_NUMBERED);
        Self {
            cases_done,
            cases,
            scores: survey.sets().iter().enumerate().map(set_score).collect(),
            worst,
            misses,
        }
    }
}

impl Entry {
    /// `None` until the figure has been predicted.
    pub fn of(survey: &Survey, index: usize) -> Option<Self> {
        let figure = survey.figures().get(index)?;
        let prediction = figure.prediction?;
        let written = |value: f64| match value {
            f64::INFINITY => "endless".into(),
            _ if figure.path.contains("_ms") => millis(value),
            _ => three_digits(value),
        };
        let (sign, side) = if prediction.value < figure.measured { ("−", "below") } else { ("+", "above") };
        Some(Self {
            set: survey.sets()[figure.set].clone(),
            case: survey.case_name(figure).into(),
            quantity: quantity(figure),
            measured: written(figure.measured),
            band: format!("{} to {}", written(*figure.band.start()), written(*figure.band.end())),
            predicted: written(prediction.value),
            error: format!("{sign}{}", percent(prediction.error)),
            miss: (!prediction.is_in_band()).then(|| format!("{} {side} its band", times(prediction.factor))),
            link: link::encode(&survey.scenario(figure)?),
        })
    }
}

fn quantity(figure: &Figure) -> String {
    let rank = |key| if key == "p50" { "median" } else { key };
    match figure.path.split('.').collect::<Vec<_>>()[..] {
        ["elapsed_ms"] => "time to finish".into(),
        ["groups", name, "loops"] => format!("passes by {name}"),
        ["groups", name, "loop_ms", key] => format!("{} pass of {name}", rank(key)),
        ["clients", name, "per_second"] => format!("{name} requests a second"),
        ["clients", name, "latency_ms", key] => format!("{} latency of {name}", rank(key)),
        _ => figure.path.clone(),
    }
}

fn percent(share: f64) -> String {
    match share * 100.0 {
        f64::INFINITY => "∞".into(),
        large @ 100.0.. => format!("{}%", three_digits(large)),
        small => format!("{small:.1}%"),
    }
}

fn times(factor: f64) -> String {
    if factor.is_finite() { format!("{}×", three_digits(factor)) } else { "∞".into() }
}
