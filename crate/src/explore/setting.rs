//! A comparison's or a sweep's value in a link: JSON packed as a scenario is, or plain JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::scenario::Diagnostics;
use crate::scenario::link::packing::{self, Unreadable};
use crate::text::json;

pub fn pack(value: &impl Serialize) -> String {
    packing::pack(json(value).as_bytes())
}

/// `what` names it in the fault. It may hold `megabytes` of JSON.
pub fn unpack<T: DeserializeOwned>(text: &str, what: &str, megabytes: usize) -> Result<T, Diagnostics> {
    let most = megabytes * 1_000_000;
    let damaged = || format!("This link's {what} was cut off or damaged. Copy the whole link again.");
    let value = match packing::unpack(text, most) {
        Ok(inflated) => serde_json::from_str(&inflated).map_err(|_| damaged()),
        Err(Unreadable::NotPacked) if text.len() <= most => {
            serde_json::from_str(text).map_err(|error| format!("This {what} cannot be read: {error}."))
        }
        Err(Unreadable::NotPacked | Unreadable::TooLong) => {
            Err(format!("This link's {what} is over the limit of {megabytes} MB."))
        }
        Err(Unreadable::NewerFormat(_)) => {
            Err(format!("This link's {what} is from a newer gilscope than this one."))
        }
        Err(Unreadable::Damaged) => Err(damaged()),
    };
    value.map_err(Diagnostics::of)
}
