//! Which Python runs the threads, and how it is set up.

use serde::Serialize;

use super::defaults::{is, is_default, lasts};
use super::keyword::keywords;
use super::shape::record;
use super::{Duration, GilKind, Python};
use crate::time::{MICROSECOND, MILLISECOND};

/// The GIL designs that CPython never shipped, one line each: the name here, the word in a scenario,
/// and the type in `sim::gil` that implements it.
macro_rules! with_unshipped_gils {
    ($then:ident) => {
        $then! {
            Priority = "priority" => priority::PriorityGil,
            Inherit = "inherit" => inherit::InheritGil,
            Fifo = "fifo" => fifo::FifoGil,
            KeepOnInstantIo = "keep-on-instant-io" => keep_on_instant_io::KeepingGil,
        }
    };
}

macro_rules! declare_words {
    ($($name:ident = $word:literal => $_design:ty,)+) => {
        keywords! {
            /// A GIL design that CPython never shipped.
            UnshippedGil { $($name = $word,)+ }
        }
    };
}

with_unshipped_gils!(declare_words);
pub(crate) use with_unshipped_gils;

keywords! {
    /// What protects reference counts once the GIL is taken away. CPython never shipped either.
    Refcounts {
        /// Nothing does.
        Unprotected = "unprotected",
        /// A lock in each object.
        Locked = "locked",
    }
}

record! {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Interpreter from Interpreter::default() => {
        /// Picks the GIL and the version's rules.
        #[serde(default, skip_serializing_if = "is_default")]
        pub python: Python => "Python", Version;
        /// A waiter's timeout: `sys.setswitchinterval`.
        #[serde(default, skip_serializing_if = "lasts::<{ 5 * MILLISECOND }>")]
        pub switch_interval: Duration => "Switch interval", TimeFrom(MICROSECOND);
        /// In ticks, up to 3.1: `sys.setcheckinterval`.
        #[serde(default, skip_serializing_if = "is::<100>")]
        pub check_interval: u32 => "Check interval", Whole(0..=i32::MAX as u32);
        /// Replaces the version's own GIL with one that CPython never shipped.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub gil: Option<UnshippedGil> => "GIL design", Optional(word());
        /// Removes the GIL, and says what protects reference counts instead.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub refcounts: Option<Refcounts> => "Refcounts", Optional(word());
        /// How much longer Python code takes on a free-threaded build.
        #[serde(default, skip_serializing_if = "is_default")]
        pub free_threading_slowdown: f64 => "Single-thread slowdown", Number(0.0..=1.0);
    }
    outside the format {
        /// Every `python` step works on one shared object: the worst case of free-threading, for advice.
        pub hot_object: bool;
    }
}

impl Interpreter {
    /// The kind of GIL in use. The unshipped designs are all variations on the new one.
    pub fn gil_kind(&self) -> GilKind {
        if self.refcounts.is_some() { GilKind::None } else { self.python.gil() }
    }

    /// How long a nanosecond of Python work takes on this build.
    pub fn pace(&self) -> f64 {
        if self.python.gil() == GilKind::None { 1.0 + self.free_threading_slowdown } else { 1.0 }
    }
}

impl Default for Interpreter {
    fn default() -> Self {
        Self {
            python: Python::default(),
            switch_interval: Duration(5 * MILLISECOND),
            check_interval: 100,
            gil: None,
            refcounts: None,
            free_threading_slowdown: 0.0,
            hot_object: false,
        }
    }
}
