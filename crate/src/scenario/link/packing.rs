//! A link's long values: `1.` and then JSON, raw-deflated, in unpadded base64url.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

const FORMAT: u32 = 1;
const BEST_COMPRESSION: u8 = 9;
const QUICK_COMPRESSION: u8 = 2;
/// The best compression of a megabyte can take half a second, and the page packs after each edit.
const LONG_TEXT: usize = 64_000;

pub enum Unreadable {
    /// It does not begin with a format's number.
    NotPacked,
    NewerFormat(u32),
    Damaged,
    TooLong,
}

pub fn pack(json: &[u8]) -> String {
    let level = if json.len() < LONG_TEXT { BEST_COMPRESSION } else { QUICK_COMPRESSION };
    format!("{FORMAT}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec(json, level)))
}

/// Stops inflating at `most` bytes.
pub fn unpack(value: &str, most: usize) -> Result<String, Unreadable> {
    let (format, data) = value.split_once('.').ok_or(Unreadable::NotPacked)?;
    match format.parse() {
        Ok(FORMAT) => {}
        Ok(newer) if newer > FORMAT => return Err(Unreadable::NewerFormat(newer)),
        _ => return Err(Unreadable::NotPacked),
    }
    // Chats and Markdown leave their punctuation on the end of a link.
    let data = data.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_');
    let deflated = URL_SAFE_NO_PAD.decode(data).map_err(|_| Unreadable::Damaged)?;
    let json = decompress_to_vec_with_limit(&deflated, most).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Unreadable::TooLong,
        _ => Unreadable::Damaged,
    })?;
    String::from_utf8(json).map_err(|_| Unreadable::Damaged)
}
