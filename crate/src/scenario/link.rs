//! Scenarios as link fragments: `s=1.` and the JSON, raw-deflated, in unpadded base64url.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

use super::{Diagnostics, Scenario, limits, read};

const LINK_VERSION: u32 = 1;
const BEST_COMPRESSION: u8 = 9;
const CUT_OFF: &str = "This link was cut off or damaged. Copy the whole of it again.";

/// The fragment, without its `#`.
pub fn encode(scenario: &Scenario) -> String {
    let json = serde_json::to_vec(scenario).expect("a scenario's keys are all text");
    format!("s={LINK_VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec(&json, BEST_COMPRESSION)))
}

/// Whether `text` is a link or fragment that carries a scenario, sound or not.
pub fn holds_scenario(text: &str) -> bool {
    payload(text).is_some()
}

/// Reads a whole link, or only its fragment.
pub fn decode(link: &str) -> Result<Scenario, Diagnostics> {
    let payload =
        payload(link).ok_or_else(|| Diagnostics::of("This link holds no scenario: it has no \"#s=\"."))?;
    read(&inflate(&payload).map_err(Diagnostics::of)?)
}

fn payload(link: &str) -> Option<String> {
    let link = percent_encoding::percent_decode_str(link.trim()).decode_utf8_lossy();
    let fragment = link.rsplit('#').next()?;
    fragment.split('&').find_map(|pair| pair.strip_prefix("s=")).map(str::to_owned)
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
