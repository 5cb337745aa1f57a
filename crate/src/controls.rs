//! What each of the page's controls reads and edits in a scenario.

use serde::Serialize;

use crate::scenario::{self, Action, Duration, GilKind, Group, Python, Repeat, Scenario, parse_duration};
use crate::time::{MICROSECOND, MILLISECOND, readable};

/// The versions that get a button. The rest are in a menu.
const FEATURED_VERSIONS: [&str; 4] = ["2.7", "3.9", "3.14", "3.14t"];
const COUNTS: [u64; 12] = [0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Control {
    Python,
    SwitchInterval,
    CheckInterval,
    Cores,
    BusyThreads,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Controls {
    pub python: String,
    pub python_help: String,
    pub featured_versions: Vec<String>,
    pub versions: Vec<String>,
    pub sliders: Vec<Slider>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Slider {
    pub control: Control,
    pub label: String,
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
            GilKind::Old => "The old GIL: let go at every check.",
            GilKind::New => "The new GIL: a waiter times out, then asks.",
            GilKind::None => "The free-threaded build: no GIL.",
        };
        let cores_help = "As `os.cpu_count()` reports.";
        let cores =
            Slider::new(Control::Cores, "Cores", cores_help, scenario.machine.cores.into(), &COUNTS[1..]);
        Self {
            python: python.to_string(),
            python_help: python_help.into(),
            featured_versions: FEATURED_VERSIONS.map(Into::into).into(),
            versions: Python::ALL.map(|version| version.to_string()).into(),
            sliders: vec![interval_slider(scenario), cores, busy_slider(scenario)],
        }
    }
}

impl Slider {
    fn new(control: Control, label: &str, help: &str, value: u64, stops: &[u64]) -> Self {
        let written = |&number: &u64| match control {
            Control::SwitchInterval => readable(number),
            _ => number.to_string(),
        };
        Self {
            control,
            label: label.into(),
            help: help.into(),
            value: written(&value),
            stops: stops.iter().map(written).collect(),
            position: (0..stops.len()).min_by_key(|&stop| stops[stop].abs_diff(value)).unwrap_or(0),
            idle: false,
        }
    }
}

/// 1, 2, 5, 10, 20… times `first`, over `decades` powers of ten.
fn logarithmic(first: u64, decades: u32) -> Vec<u64> {
    let stops = (0..).flat_map(|decade| [1, 2, 5].map(|digit| digit * first * 10_u64.pow(decade)));
    stops.take(3 * decades as usize + 1).collect()
}

fn interval_slider(scenario: &Scenario) -> Slider {
    let interpreter = &scenario.interpreter;
    let (help, idle) = match interpreter.python.gil() {
        GilKind::Old => {
            let help = "In ticks: `sys.setcheckinterval`.";
            let ticks = interpreter.check_interval.into();
            return Slider::new(Control::CheckInterval, "Check interval", help, ticks, &logarithmic(10, 5));
        }
        GilKind::New => ("A waiter's timeout: `sys.setswitchinterval`.", false),
        GilKind::None => ("It has no effect without a GIL.", true),
    };
    let (value, stops) = (interpreter.switch_interval.0, logarithmic(10 * MICROSECOND, 4));
    Slider { idle, ..Slider::new(Control::SwitchInterval, "Switch interval", help, value, &stops) }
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

/// Whether a group only computes, so that no other thread depends on it.
pub fn is_busy(group: &Group) -> bool {
    let computes =
        |action: &Action| matches!(action, Action::Python(_) | Action::Native(_) | Action::NativeHeld(_));
    group.steps.iter().all(|step| computes(&step.action))
}

/// The group that "Busy threads" counts: the last that only computes.
pub fn busy_group(scenario: &Scenario) -> Option<usize> {
    scenario.threads.iter().rposition(is_busy)
}

impl Control {
    /// The scenario with this control set to `typed`, or what is wrong with that.
    pub fn set(self, scenario: &Scenario, typed: &str) -> Result<Scenario, String> {
        let mut edited = scenario.clone();
        match self {
            Self::Python => edited.interpreter.python = Python::parse(typed)?,
            Self::SwitchInterval => edited.interpreter.switch_interval = parse_duration(typed)?,
            Self::CheckInterval => edited.interpreter.check_interval = whole_number(typed)?,
            Self::Cores => edited.machine.cores = whole_number(typed)?,
            Self::BusyThreads => set_busy_threads(&mut edited, whole_number(typed)?),
        }
        // Reading it back applies the limits that every other interface has.
        scenario::read(&edited.to_json()).map_err(|faults| {
            faults.listed.into_iter().map(|fault| fault.message).collect::<Vec<_>>().join(" ")
        })
    }
}

fn whole_number(typed: &str) -> Result<u32, String> {
    typed.trim().parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "That number is too large.".into(),
        _ => "Write a whole number in digits alone, such as 4.".into(),
    })
}

fn set_busy_threads(scenario: &mut Scenario, count: u32) {
    if let Some(group) = busy_group(scenario) {
        scenario.threads[group].count = count;
    } else if count > 0 {
        let mut name = String::from("cruncher");
        while scenario.threads.iter().any(|group| group.name == name) {
            name.insert_str(0, "busy ");
        }
        let process = scenario.threads.first().map_or(Group::MAIN_PROCESS, |group| &group.process).to_owned();
        let steps = vec![Action::Python(Duration(MILLISECOND).into()).into()];
        scenario.threads.push(Group { count, repeat: Repeat::Forever, process, ..Group::new(name, steps) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::presets;

    #[test]
    fn every_stop_of_every_slider_is_accepted_and_read_back() {
        for scenario in presets::ALL.iter().map(|preset| preset.scenario()) {
            for (index, slider) in Controls::of(&scenario).sliders.iter().enumerate() {
                for (position, stop) in slider.stops.iter().enumerate() {
                    let moved = &Controls::of(&slider.control.set(&scenario, stop).unwrap()).sliders[index];
                    assert_eq!((&moved.value, moved.position), (stop, position));
                }
            }
        }
    }

    #[test]
    fn a_bad_value_names_its_cause() {
        let convoy = presets::find("convoy").unwrap();
        let fault = |control: Control, typed| control.set(&convoy, typed).unwrap_err();
        assert!(fault(Control::SwitchInterval, "5").contains("no unit"));
        assert!(fault(Control::Cores, "2.5").contains("whole number"));
        assert!(fault(Control::Cores, "999").contains("256"));
    }

    #[test]
    fn busy_threads_are_added_where_there_were_none() {
        let idle =
            scenario::read(r#"{"threads": [{"name": "cruncher", "steps": [{"io": "1ms"}]}]}"#).unwrap();
        let busy = Control::BusyThreads.set(&idle, " 3 ").unwrap();
        assert_eq!((&busy.threads[0], busy.threads[1].count), (&idle.threads[0], 3));
        assert_eq!(busy_group(&busy), Some(1));
    }
}
