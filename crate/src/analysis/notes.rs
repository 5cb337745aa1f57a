//! Things that a reader should know about a scenario's settings.

use crate::scenario::{GilKind, Interpreter, Scenario};

/// Names each setting that was changed but has no effect on this version.
pub fn notes(scenario: &Scenario) -> Vec<String> {
    let (interpreter, default) = (&scenario.interpreter, Interpreter::default());
    let gil = interpreter.python.gil();
    let settings = [
        ("switch_interval", interpreter.switch_interval != default.switch_interval, GilKind::New),
        ("check_interval", interpreter.check_interval != default.check_interval, GilKind::Old),
        ("old_lock", scenario.machine.old_lock.is_some(), GilKind::Old),
    ];
    let reason = match gil {
        GilKind::Old => "its GIL counts ticks",
        GilKind::New => "its GIL goes by time, not ticks",
        GilKind::None => "it has no GIL",
    };
    let idle = settings.into_iter().filter(|&(_, changed, used_by)| changed && used_by != gil);
    idle.map(|(name, ..)| format!("Python {} ignores {name}: {reason}.", interpreter.python)).collect()
}
