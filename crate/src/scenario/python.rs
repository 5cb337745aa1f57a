//! CPython's versions, and the rules that differ between them.

use std::fmt;

use serde::{Serialize, Serializer};

use super::diagnostics::quoted;

/// `"2.6"`, `"2.7"`, `"3.0"` to `"3.15"`, or free-threaded `"3.13t"` to `"3.15t"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
pub struct Python {
    major: u8,
    minor: u8,
    free_threaded: bool,
}

/// The GIL that a version ships with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GilKind {
    Old,
    New,
    None,
}

/// What `threading.Lock.acquire` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockKind {
    /// Releases the GIL and waits on an OS lock, even when that is free.
    AlwaysReleases,
    /// Releases the GIL only when the OS lock is taken.
    TriesFirst,
    /// CPython's own mutex, which hands over directly to a thread that has waited long enough.
    PyMutex,
}

/// The version whose instructions, and places to switch threads, stand for a range of versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bytecodes {
    Python27,
    Python39,
    Python312,
    Python314,
}

impl Python {
    pub const ALL: [Self; 21] = {
        let mut all = [Self::DEFAULT; 21];
        let mut index = 0;
        while index < all.len() {
            let (major, minor, free_threaded) = match index as u8 {
                early @ 0..2 => (2, 6 + early, false),
                later @ 2..18 => (3, later - 2, false),
                free => (3, free - 5, true),
            };
            all[index] = Self { major, minor, free_threaded };
            index += 1;
        }
        all
    };

    const DEFAULT: Self = Self { major: 3, minor: 14, free_threaded: false };

    /// Reads `3.12`, and `3.12.4` or `3.14.0t` as `python --version` and pyenv write them.
    pub fn parse(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_ascii_lowercase();
        let version = lower.trim_start_matches("python").trim_start();
        let numbers: Result<Vec<u8>, _> = version.trim_end_matches('t').split('.').map(str::parse).collect();
        if let Ok(&[major, minor] | &[major, minor, _]) = numbers.as_deref() {
            let python = Self { major, minor, free_threaded: version.ends_with('t') };
            if Self::ALL.contains(&python) {
                return Ok(python);
            }
        }
        Err(format!(
            "{} is not a known version. Use \"2.6\", \"2.7\", \"3.0\" to \"3.15\", or \"3.13t\" to \"3.15t\".",
            quoted(text)
        ))
    }

    fn since(self, major: u8, minor: u8) -> bool {
        (self.major, self.minor) >= (major, minor)
    }

    pub fn gil(self) -> GilKind {
        match (self.free_threaded, self.since(3, 2)) {
            (true, _) => GilKind::None,
            (false, true) => GilKind::New,
            (false, false) => GilKind::Old,
        }
    }

    pub fn bytecodes(self) -> Bytecodes {
        match (self.major, self.minor) {
            (3, 14..) => Bytecodes::Python314,
            (3, 10..) => Bytecodes::Python312,
            (3, 2..) => Bytecodes::Python39,
            _ => Bytecodes::Python27,
        }
    }

    /// Whether a signal ends a wait for a lock, and so for a queue, an event or a `join`.
    pub fn has_interruptible_locks(self) -> bool {
        self.since(3, 2)
    }

    /// Whether `sleep(0)` sets a timer, rather than returning at once.
    pub fn really_sleeps_for_zero(self) -> bool {
        self.since(3, 11)
    }

    /// Whether a socket with a timeout releases the GIL once to poll and again to send or receive.
    pub fn polls_sockets_separately(self) -> bool {
        self.since(3, 5)
    }

    pub fn has_own_gil_subinterpreters(self) -> bool {
        self.since(3, 12)
    }

    pub fn lock(self) -> LockKind {
        match (self.since(3, 13), self.since(3, 3)) {
            (true, _) => LockKind::PyMutex,
            (false, true) => LockKind::TriesFirst,
            (false, false) => LockKind::AlwaysReleases,
        }
    }
}

impl Default for Python {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl fmt::Display for Python {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}.{}{}", self.major, self.minor, if self.free_threaded { "t" } else { "" })
    }
}

impl Serialize for Python {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
