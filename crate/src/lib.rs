//! A model of CPython's GIL and of the OS scheduler under it.

pub mod chart;
pub mod events;
pub mod time;
pub mod timeline;
#[cfg(target_arch = "wasm32")]
pub mod web;
