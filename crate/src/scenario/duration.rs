//! Durations as a scenario spells them: a number and a unit.

use std::fmt;

use serde::{Serialize, Serializer};

use super::diagnostics::quoted;
use super::limits;
use crate::text::{decimal, lowercase};
use crate::time::{MICROSECOND, MILLISECOND, Nanos, SECOND, unit_for};

/// A number and a unit (`ns`, `us`, `µs`, `ms` or `s`), such as `"5ms"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Duration(pub Nanos);

/// Exact, so that a scenario written out reads back the same.
impl fmt::Display for Duration {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (length, symbol) = if self.0 == 0 { (MILLISECOND, "ms") } else { unit_for(self.0) };
        let symbol = if length == MICROSECOND { "us" } else { symbol };
        match self.0 % length {
            0 => write!(out, "{}{symbol}", self.0 / length),
            _ => write!(out, "{}{symbol}", self.0 as f64 / length as f64),
        }
    }
}

impl Serialize for Duration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads `5ms`, `5 MS`, `.005 s` and `5e3µs` alike. The error says what to write instead.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    nanos_in(text).map(Duration).map_err(|fault| format!("{} {fault}", quoted(text)))
}

fn nanos_in(text: &str) -> Result<Nanos, String> {
    let lower = lowercase(text.trim());
    let number = lower.trim_end_matches(char::is_alphabetic);
    let (number, unit) = (number.trim_end(), &lower[number.len()..]);
    if number.contains(',') {
        return Err("has a comma. Write decimals with a point, and thousands with nothing.".into());
    }
    let amount = decimal(number).ok_or("is not a duration. Write one number and a unit, such as \"5ms\".")?;
    let length = match unit {
        "ns" | "nsec" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" | "usec" => MICROSECOND,
        "ms" | "msec" => MILLISECOND,
        "s" | "sec" => SECOND,
        "" => return Err(format!("has no unit. Write \"{number}s\" or \"{number}ms\", for example.")),
        "m" => {
            let seconds = amount * 60.0;
            return Err(format!("could be milliseconds or minutes. Write \"{number}ms\" or \"{seconds}s\"."));
        }
        _ => return Err("has an unknown unit. Use ns, us, ms or s.".into()),
    };
    let nanos = amount * length as f64;
    if nanos < 0.0 {
        Err("is negative. A duration is 0 or more.".into())
    } else if nanos > limits::TIME as f64 {
        Err("is over the limit of an hour of simulated time (3600s).".into())
    } else if nanos > 0.0 && nanos < 0.5 {
        Err("is less than the clock can count. Use 1ns or more.".into())
    } else {
        Ok(nanos.round() as Nanos)
    }
}
