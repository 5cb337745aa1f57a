//! The controls that choose among words. Each appears only where it can matter.

use serde::Serialize;

use super::{Control, OWN, actions, lock_names};
use crate::analysis::statements;
use crate::scenario::{
    Action, GilKind, Keyword, Profile, Refcounts, Scenario, Scheduler, Statement, UnshippedGil,
};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Menu {
    pub control: Control,
    pub label: &'static str,
    /// Code is between backticks.
    pub help: &'static str,
    pub value: &'static str,
    /// Each value, with what the reader sees for it.
    pub options: Vec<(&'static str, &'static str)>,
    /// This version of Python has no such setting.
    pub idle: bool,
}

impl Menu {
    fn new<K: Keyword>(control: Control, label: &'static str, help: &'static str, value: Option<K>) -> Self {
        Self {
            control,
            label,
            help,
            value: value.map_or(OWN, K::word),
            options: as_they_are(K::words()),
            idle: false,
        }
    }

    /// Adds the choice of leaving the field out.
    fn or_own(mut self, words: &'static str) -> Self {
        self.options.insert(0, (OWN, words));
        self
    }
}

fn as_they_are(words: Vec<&str>) -> Vec<(&str, &str)> {
    words.iter().map(|&word| (word, word)).collect()
}

pub fn menus(scenario: &Scenario) -> Vec<Menu> {
    let (interpreter, machine) = (&scenario.interpreter, &scenario.machine);
    let touches = actions(scenario).any(|action| matches!(action, Action::Touch { .. }));
    let textbook = machine.profile == Profile::Textbook;
    let mut menus = Vec::new();
    // One menu would overwrite the differences between several statements.
    if let [only] = &statements(scenario)[..] {
        menus.push(Menu::new::<Statement>(
            Control::Statement,
            "Statement",
            "The body of the loop.",
            Some(only.statement),
        ));
    }
    if touches || interpreter.refcounts.is_some() {
        let idle = interpreter.python.gil() == GilKind::None;
        let help = if idle {
            "This build has its own way."
        } else {
            "The other two take the GIL away. Neither was shipped."
        };
        let menu = Menu::new::<Refcounts>(Control::Refcounts, "Refcounts", help, interpreter.refcounts);
        menus.push(Menu { idle, ..menu.or_own("CPython's own") });
    }
    if !(touches || textbook) || interpreter.gil.is_some() {
        let idle = interpreter.python.gil() != GilKind::New;
        let help = if idle {
            "Other designs replace the GIL of 3.2 to 3.15."
        } else {
            "CPython never shipped the others."
        };
        let menu = Menu::new::<UnshippedGil>(Control::Gil, "GIL design", help, interpreter.gil);
        menus.push(Menu { idle, ..menu.or_own("CPython's own") });
    }
    menus.extend(inheritance(scenario));
    menus.push(Menu::new(Control::Profile, "Machine", machine.profile.description(), Some(machine.profile)));
    if textbook || machine.scheduler.is_some() {
        let scheduler = machine.scheduler.unwrap_or(machine.profile.scheduler());
        menus.push(Menu::new::<Scheduler>(
            Control::Scheduler,
            "Scheduler",
            "How the OS shares out the cores.",
            Some(scheduler),
        ));
    }
    menus
}

/// Inheritance needs a lock, and threads of unequal priority.
fn inheritance(scenario: &Scenario) -> Option<Menu> {
    const INHERIT: &str = "inherit";
    let unequal = scenario
        .threads
        .array_windows()
        .any(|[one, next]| (one.nice, one.realtime) != (next.nice, next.realtime));
    let inherits = |lock: &str| scenario.locks.get(lock).is_some_and(|lock| lock.inherit);
    let settings: Vec<bool> = lock_names(scenario).into_iter().map(inherits).collect();
    let &first = settings.first().filter(|&&first| unequal && !settings.contains(&!first))?;
    let menu = Menu {
        control: Control::Inheritance,
        label: "Locks",
        help: "`threading.Lock` is a plain one.",
        value: if first { INHERIT } else { OWN },
        options: vec![(INHERIT, "inherit priority")],
        idle: false,
    };
    Some(menu.or_own("plain"))
}
