//! How long something takes: always the same, or drawn afresh each time.

use std::fmt;

use serde::Serialize;

use super::Duration;
use crate::time::{Nanos, readable};

/// A duration such as `"2ms"`, or a distribution of them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Length {
    /// By its mean.
    Exponential(Duration),
    /// From the shortest to the longest.
    Uniform(Duration, Duration),
    Lognormal {
        median: Duration,
        p99: Duration,
    },
    #[serde(untagged)]
    Fixed(Duration),
}

impl Length {
    /// One figure to stand for it: the mean, or a log-normal's median.
    pub fn typical(self) -> Nanos {
        match self {
            Self::Fixed(time) | Self::Exponential(time) | Self::Lognormal { median: time, .. } => time.0,
            Self::Uniform(least, most) => least.0.midpoint(most.0),
        }
    }
}

impl Default for Length {
    fn default() -> Self {
        Self::Fixed(Duration(0))
    }
}

impl From<Duration> for Length {
    fn from(time: Duration) -> Self {
        Self::Fixed(time)
    }
}

impl fmt::Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Fixed(time) => out.write_str(&readable(time.0)),
            Self::Uniform(least, most) => write!(out, "{} to {}", readable(least.0), readable(most.0)),
            _ => write!(out, "about {}", readable(self.typical())),
        }
    }
}
