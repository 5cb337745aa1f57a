//! Builds a sentence out of plain words, names and code.

use serde::Serialize;

/// A run of text in one style. Names are the user's own, so they never pass through markup.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "style", content = "text", rename_all = "snake_case")]
pub enum Phrase {
    Plain(String),
    Name(String),
    Code(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence(pub Vec<Phrase>);

#[inline(never)]
pub fn say(words: impl Into<String>) -> Sentence {
    Sentence::default().say(words)
}

#[inline(never)]
pub fn name(name: &str) -> Sentence {
    Sentence::default().name(name)
}

impl Sentence {
    fn with(mut self, phrase: Phrase) -> Self {
        self.0.push(phrase);
        self
    }

    #[inline(never)]
    pub fn say(self, words: impl Into<String>) -> Self {
        self.with(Phrase::Plain(words.into()))
    }

    pub fn name(self, name: &str) -> Self {
        self.with(Phrase::Name(name.into()))
    }

    pub fn code(self, code: &str) -> Self {
        self.with(Phrase::Code(code.into()))
    }

    pub fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(Phrase::Plain(text) | Phrase::Name(text) | Phrase::Code(text))| &**text).collect()
    }
}
