//! The changes that an engineer could make. Each leaves the same work to be done, and says what it assumes.

use super::{processes, threads};
use crate::controls::Control;
use crate::scenario::{Action, GilKind, Scenario, Step, all_steps, limits, read};
use crate::time::{MICROSECOND, MILLISECOND, Nanos, readable};

/// Changes to one group or client are tried for this many.
pub const MOST_GROUPS: usize = 12;
/// What a free-threaded build is taken to cost, unless the scenario says.
const USUAL_SLOWDOWN: f64 = 0.08;
/// Shorter stretches of Python are glue, which no library call replaces.
const WORTH_A_C_CALL: Nanos = 500 * MICROSECOND;

pub struct Remedy {
    /// Sizes of one remedy share it, and are listed from the mildest.
    pub family: String,
    pub title: String,
    pub assumption: String,
    pub scenario: Scenario,
    /// It is also run with all Python work on one object.
    pub has_worst_case: bool,
    /// Groups that come along into each new process, so that more of their passes are no gain.
    pub copied: Vec<String>,
}

impl Remedy {
    pub fn new(title: impl Into<String>, assumption: impl Into<String>, scenario: Scenario) -> Self {
        let (title, assumption) = (title.into(), assumption.into());
        Self { family: title.clone(), title, assumption, scenario, has_worst_case: false, copied: Vec::new() }
    }

    pub fn of_family(self, family: impl Into<String>) -> Self {
        Self { family: family.into(), ..self }
    }
}

pub fn all(scenario: &Scenario) -> Vec<Remedy> {
    let kinds = [intervals, threads::remedies, processes::remedies, c_calls, versions, cores];
    let mut all: Vec<Remedy> = Vec::new();
    for remedy in kinds.into_iter().flat_map(|kind| kind(scenario)) {
        let is_new =
            remedy.scenario != *scenario && all.iter().all(|known| known.scenario != remedy.scenario);
        if is_new && read(&serde_json::json!(remedy.scenario).to_string()).is_ok() {
            all.push(remedy);
        }
    }
    all
}

fn intervals(scenario: &Scenario) -> Vec<Remedy> {
    let interpreter = &scenario.interpreter;
    let (now, tried): (u64, &[u64]) = match interpreter.gil_kind() {
        GilKind::New => (
            interpreter.switch_interval.0,
            &[
                100 * MICROSECOND,
                500 * MICROSECOND,
                MILLISECOND,
                5 * MILLISECOND,
                20 * MILLISECOND,
                100 * MILLISECOND,
            ],
        ),
        GilKind::Old => (interpreter.check_interval.into(), &[10, 100, 1_000, 10_000, 100_000]),
        GilKind::None => return Vec::new(),
    };
    let shorter = tried.iter().rev().filter(|&&interval| interval < now);
    let remedy = |&interval: &u64| {
        let mut changed = scenario.clone();
        let (title, call) = if interpreter.gil_kind() == GilKind::New {
            changed.interpreter.switch_interval.0 = interval;
            (
                format!("switch interval of {}", readable(interval)),
                format!("setswitchinterval({})", interval as f64 / 1e9),
            )
        } else {
            changed.interpreter.check_interval = interval as u32;
            (format!("check interval of {interval}"), format!("setcheckinterval({interval})"))
        };
        let caveat = match interval < now {
            true => "The model does not charge more frequent switches for the caches that they spoil.",
            false => "Any thread that you left out of the scenario will wait longer for the GIL.",
        };
        let assumption = format!("One line, `sys.{call}`, for the whole process. {caveat}");
        Remedy::new(format!("Set a {title}"), assumption, changed)
            .of_family(format!("interval {}", interval < now))
    };
    shorter.chain(tried.iter().filter(|&&interval| interval > now)).map(remedy).collect()
}

fn versions(scenario: &Scenario) -> Vec<Remedy> {
    let on = |version| Control::Python.set(scenario, version).ok().map(|edit| edit.scenario);
    let (mut all, gil) = (Vec::new(), scenario.interpreter.python.gil());
    if let Some(newer) = on("3.14").filter(|_| gil == GilKind::Old) {
        let assumption =
            "Each step takes as long as now, so only the new GIL is counted, and not a faster interpreter.";
        all.push(Remedy::new("Move to Python 3.14", assumption, newer));
    }
    if let Some(mut free) = on("3.14t").filter(|_| gil != GilKind::None) {
        let slowdown = &mut free.interpreter.free_threading_slowdown;
        *slowdown = if *slowdown == 0.0 { USUAL_SLOWDOWN } else { *slowdown };
        let assumption = format!(
            "Threads share no objects beyond those in the scenario, Python code runs {:.0}% slower, and every \
             extension supports the build.",
            100.0 * *slowdown
        );
        all.push(Remedy {
            has_worst_case: true,
            ..Remedy::new("Use free-threaded Python 3.14t", assumption, free)
        });
    }
    all
}

fn cores(scenario: &Scenario) -> Vec<Remedy> {
    let remedy = |times: u32| {
        let mut changed = scenario.clone();
        changed.machine.cores = (times * scenario.machine.cores).min(limits::CORES);
        let title = format!("Run on {} cores", changed.machine.cores);
        Remedy::new(title, "They are whole cores as fast as these, and not a CPU quota.", changed)
            .of_family("cores")
    };
    [2, 4].map(remedy).into()
}

fn rewrite(steps: &mut [Step], change: fn(&Action) -> Option<Action>) {
    for step in steps {
        if let Action::Repeat { steps, .. } = &mut step.action {
            rewrite(steps, change);
        } else if let Some(action) = change(&step.action) {
            step.action = action;
        }
    }
}

fn c_calls(scenario: &Scenario) -> Vec<Remedy> {
    let released: fn(&Action) -> Option<Action> = |action| match *action {
        Action::NativeHeld(length) => Some(Action::Native(length)),
        Action::IoHeld(length) => Some(Action::Io(length)),
        _ => None,
    };
    let moved_to_c: fn(&Action) -> Option<Action> = |action| match *action {
        Action::Python(length) if length.typical() >= WORTH_A_C_CALL => Some(Action::Native(length)),
        _ => None,
    };
    let groups = scenario.threads.iter().enumerate().filter(|(_, group)| group.count > 0).take(MOST_GROUPS);
    let groups = groups.map(|(index, group)| (true, index, &group.name, &group.steps));
    let clients = scenario.clients.iter().enumerate().take(MOST_GROUPS);
    let owners = groups.chain(clients.map(|(index, client)| (false, index, &client.name, &client.steps)));
    let mut all = Vec::new();
    for (is_group, index, name, steps) in owners.filter(|_| scenario.interpreter.gil_kind() != GilKind::None)
    {
        let kinds = [
            (
                released,
                format!("Release the GIL in {name}'s C calls"),
                "The calls take as long as now, and touch no Python object meanwhile: `Py_BEGIN_ALLOW_THREADS`, \
                 Cython's `nogil`, or another library.",
            ),
            (
                moved_to_c,
                format!("Do {name}'s Python work in a C call that releases the GIL"),
                "Each Python step of 500 µs or more becomes one such call, as in NumPy or `hashlib`, and is no faster.",
            ),
        ];
        for (change, title, assumption) in kinds {
            if all_steps(steps).any(|step| change(&step.action).is_some()) {
                let mut changed = scenario.clone();
                let steps = if is_group {
                    &mut changed.threads[index].steps
                } else {
                    &mut changed.clients[index].steps
                };
                rewrite(steps, change);
                all.push(Remedy::new(title, assumption, changed));
            }
        }
    }
    all
}
