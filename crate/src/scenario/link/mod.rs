//! Scenarios as link fragments: `s=1.` and the JSON, raw-deflated, in unpadded base64url.

mod pairs;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

pub use pairs::{Extras, Settings, extras, fragment, settings};

use super::{Diagnostics, Scenario, limits, read};
use pairs::{Pairs, SCENARIO, VERSION};

const LINK_VERSION: u32 = 1;
const BEST_COMPRESSION: u8 = 9;
const CUT_OFF: &str = "This link was cut off or damaged. Copy the whole of it again.";

/// The scenario's pair, which a fragment begins with.
pub fn encode(scenario: &Scenario) -> String {
    let json = serde_json::to_vec(scenario).expect("a scenario's keys are all text");
    format!("s={LINK_VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec(&json, BEST_COMPRESSION)))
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
    let (version, data) = payload.split_once('.').ok_or(CUT_OFF)?;
    match version.parse::<u32>() {
        Ok(LINK_VERSION) => {}
        Ok(newer) if newer > LINK_VERSION => {
            return Err(format!(
                "This link is in format version {newer}, from a newer gilscope than this one."
            ));
        }
        _ => return Err(CUT_OFF.to_owned()),
    }
    // Chats and Markdown leave their punctuation on the end of a link.
    let data = data.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    let deflated = URL_SAFE_NO_PAD.decode(data).map_err(|_| CUT_OFF)?;
    let json =
        decompress_to_vec_with_limit(&deflated, limits::TEXT_BYTES).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => "This link's scenario is over the limit of 1 MB.",
            _ => CUT_OFF,
        })?;
    String::from_utf8(json).map_err(|_| CUT_OFF.to_owned())
}
