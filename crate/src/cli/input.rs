//! Finds the scenario that an argument stands for.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::formats::text_of;
use crate::scenario::{Diagnostics, Scenario, limits, link, presets, read};

/// `max_events` is the user's own budget, if they gave one. Without it, a link cannot raise the default.
pub fn load(argument: &str, max_events: Option<u64>) -> Result<Scenario, Diagnostics> {
    let mut scenario = find(argument)?;
    if max_events.is_none() && is_link(argument) && scenario.max_events > Scenario::DEFAULT_MAX_EVENTS {
        super::warn(format!(
            "This link asks for more work than the default. Allow it with --max-events {}.",
            scenario.max_events
        ));
        scenario.max_events = Scenario::DEFAULT_MAX_EVENTS;
    }
    Ok(Scenario { max_events: max_events.unwrap_or(scenario.max_events), ..scenario })
}

/// What a link has on screen. A file or a preset has nothing.
pub fn settings_in(argument: &str) -> link::Settings {
    if is_link(argument) { link::extras(argument).settings } else { link::Settings::new() }
}

fn is_link(argument: &str) -> bool {
    !Path::new(argument).exists() && (link::holds_scenario(argument) || argument.contains("://"))
}

fn find(argument: &str) -> Result<Scenario, Diagnostics> {
    if argument == "-" {
        return read(&text_from(Ok(io::stdin()), "standard input")?);
    }
    let path = Path::new(argument);
    if path.exists() && !path.is_dir() {
        return read(&text_in(path)?);
    }
    if is_link(argument) {
        return link::decode(argument);
    }
    presets::find(argument).ok_or_else(|| {
        if path.is_dir() {
            return Diagnostics::of(format!("{argument} is a folder. Name a scenario file in it."));
        }
        let names: Vec<&str> = presets::ALL.iter().map(|preset| preset.name).collect();
        Diagnostics::of(format!(
            "There is no file or preset named {argument}. The presets are: {}.",
            names.join(", ")
        ))
    })
}

pub fn text_in(path: &Path) -> Result<String, Diagnostics> {
    text_from(File::open(path), &path.to_string_lossy())
}

fn text_from(source: io::Result<impl Read>, name: &str) -> Result<String, Diagnostics> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to refuse it.
    source
        .and_then(|source| source.take(limits::TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostics::of(format!("Cannot read {name}: {error}.")))?;
    if bytes.len() > limits::TEXT_BYTES {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    text_of(&bytes, name).map(str::to_owned)
}
