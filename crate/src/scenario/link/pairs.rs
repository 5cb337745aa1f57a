//! The `key=value` pairs of a fragment: the scenario, what was on screen, and the version that made it.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

use crate::order::map_of;

pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const SCENARIO: &str = "s";
const LESSON: &str = "lesson";
/// The version comes last, and this before any settings, so that a cut among them shows.
const MORE: &str = "more";
const MAKER: &str = "v";
/// A mail filter may encode a link that a chat has already encoded.
const MOST_ENCODINGS: usize = 3;
/// What is left is safe in HTML, Markdown and reStructuredText.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',').remove(b':');

pub type Settings = BTreeMap<String, String>;

/// What a link has besides its scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Extras {
    pub settings: Settings,
    /// What its reader should be told.
    pub remarks: Vec<String>,
}

pub fn settings(keys: Vec<String>, values: Vec<String>) -> Settings {
    map_of(keys.into_iter().zip(values))
}

/// A whole fragment, without the `#`. Empty settings are left out.
pub fn fragment(scenario_pair: &str, settings: &Settings) -> String {
    let escaped = |text| utf8_percent_encode(text, ESCAPED);
    let given = settings.iter().filter(|(_, value)| !value.is_empty());
    let pairs: String = given.map(|(key, value)| format!("&{}={}", escaped(key), escaped(value))).collect();
    let more = if pairs.is_empty() { String::new() } else { format!("&{MORE}") };
    format!("{scenario_pair}{more}{pairs}&{MAKER}={VERSION}")
}

pub fn extras(link: &str) -> Extras {
    let mut pairs = Pairs::of(link);
    let mut remarks = Vec::new();
    if pairs.get(MORE).is_some() && pairs.maker().is_none() {
        // The last pair may be only the start of one, and would mean something else.
        pairs.0.pop();
        remarks.push("This link was cut off. Its scenario is whole, but some of its view is missing.".into());
    }
    if let Some(maker) = pairs.maker().filter(|&maker| maker != VERSION) {
        let age = if pairs.newer_maker().is_some() { "a newer" } else { "an older" };
        remarks.push(format!(
            "This link was made with {age} gilscope, {maker}, and this is {VERSION}. \
             The scenario is the same, but the figures may have changed."
        ));
    }
    let settings = pairs.0.into_iter().filter(|(key, _)| ![SCENARIO, MORE, MAKER, ""].contains(&&**key));
    Extras { settings: map_of(settings), remarks }
}

pub(super) struct Pairs(Vec<(String, String)>);

impl Pairs {
    /// Undoes what chats, mail and HTML do to a link.
    pub fn of(link: &str) -> Self {
        let layers = std::iter::successors(Some(link.trim().to_owned()), |link| Some(decoded(link)));
        let is_plain = |link: &String| {
            split(link).any(|(key, value)| [SCENARIO, LESSON].contains(&key) && !value.contains('%'))
        };
        let plain = layers.take(MOST_ENCODINGS + 1).find(is_plain);
        let pairs = split(plain.as_deref().unwrap_or(link.trim()));
        let mut pairs: Vec<_> = pairs.map(|(key, value)| (decoded(key), decoded(value))).collect();
        if let Some((_, last)) = pairs.last_mut() {
            last.truncate(without_punctuation(last).len());
        }
        Self(pairs)
    }

    pub fn get(&self, wanted: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == wanted).map(|(_, value)| &**value)
    }

    fn maker(&self) -> Option<&str> {
        let maker = self.get(MAKER)?.trim_end_matches(['-', '_']);
        numbers(maker).map(|_| maker)
    }

    pub fn newer_maker(&self) -> Option<&str> {
        self.maker().filter(|maker| numbers(maker) > numbers(VERSION))
    }
}

fn split(link: &str) -> impl Iterator<Item = (&str, &str)> {
    let pairs = link.rsplit('#').next().unwrap_or_default().split('&');
    pairs.map(|pair| pair.trim_start_matches("amp;")).map(|pair| pair.split_once('=').unwrap_or((pair, "")))
}

/// A value that is plain JSON keeps its closing bracket.
fn without_punctuation(value: &str) -> &str {
    let closing = [('{', '}'), ('[', ']')].into_iter().find(|(opening, _)| value.starts_with(*opening));
    let is_kept =
        |c: char| c.is_alphanumeric() || "-_".contains(c) || closing.is_some_and(|(_, last)| c == last);
    value.trim_end_matches(|c| !is_kept(c))
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn numbers(version: &str) -> Option<[u32; 3]> {
    let parts: Option<Vec<u32>> =
        version.split('-').next()?.split('.').map(|part| part.parse().ok()).collect();
    parts?.try_into().ok()
}
