//! A comparison's or a sweep's value in a link: `1.` and JSON packed as a scenario is, or plain JSON.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scenario::Diagnostics;

const PACKED: &str = "1.";

pub fn pack(value: &impl Serialize) -> String {
    let json = serde_json::json!(value).to_string();
    format!("{PACKED}{}", URL_SAFE_NO_PAD.encode(compress_to_vec(json.as_bytes(), 9)))
}

/// `what` names it in the fault. It may hold `megabytes` of JSON.
pub fn unpack<T: DeserializeOwned>(text: &str, what: &str, megabytes: usize) -> Result<T, Diagnostics> {
    let most = megabytes * 1_000_000;
    let too_long = || Diagnostics::of(format!("This link's {what} is over the limit of {megabytes} MB."));
    let damaged =
        || Diagnostics::of(format!("This link's {what} was cut off or damaged. Copy the whole link again."));
    let Some(packed) = text.strip_prefix(PACKED) else {
        if text.len() > most {
            return Err(too_long());
        }
        return serde_json::from_str(text)
            .map_err(|error| Diagnostics::of(format!("This {what} cannot be read: {error}.")));
    };
    let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let json = decompress_to_vec_with_limit(&deflated, most)
        .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { too_long() } else { damaged() })?;
    serde_json::from_slice(&json).map_err(|_| damaged())
}
