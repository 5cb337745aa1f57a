//! Rules that span several fields: totals, names that must exist, and combinations that make no sense.

mod combinations;
mod flow;
mod names;

use super::{Diagnostics, NameNumbers, Scenario, limits};

pub fn check(scenario: &Scenario, faults: &mut Diagnostics) {
    if let Some((path, message)) = beyond_limits(scenario) {
        return faults.add(path, message);
    }
    combinations::check(scenario, faults);
    if names::check(scenario, faults) {
        flow::check(scenario, faults);
    }
}

fn beyond_limits(scenario: &Scenario) -> Option<(&'static str, String)> {
    let groups = &scenario.threads;
    if groups.is_empty() {
        return Some(("threads", "There are no threads. Add one, with a \"name\" and \"steps\".".to_owned()));
    }
    let copies = |process: &str| u64::from(scenario.process(process).copies());
    let threads: u64 = groups.iter().map(|group| u64::from(group.count) * copies(&group.process)).sum();
    let caption = scenario.caption.as_deref().unwrap_or_default();
    let counts = [
        (
            "threads",
            "threads",
            threads.max(groups.len() as u64),
            limits::THREADS.into(),
            "Lower a \"count\".",
        ),
        ("clients", "clients", scenario.clients.len() as u64, limits::CLIENTS, "Use \"count\" for callers."),
        ("signals", "signals", scenario.signals.len() as u64, limits::SIGNALS, "The first one ends the run."),
        ("notes", "notes", scenario.notes.len() as u64, limits::NOTES, "Keep those that matter most."),
        ("caption", "characters", caption.chars().count() as u64, limits::CAPTION_CHARS, "Shorten it."),
    ];
    let over = |(path, what, count, limit, advice): (&'static str, &str, u64, u64, &str)| {
        (count > limit).then(|| (path, format!("{count} {what} are over the limit of {limit}. {advice}")))
    };
    counts.into_iter().find_map(over).or_else(|| {
        let (mut steps, mut names, mut numbers) = (0, 0, NameNumbers::of(scenario));
        for group in groups {
            let (mut own, interpreters) = (scenario.steps_of(group), scenario.interpreters_for(group));
            steps += own.len() as u64;
            if interpreters > 0 {
                names += numbers.in_steps(&mut own).len() as u64 * interpreters;
            }
            if steps > limits::STEPS {
                break;
            }
        }
        over(("threads", "steps", steps, limits::STEPS, "Use \"repeat\".")).or_else(|| {
            over(("threads", "names, over all copies of each process,", names, limits::NAMES, "Use fewer."))
        })
    })
}
