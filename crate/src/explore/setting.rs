//! A comparison's or a sweep's value in a link: `1.` and JSON packed as a scenario is, or plain JSON.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::compare::MOST_RUNS;
use crate::scenario::{Diagnostics, limits};

const PACKED: &str = "1.";

pub fn pack(value: &impl Serialize) -> String {
    let json = serde_json::json!(value).to_string();
    format!("{PACKED}{}", URL_SAFE_NO_PAD.encode(compress_to_vec(json.as_bytes(), 9)))
}

/// `what` names it in the fault.
pub fn unpack<T: DeserializeOwned>(text: &str, what: &str) -> Result<T, Diagnostics> {
    let Some(packed) = text.strip_prefix(PACKED) else {
        return serde_json::from_str(text)
            .map_err(|error| Diagnostics::of(format!("This {what} cannot be read: {error}.")));
    };
    let deflated = URL_SAFE_NO_PAD.decode(packed).ok();
    let json =
        deflated.and_then(|bytes| decompress_to_vec_with_limit(&bytes, MOST_RUNS * limits::TEXT_BYTES).ok());
    json.and_then(|json| serde_json::from_slice(&json).ok()).ok_or_else(|| {
        Diagnostics::of(format!("This link's {what} was cut off or damaged. Copy the whole link again."))
    })
}
