//! A model of CPython's GIL and of the OS scheduler under it.

pub mod accuracy;
pub mod analysis;
#[cfg(target_arch = "wasm32")]
pub mod canvas;
pub mod chart;
#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod controls;
pub mod editor;
pub mod events;
pub mod explain;
pub mod explore;
pub mod formats;
pub mod lesson;
mod order;
pub mod plots;
pub mod run;
pub mod scenario;
mod sim;
pub mod story;
pub mod text;
pub mod time;
pub mod timeline;
