//! Ready-made scenarios, built into the page and the CLI.

use super::{Scenario, read};

#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    /// The part of the Examples menu that it is in.
    pub heading: &'static str,
    pub json: &'static str,
}

macro_rules! presets {
    ($($heading:literal: [$($name:literal),+],)+) => {
        &[$($(Preset { name: $name, heading: $heading, json: include_str!(concat!("presets/", $name, ".json")) },)+)+]
    };
}

pub const ALL: &[Preset] = presets![
    "How the GIL works": ["ownership", "battle", "convoy", "interval-sweep", "unfair", "ticks", "signals"],
    "Thread safety": ["refcounts", "object-locks", "races", "races-locked"],
    "Priorities": ["priority-inversion", "old-gil-inversion", "realtime"],
    "Ways out": ["native", "processes", "subinterpreters", "free-threading"],
    "Never shipped": ["gil-priority", "gil-inherit", "gil-fifo", "gil-keep-on-instant-io"],
    "Real services": [
        "web-pool", "service", "event-loop", "long-call", "blocking-call", "pipeline", "logging-lock", "polling"
    ],
    "Homework": ["textbook-convoy", "lock-inheritance"],
];

impl Preset {
    pub fn scenario(&self) -> Scenario {
        read(self.json).expect("every preset is read in a test")
    }
}

pub fn find(name: &str) -> Option<Scenario> {
    ALL.iter().find(|preset| preset.name == name).map(Preset::scenario)
}
