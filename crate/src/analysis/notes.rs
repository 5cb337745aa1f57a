//! Things that a reader should know about a scenario's settings.

use super::StatementReport;
use crate::scenario::{Action, GilKind, Interpreter, Keyword, Profile, Scenario, Statement, all_steps};

pub fn notes(scenario: &Scenario) -> Vec<String> {
    let interpreter = &scenario.interpreter;
    let mut notes = Vec::new();
    notes.extend(interpreter.gil.map(|gil| format!("CPython never shipped the \"{}\" GIL.", gil.word())));
    notes.extend(
        interpreter
            .refcounts
            .map(|how| format!("CPython never shipped {} reference counts in place of a GIL.", how.word())),
    );
    if scenario.machine.profile == Profile::Textbook {
        notes.push("The textbook machine is idealised: it has no costs and no jitter.".to_owned());
    }
    notes.extend(idle_settings(scenario));
    if let Some(late) = scenario.threads.iter().find(|group| group.start.0 > scenario.duration.0) {
        notes.push(format!("\"{}\" never runs: its \"start\" is later than the \"duration\".", late.name));
    }
    let actions =
        || scenario.threads.iter().flat_map(|group| all_steps(&group.steps)).map(|step| &step.action);
    let is_served =
        |name| actions().any(|action| matches!(action, Action::Serve(served) if served.contains(name)));
    for client in
        scenario.clients.iter().filter(|client| !client.steps.is_empty() && !is_served(&client.name))
    {
        notes.push(format!(
            "The steps of client \"{}\" never run: only a \"serve\" step runs them.",
            client.name
        ));
    }
    notes
}

/// Names each setting that was changed but has no effect on this version.
fn idle_settings(scenario: &Scenario) -> impl Iterator<Item = String> {
    let (interpreter, default) = (&scenario.interpreter, Interpreter::default());
    let (python, gil) = (interpreter.python, interpreter.gil_kind());
    let settings = [
        ("switch_interval", interpreter.switch_interval != default.switch_interval && gil != GilKind::New),
        ("check_interval", interpreter.check_interval != default.check_interval && gil != GilKind::Old),
        ("old_lock", scenario.machine.old_lock.is_some() && gil != GilKind::Old),
        (
            "free_threading_slowdown",
            interpreter.free_threading_slowdown > 0.0 && python.gil() != GilKind::None,
        ),
    ];
    let reason = match gil {
        GilKind::Old => "its GIL counts ticks",
        GilKind::New => "its GIL is the timed one",
        GilKind::None => "it runs without a GIL",
    };
    settings
        .into_iter()
        .filter(|&(_, idle)| idle)
        .map(move |(name, _)| format!("Python {python} ignores {name}: {reason}."))
}

pub fn statements(scenario: &Scenario) -> Vec<StatementReport> {
    let steps = scenario.threads.iter().flat_map(|group| scenario.steps_of(group));
    let used: Vec<Statement> = steps
        .filter_map(|step| {
            if let Action::Statement { statement, .. } = step.action { Some(statement) } else { None }
        })
        .collect();
    let report = |&statement: &Statement| StatementReport {
        statement,
        instructions: statement.instructions(scenario.interpreter.python),
    };
    Statement::ALL.iter().filter(|statement| used.contains(statement)).map(report).collect()
}
