//! What each of the page's controls reads and edits in a scenario.

mod edit;
mod menus;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::Serialize;

pub use edit::{Edit, percentage};
pub use menus::Menu;

use crate::order::set_of;
use crate::scenario::{Action, GilKind, Group, Interpreter, Machine, Python, Scenario, all_steps, keywords};
use crate::time::{MICROSECOND, readable, three_digits};

/// A menu's value for leaving its field out.
const OWN: &str = "";
const SLOWDOWNS: [u64; 8] = [0, 2, 5, 8, 10, 20, 40, 100];
/// The versions that get a button. The rest are in a menu.
const FEATURED_VERSIONS: &[&str] = &["2.7", "3.9", "3.14", "3.14t"];
pub const COUNTS: [u64; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64];

keywords! {
    Control {
        Python = "python",
        SwitchInterval = "switch_interval",
        CheckInterval = "check_interval",
        Slowdown = "slowdown",
        Cores = "cores",
        BusyThreads = "busy_threads",
        Processes = "processes",
        Statement = "statement",
        Refcounts = "refcounts",
        Gil = "gil",
        Inheritance = "inheritance",
        Profile = "profile",
        Scheduler = "scheduler",
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Controls {
    pub python: String,
    pub python_help: &'static str,
    pub featured_versions: &'static [&'static str],
    pub versions: Vec<String>,
    pub sliders: Vec<Slider>,
    pub menus: Vec<Menu>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Slider {
    pub control: Control,
    pub label: &'static str,
    /// Code is between backticks.
    pub help: String,
    pub value: String,
    /// The values that the slider stops at. Others can be typed.
    pub stops: Vec<String>,
    /// The stop nearest to the value.
    pub position: usize,
    /// This version of Python has no such setting.
    pub idle: bool,
}

impl Controls {
    pub fn of(scenario: &Scenario) -> Self {
        let python = scenario.interpreter.python;
        let python_help = match python.gil() {
            _ if scenario.interpreter.refcounts.is_some() => "With its GIL taken away.",
            _ if scenario.interpreter.gil.is_some() => "With its GIL replaced.",
            GilKind::Old => "The old GIL: let go at every check.",
            GilKind::New => "The new GIL: a waiter times out, then asks.",
            GilKind::None => "The free-threaded build: no GIL.",
        };
        let (label, help) = declared(Machine::words("cores"));
        let cores = Slider::new(Control::Cores, label, help, scenario.machine.cores.into(), &COUNTS[1..]);
        let mut sliders = vec![interval_slider(scenario), cores, busy_slider(scenario)];
        sliders.extend(process_slider(scenario));
        Self {
            python: python.to_string(),
            python_help,
            featured_versions: FEATURED_VERSIONS,
            versions: Python::ALL.iter().map(Python::to_string).collect(),
            sliders,
            menus: menus::menus(scenario),
        }
    }
}

impl Slider {
    fn new(control: Control, label: &'static str, help: &str, value: u64, stops: &[u64]) -> Self {
        let written = |&number: &u64| match control {
            Control::SwitchInterval => readable(number),
            Control::Slowdown => format!("{number}%"),
            _ => number.to_string(),
        };
        Self {
            control,
            label,
            help: help.into(),
            value: written(&value),
            stops: stops.iter().map(written).collect(),
            position: (0..stops.len()).min_by_key(|&stop| stops[stop].abs_diff(value)).unwrap_or(0),
            idle: false,
        }
    }
}

/// The label and the help that a field is declared with.
fn declared(words: Option<(&'static str, &'static str)>) -> (&'static str, &'static str) {
    words.expect("every control is shown in a test")
}

/// 1, 2, 5, 10, 20… times `first`, over `decades` powers of ten.
pub fn logarithmic(first: u64, decades: u32) -> Vec<u64> {
    (0..=3 * decades).map(|stop| [1, 2, 5][stop as usize % 3] * first * 10_u64.pow(stop / 3)).collect()
}

fn interval_slider(scenario: &Scenario) -> Slider {
    let interpreter = &scenario.interpreter;
    let (label, help) = declared(Interpreter::words("switch_interval"));
    let (help, idle) = match interpreter.python.gil() {
        GilKind::Old => {
            let (label, help) = declared(Interpreter::words("check_interval"));
            let ticks = interpreter.check_interval.into();
            return Slider::new(Control::CheckInterval, label, help, ticks, &logarithmic(10, 5));
        }
        GilKind::None => {
            let (label, help) = declared(Interpreter::words("free_threading_slowdown"));
            let percent = interpreter.free_threading_slowdown * 100.0;
            let slider = Slider::new(Control::Slowdown, label, help, percent.round() as u64, &SLOWDOWNS);
            return Slider { value: format!("{}%", three_digits(percent)), ..slider };
        }
        GilKind::New if interpreter.refcounts.is_some() => ("It has no effect without a GIL.", true),
        GilKind::New => (help, false),
    };
    let (value, stops) = (interpreter.switch_interval.0, logarithmic(10 * MICROSECOND, 4));
    Slider { idle, ..Slider::new(Control::SwitchInterval, label, help, value, &stops) }
}

fn busy_slider(scenario: &Scenario) -> Slider {
    let group = busy_group(scenario).map(|index| &scenario.threads[index]);
    let help = match group {
        Some(Group { name, split: true, .. }) => format!("`{name}` threads that share the work."),
        Some(Group { name, .. }) => format!("`{name}` threads, which only compute."),
        None => "Adds threads that only compute.".into(),
    };
    let fewest = usize::from(group.is_some() && scenario.threads.len() == 1);
    let count = group.map_or(0, |group| group.count.into());
    Slider::new(Control::BusyThreads, "Busy threads", &help, count, &COUNTS[fewest..])
}

fn process_slider(scenario: &Scenario) -> Option<Slider> {
    let (name, process) = scenario.processes.first()?;
    let help = format!("Copies of `{name}`, as `multiprocessing` makes.");
    Some(Slider::new(Control::Processes, "Processes", &help, process.copies().into(), &COUNTS[1..10]))
}

/// Whether a group only computes, so that no other thread depends on it.
pub fn is_busy(group: &Group) -> bool {
    use Action::*;
    let computes = |action: &Action| {
        matches!(
            action,
            Python(_) | Native(_) | NativeHeld(_) | Repeat { .. } | Statement { .. } | Touch { .. }
        )
    };
    group.period.is_none() && !group.main && all_steps(&group.steps).all(|step| computes(&step.action))
}

/// The group that "Busy threads" counts: the last that only computes.
pub fn busy_group(scenario: &Scenario) -> Option<usize> {
    scenario.threads.iter().rposition(is_busy)
}

fn actions(scenario: &Scenario) -> impl Iterator<Item = &Action> {
    scenario.threads.iter().flat_map(|group| scenario.steps_of(group)).map(|step| &step.action)
}

fn lock_names(scenario: &Scenario) -> BTreeSet<&str> {
    set_of(actions(scenario).filter_map(|action| match action {
        Action::Acquire(lock) => Some(lock.as_str()),
        _ => None,
    }))
}
