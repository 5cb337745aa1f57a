//! What is wrong with an input, in the same words on every interface.

use std::fmt;

use serde::Serialize;

use crate::text::lowercase;

/// More faults than this are counted but not listed.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagnostic {
    /// The field at fault, such as `threads[0].steps[1].python`. Empty when it is the whole input.
    pub path: String,
    pub message: String,
    /// Where the field is in the text, counting from 1.
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Diagnostics {
    pub listed: Vec<Diagnostic>,
    #[serde(skip)]
    unlisted: usize,
}

impl Diagnostics {
    /// One fault in the input as a whole.
    #[inline(never)]
    pub fn of(message: impl Into<String>) -> Self {
        let mut faults = Self::default();
        faults.add("", message);
        faults
    }

    pub fn add(&mut self, path: &str, message: impl Into<String>) {
        let fault = Diagnostic { path: path.to_owned(), message: message.into(), line: None };
        if self.listed.contains(&fault) {
            return;
        }
        if self.has_room() {
            self.listed.push(fault);
        } else {
            self.unlisted += 1;
        }
    }

    /// Whether another fault would be listed, and so is worth the search for a suggestion.
    pub fn has_room(&self) -> bool {
        self.listed.len() < MOST_LISTED
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        out.write_str(&self.message)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.listed.iter().map(Diagnostic::to_string).collect();
        out.write_str(&lines.join("\n"))?;
        if self.unlisted > 0 {
            write!(out, "\nand {} more", self.unlisted)?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostics {}

/// The user's text in quotes, cut short so that a message stays readable.
pub fn quoted(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let shown: String =
        text.chars().take(MOST_CHARS).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    let ellipsis = if text.chars().nth(MOST_CHARS).is_some() { "…" } else { "" };
    format!("\"{shown}{ellipsis}\"")
}

/// Points from a word that is not known to the one that was probably meant, or else to all of them.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggestion_among(word, &Vec::from_iter(known))
}

fn suggestion_among(word: &str, known: &[&str]) -> String {
    const MOST_OFFERED: usize = 30;
    const ALIKE: f64 = 0.8;
    let word: String = lowercase(word).chars().take(100).collect();
    let likeness = |other: &str| match word.len() > 3 && other.contains(&word) {
        true => 1.0,
        false => strsim::jaro_winkler(&word, &lowercase(other)),
    };
    let nearest = known.iter().rev().map(|other| (likeness(other), other)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        None => "None is defined.".to_owned(),
        Some((score, other)) if score >= ALIKE => format!("Did you mean {}?", quoted(other)),
        Some(_) => {
            let offered: Vec<String> = known.iter().take(MOST_OFFERED).map(|other| quoted(other)).collect();
            format!("Use one of {}.", offered.join(", "))
        }
    }
}
