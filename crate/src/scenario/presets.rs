//! Ready-made scenarios, built into the page and the CLI.

use super::{Scenario, read};

#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub json: &'static str,
}

macro_rules! presets {
    ($($name:literal),+ $(,)?) => {
        &[$(Preset { name: $name, json: include_str!(concat!("presets/", $name, ".json")) }),+]
    };
}

pub const ALL: &[Preset] = presets![
    "ownership",
    "battle",
    "convoy",
    "priority-inversion",
    "old-gil-inversion",
    "realtime",
    "lock-inheritance",
    "unfair",
    "signals",
    "ticks",
    "races",
    "races-locked",
    "refcounts",
    "object-locks",
    "native",
    "processes",
    "subinterpreters",
    "free-threading",
    "gil-priority",
    "gil-inherit",
    "gil-fifo",
    "gil-keep-on-instant-io",
    "service",
    "pipeline",
    "textbook-convoy"
];

impl Preset {
    pub fn scenario(&self) -> Scenario {
        read(self.json).expect("every preset is read in a test")
    }
}

pub fn find(name: &str) -> Option<Scenario> {
    ALL.iter().find(|preset| preset.name == name).map(Preset::scenario)
}
