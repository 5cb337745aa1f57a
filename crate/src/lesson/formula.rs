//! Works out figures and claims. Operators stand between spaces, and there are no brackets.

use std::collections::BTreeMap;

use serde_json::Value;

use super::facts::look_up;
use crate::analysis::findings::measures::{millis, percent};
use crate::time::{grouped, three_digits};

/// The name of the run that is on screen. A path with no `name:` before it is about this one.
pub const SHOWN: &str = "";
/// `a ~ b` holds if they differ by no more than this share of `b`.
const ROUGHLY: f64 = 0.1;

type Comparison = fn(f64, f64) -> bool;
const COMPARISONS: [(&str, Comparison); 6] = [
    (" == ", |a, b| a == b),
    (" <= ", |a, b| a <= b),
    (" >= ", |a, b| a >= b),
    (" < ", |a, b| a < b),
    (" > ", |a, b| a > b),
    (" ~ ", |a, b| (a - b).abs() <= ROUGHLY * b.abs()),
];

/// The names of the other runs that a figure or a claim needs.
pub fn runs_in(formula: &str) -> impl Iterator<Item = &str> {
    formula.split(' ').filter_map(|word| Some(word.split_once(':')?.0))
}

/// Each run's facts by its name, or why it could not be run.
#[derive(Default)]
pub struct Runs(pub BTreeMap<String, Result<Value, String>>);

impl Runs {
    pub fn figure(&self, figure: &str) -> Result<String, String> {
        let (formula, style) = figure.split_once(" as ").unwrap_or((figure, ""));
        let number = self.sum(formula)?;
        if !number.is_finite() || number < 0.0 {
            return Err(format!("{formula} is {number}"));
        }
        Ok(match style.trim() {
            "" => three_digits(number),
            "whole" => grouped(number.round()),
            "time" => millis(number).replace(' ', "\u{a0}"),
            "percent" => percent(number),
            "ratio" if number < 10.0 => format!("{number:.1}"),
            "ratio" => three_digits(number.round()),
            other => return Err(format!("\"{other}\" is not whole, time, percent or ratio")),
        })
    }

    pub fn check(&self, claim: &str) -> Result<(), String> {
        let split = |&(sign, holds): &(&str, Comparison)| Some((claim.split_once(sign)?, holds));
        let refuted = |found: String| Err(format!("{claim} is false: {found}"));
        if let Some((path, word)) = claim.strip_suffix('"').and_then(|claim| claim.split_once(" == \"")) {
            let found = self.value(path)?;
            return if found == word { Ok(()) } else { refuted(found.to_string()) };
        }
        let Some(((left, right), holds)) = COMPARISONS.iter().find_map(split) else {
            return self.value(claim).map(drop);
        };
        let (left, right) = (self.sum(left)?, self.sum(right)?);
        if holds(left, right) { Ok(()) } else { refuted(format!("{left} against {right}")) }
    }

    fn sum(&self, formula: &str) -> Result<f64, String> {
        let mut words = formula.split_whitespace();
        let (mut sum, mut product) = (0.0, self.number(words.next())?);
        while let Some(operator) = words.next() {
            let next = self.number(words.next())?;
            match operator {
                "*" => product *= next,
                "/" => product /= next,
                "+" => (sum, product) = (sum + product, next),
                "-" => (sum, product) = (sum + product, -next),
                _ => return Err(format!("\"{operator}\" is not +, -, * or /")),
            }
        }
        Ok(sum + product)
    }

    fn number(&self, word: Option<&str>) -> Result<f64, String> {
        let word = word.ok_or("a formula ends too soon")?;
        word.parse().or_else(|_| self.value(word)?.as_f64().ok_or_else(|| format!("{word} is not a number")))
    }

    fn value(&self, word: &str) -> Result<&Value, String> {
        let (run, path) = word.split_once(':').unwrap_or((SHOWN, word));
        let facts = self.0.get(run).ok_or_else(|| format!("no run is named \"{run}\""))?;
        look_up(facts.as_ref()?, path).ok_or_else(|| format!("the run has no {word}"))
    }
}
