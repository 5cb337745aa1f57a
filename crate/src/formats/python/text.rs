//! Spelling things in Python. The author's words only ever become string literals and safe names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use crate::scenario::{Duration, Length};

/// How many standard deviations above its median a normal distribution's 99th percentile is.
const DEVIATIONS_TO_P99: f64 = 2.326_347_874;

/// A literal that Python 2 and 3 read alike, on one line, with nothing invisible in it.
pub fn string(text: &str) -> String {
    let mut literal = String::from("u\"");
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(literal, "\\{c}"),
            ' '..='~' => write!(literal, "{c}"),
            _ if c.is_alphanumeric() => write!(literal, "{c}"),
            '\0'..='\u{ffff}' => write!(literal, "\\u{:04x}", u32::from(c)),
            _ => write!(literal, "\\U{:08x}", u32::from(c)),
        };
    }
    literal + "\""
}

/// Such as `20 * us`.
pub fn seconds(time: Duration) -> String {
    let text = time.to_string();
    let number = text.trim_end_matches(char::is_alphabetic);
    if time.0 == 0 { "0".to_owned() } else { format!("{number} * {}", &text[number.len()..]) }
}

/// An expression for the length, drawn afresh each time that it is evaluated.
pub fn length(length: Length) -> String {
    match length {
        Length::Fixed(time) => seconds(time),
        Length::Exponential(mean) => format!("{} * me.random.expovariate(1)", seconds(mean)),
        Length::Uniform(least, most) => format!("me.random.uniform({}, {})", seconds(least), seconds(most)),
        Length::Lognormal { median, p99 } => {
            let sigma = libm::log(p99.0 as f64 / median.0.max(1) as f64).max(0.0) / DEVIATIONS_TO_P99;
            format!("{} * me.random.lognormvariate(0, {sigma:.4})", seconds(median))
        }
    }
}

/// Gives each named thing a variable. Its ending says what it is, and keeps it apart from Python's words.
#[derive(Default)]
pub struct Variables {
    given: BTreeMap<(String, &'static str), String>,
    taken: BTreeSet<String>,
}

impl Variables {
    /// The variable, and whether this is its first use.
    pub fn name(&mut self, name: &str, kind: &'static str) -> (String, bool) {
        if let Some(known) = self.given.get(&(name.to_owned(), kind)) {
            return (known.clone(), false);
        }
        let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        if !stem.starts_with(|c: char| c.is_ascii_lowercase()) {
            stem.insert_str(0, if stem.is_empty() { "the" } else { "the_" });
        }
        let mut variable = format!("{stem}_{kind}");
        let mut number = self.taken.len();
        while !self.taken.insert(variable.clone()) {
            number += 1;
            variable = format!("{stem}_{number}_{kind}");
        }
        self.given.insert((name.to_owned(), kind), variable.clone());
        (variable, true)
    }
}
