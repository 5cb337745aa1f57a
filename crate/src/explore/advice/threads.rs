//! Fewer or more threads in a group.

use super::remedy::{MOST_GROUPS, Remedy};
use crate::analysis::findings::measures::counted;
use crate::explore::metric::{does, feeds, takes_work};
use crate::scenario::{Action, Group, Repeat, Scenario};

/// Whether its threads take their work from, or give it to, a queue or a client.
pub fn is_fed(group: &Group) -> bool {
    takes_work(group) || feeds(group)
}

/// The passes of all its threads in one process, unless they are endless.
pub fn total_passes(group: &Group) -> Option<u64> {
    let Repeat::Times(times) = group.repeat else { return None };
    Some(if group.split { times } else { times.saturating_mul(group.count.into()) })
}

/// A second heartbeat, poller or timed source would be more work, and not more workers.
fn sets_its_own_pace(group: &Group) -> bool {
    let pauses = does(group, |action| matches!(action, Action::Sleep(length) if length.typical() > 0));
    let is_a_batch = group.repeat != Repeat::Forever && !feeds(group);
    group.period.is_some() || pauses && !takes_work(group) && !is_a_batch
}

pub fn is_pool(group: &Group) -> bool {
    let is_divisible = total_passes(group).map_or(group.count > 1 || is_fed(group), |passes| passes > 1);
    group.count > 0 && !sets_its_own_pace(group) && !group.main && is_divisible
}

pub fn remedies(scenario: &Scenario) -> Vec<Remedy> {
    let mut all = Vec::new();
    for (index, group) in
        scenario.threads.iter().enumerate().take(MOST_GROUPS).filter(|(_, group)| is_pool(group))
    {
        let (now, passes) = (group.count, total_passes(group));
        let counts = [now / 2, now / 4, 1, 2 * now, 4 * now, 8 * now].into_iter();
        for count in counts.filter(|&count| {
            count > 0 && count != now && passes.is_none_or(|passes| u64::from(count) <= passes)
        }) {
            let mut changed = scenario.clone();
            let resized = &mut changed.threads[index];
            resized.count = count;
            if let Some(passes) = passes {
                (resized.repeat, resized.split) = (Repeat::Times(passes), true);
            }
            let waits =
                scenario.steps_of(group).any(|step| matches!(step.action, Action::Io(_) | Action::IoHeld(_)));
            let assumption = match (count > now, waits) {
                (true, true) => {
                    "Its passes can run side by side, and the database or disk that they wait for is no slower under the extra load."
                }
                (true, false) => "Its passes can run side by side.",
                (false, _) => "Any of its threads can do any of its work.",
            };
            let each = if scenario.process(&group.process).copies() > 1 { " in each process" } else { "" };
            let title = format!("Give {} {}{each}, not {now}", group.name, counted(count, "thread"));
            all.push(
                Remedy::new(title, assumption, changed).of_family(format!("threads {index} {}", count > now)),
            );
        }
    }
    all
}
