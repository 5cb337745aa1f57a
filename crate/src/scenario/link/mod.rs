//! Scenarios as link fragments: `s=` and the packed JSON.

pub(crate) mod packing;
mod pairs;

pub use pairs::{Extras, Settings, extras, fragment, settings};

use super::{Diagnostics, Scenario, limits, read};
use packing::Unreadable;
use pairs::{Pairs, SCENARIO, VERSION};

/// The scenario's pair, which a fragment begins with.
pub fn encode(scenario: &Scenario) -> String {
    format!("{SCENARIO}={}", packing::pack(crate::text::json(scenario).as_bytes()))
}

/// Whether `text` is a link or fragment that carries a scenario, sound or not.
pub fn holds_scenario(text: &str) -> bool {
    Pairs::of(text).get(SCENARIO).is_some()
}

/// Reads the scenario in a whole link, or in only its fragment.
pub fn decode(link: &str) -> Result<Scenario, Diagnostics> {
    let pairs = Pairs::of(link);
    let payload = pairs
        .get(SCENARIO)
        .ok_or_else(|| Diagnostics::of("This link holds no scenario: it has no \"#s=\"."))?;
    read(&inflate(payload).map_err(Diagnostics::of)?).map_err(|faults| match pairs.newer_maker() {
        // Its new fields would be reported as misspellings, which hides the real cause.
        Some(maker) => Diagnostics::of(format!(
            "This link is from gilscope {maker}, a newer gilscope than this one ({VERSION}), which cannot read it."
        )),
        None => faults,
    })
}

/// The page's address for a scenario. `base` is where the site is served from.
pub fn address(base: &str, scenario: &Scenario, settings: &Settings) -> Result<String, Diagnostics> {
    let base = base.trim().split('#').next().unwrap_or_default();
    let scheme = base.split_once("://").filter(|(_, rest)| !rest.is_empty()).map(|(scheme, _)| scheme);
    if !scheme.is_some_and(|scheme| ["http", "https"].contains(&&*scheme.to_ascii_lowercase())) {
        return Err(Diagnostics::of(format!(
            "\"{base}\" is not a web address. Give the one that gilscope is served from, with its http:// or https://."
        )));
    }
    // Without its slash, a folder's page would look for its files one level up.
    let slash = if base.ends_with('/') || base.ends_with(".html") || base.contains('?') { "" } else { "/" };
    Ok(format!("{}{slash}#{}", base.replace(' ', "%20"), fragment(&encode(scenario), settings)))
}

fn inflate(payload: &str) -> Result<String, String> {
    packing::unpack(payload, limits::TEXT_BYTES).map_err(|fault| match fault {
        Unreadable::NewerFormat(newer) => {
            format!("This link is in format version {newer}, from a newer gilscope than this one.")
        }
        Unreadable::TooLong => "This link's scenario is over the limit of 1 MB.".into(),
        Unreadable::NotPacked | Unreadable::Damaged => {
            "This link was cut off or damaged. Copy the whole of it again.".into()
        }
    })
}
