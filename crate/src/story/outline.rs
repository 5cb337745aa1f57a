//! A scenario at a glance, for the list beside the chart.

use serde::Serialize;

use super::counted;
use crate::chart::theme::{Theme, css};
use crate::scenario::{Client, Group, Keyword, Repeat, Scenario, Step};
use crate::time::{readable, three_digits};
use crate::timeline::Tenant;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
    pub members: Vec<Member>,
    /// Pairs such as `Run` and `at most 1 s, seed 1`.
    pub settings: Vec<(String, String)>,
}

/// A group of threads, or a client.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Member {
    pub name: String,
    /// Its colour in the chart, as CSS that follows the colour scheme.
    pub color: String,
    pub amount: String,
    /// Its priority, process and timing, where they are not the usual ones.
    pub traits: Vec<String>,
    pub steps: Vec<String>,
}

/// More would be no glance, and would keep the page busy laying them out.
const MOST_MEMBERS: usize = 100;
const MOST_STEPS: usize = 30;
const MOST_SETTINGS: usize = 30;

impl Outline {
    pub fn of(scenario: &Scenario) -> Self {
        let groups = scenario.threads.iter().enumerate().map(|(index, group)| Member::of_group(index, group));
        let members =
            groups.chain(scenario.clients.iter().map(Member::of_client)).take(MOST_MEMBERS).collect();
        let rest = (scenario.threads.len() + scenario.clients.len()).saturating_sub(MOST_MEMBERS);
        let rest = (rest > 0).then(|| ("Not listed".into(), format!("{rest} more, which are in the JSON")));
        Self { members, settings: rest.into_iter().chain(settings(scenario)).collect() }
    }
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> Vec<String> {
    parts.into_iter().flatten().collect()
}

fn settings(scenario: &Scenario) -> Vec<(String, String)> {
    let processes = scenario.processes.iter().map(|(name, process)| {
        let startup =
            (process.startup().0 > 0).then(|| format!("{} to start", readable(process.startup().0)));
        ("Process", listed([Some(format!("{name} × {}", process.copies())), startup]))
    });
    let locks = scenario.locks.iter().filter(|(_, lock)| lock.inherit);
    let locks = locks.map(|(name, _)| ("Lock", vec![name.clone(), "inherits priority".into()]));
    let queues = scenario.queues.iter().map(|(name, queue)| {
        let capacity = queue.capacity.map(|items| format!("holds {items}"));
        let pickle = queue.pickle.map(|time| format!("{} to pickle", readable(time.0)));
        ("Queue", listed([Some(name.clone()), capacity, pickle]))
    });
    let signals = scenario.signals.iter().map(|signal| {
        let target = signal.process.as_ref().map(|process| format!("for {process}"));
        ("Ctrl-C", listed([Some(format!("at {}", readable(signal.at.0))), target]))
    });
    let machine = &scenario.machine;
    let machine = listed([
        Some(machine.profile.word().into()),
        Some(counted(machine.cores, "core")),
        machine.scheduler.map(|scheduler| format!("{} scheduler", scheduler.word())),
        machine.old_lock.map(|lock| format!("old GIL on a {}", lock.word())),
    ]);
    let run = vec![format!("at most {}", readable(scenario.duration.0)), format!("seed {}", scenario.seed)];
    let named: Vec<_> = processes.chain(locks).chain(queues).chain(signals).collect();
    let rest = more(named.len(), MOST_SETTINGS).map(|rest| ("Settings", vec![rest]));
    let named = named.into_iter().take(MOST_SETTINGS);
    let all = named.chain(rest).chain([("Machine", machine), ("Run", run)]);
    all.map(|(name, parts)| (name.into(), parts.join(", "))).collect()
}

fn more(count: usize, most: usize) -> Option<String> {
    (count > most).then(|| format!("and {} more", count - most))
}

fn first_steps(steps: &[Step]) -> Vec<String> {
    steps.iter().take(MOST_STEPS).map(step_words).chain(more(steps.len(), MOST_STEPS)).collect()
}

fn step_words(step: &Step) -> String {
    let timeout = step.timeout.map(|time| format!("timeout {}", readable(time.0)));
    step.label.clone().unwrap_or_else(|| listed([Some(step.action.to_string()), timeout]).join(", "))
}

fn color(tenant: Tenant) -> String {
    format!("light-dark({}, {})", css(Theme::LIGHT.tenant(tenant)), css(Theme::DARK.tenant(tenant)))
}

impl Member {
    pub fn of_group(index: usize, group: &Group) -> Self {
        let passes = match group.repeat {
            Repeat::Forever => "forever".into(),
            Repeat::Times(1) => "once".into(),
            Repeat::Times(times) if group.split => format!("share {times} passes"),
            Repeat::Times(times) => format!("{times} passes"),
        };
        let cores: Vec<_> = group.affinity.iter().map(u32::to_string).collect();
        let traits = listed([
            group.main.then(|| "main thread".into()),
            group.realtime.map(|priority| format!("real-time {priority}")),
            (group.nice != 0).then(|| format!("nice {}", group.nice)),
            (!cores.is_empty()).then(|| format!("only on core {}", cores.join(" or "))),
            (group.process != Group::MAIN_PROCESS).then(|| format!("in process {}", group.process)),
            group.subinterpreter.then(|| "a subinterpreter each".into()),
            (group.start.0 > 0).then(|| format!("starts at {}", readable(group.start.0))),
            group.period.map(|period| format!("every {}", readable(period.0))),
            group.deadline.map(|deadline| format!("deadline {}", readable(deadline.0))),
        ]);
        Member {
            name: group.name.clone(),
            color: color(Tenant::leading(index)),
            amount: format!("× {} · {passes}", group.count),
            traits,
            steps: first_steps(&group.steps),
        }
    }

    pub fn of_client(client: &Client) -> Self {
        let amount = match (client.rate, client.think.typical()) {
            (Some(rate), _) => format!("{} requests a second", three_digits(rate)),
            (None, 0) => format!("{} · no pause", counted(client.count, "caller")),
            (None, think) => format!("{} · {} pause", counted(client.count, "caller"), readable(think)),
        };
        let traits = client.remote.then(|| "on another machine".into()).into_iter().collect();
        let steps = first_steps(&client.steps);
        Member { name: client.name.clone(), color: color(Tenant::Client), amount, traits, steps }
    }
}
