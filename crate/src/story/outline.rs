//! A scenario at a glance, for the list beside the chart.

use serde::Serialize;

use super::counted;
use crate::chart::theme::{Theme, css};
use crate::scenario::{Client, Duration, Group, Keyword, Machine, Repeat, Scenario, Step};
use crate::time::{readable, three_digits};
use crate::timeline::Tenant;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
    pub members: Vec<Member>,
    /// Pairs such as `Run` and `at most 1 s, seed 1`.
    pub settings: Vec<(&'static str, String)>,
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
        let mut members = Vec::new();
        for (index, group) in scenario.threads.iter().enumerate().take(MOST_MEMBERS) {
            members.push(Member::of_group(index, group));
        }
        for client in scenario.clients.iter().take(MOST_MEMBERS - members.len()) {
            members.push(Member::of_client(client));
        }
        let mut settings = settings(scenario);
        if let rest @ 1.. = scenario.threads.len() + scenario.clients.len() - members.len() {
            settings.insert(0, ("Not listed", format!("{rest} more, which are in the JSON")));
        }
        Self { members, settings }
    }
}

/// Such as `, holds 4`, or nothing.
fn aside(before: &str, words: Option<&str>, after: &str) -> String {
    words.map_or(String::new(), |words| format!(", {before}{words}{after}"))
}

fn timed_aside(before: &str, time: Option<Duration>, after: &str) -> String {
    aside(before, time.map(|time| readable(time.0)).as_deref(), after)
}

fn settings(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let mut settings = Vec::new();
    for (name, process) in scenario.processes.iter() {
        let startup = timed_aside("", Some(process.startup()).filter(|time| time.0 > 0), " to start");
        settings.push(("Process", format!("{name} × {}{startup}", process.copies())));
    }
    for (name, _) in scenario.locks.iter().filter(|(_, lock)| lock.inherit) {
        settings.push(("Lock", format!("{name}, inherits priority")));
    }
    for (name, queue) in scenario.queues.iter() {
        let capacity = aside("holds ", queue.capacity.map(|items| items.to_string()).as_deref(), "");
        settings.push(("Queue", format!("{name}{capacity}{}", timed_aside("", queue.pickle, " to pickle"))));
    }
    for signal in &scenario.signals {
        let target = aside("for ", signal.process.as_deref(), "");
        settings.push(("Ctrl-C", format!("at {}{target}", readable(signal.at.0))));
    }
    if let Some(rest) = more(settings.len(), MOST_SETTINGS) {
        settings.truncate(MOST_SETTINGS);
        settings.push(("Settings", rest));
    }
    let Machine { profile, cores, scheduler, old_lock, .. } = scenario.machine;
    let scheduler = aside("", scheduler.map(Keyword::word), " scheduler");
    let old_lock = aside("old GIL on a ", old_lock.map(Keyword::word), "");
    settings
        .push(("Machine", format!("{}, {}{scheduler}{old_lock}", profile.word(), counted(cores, "core"))));
    settings.push(("Run", format!("at most {}, seed {}", readable(scenario.duration.0), scenario.seed)));
    settings
}

fn more(count: usize, most: usize) -> Option<String> {
    (count > most).then(|| format!("and {} more", count - most))
}

fn first_steps(steps: &[Step]) -> Vec<String> {
    let mut first: Vec<String> = steps.iter().take(MOST_STEPS).map(step_words).collect();
    first.extend(more(steps.len(), MOST_STEPS));
    first
}

fn step_words(step: &Step) -> String {
    step.label
        .clone()
        .unwrap_or_else(|| format!("{}{}", step.action, timed_aside("timeout ", step.timeout, "")))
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
        let time = |time: Option<Duration>| readable(time.unwrap_or_default().0);
        let traits = [
            (group.main, "main thread", ""),
            (group.realtime.is_some(), "real-time ", &group.realtime.unwrap_or(0).to_string()),
            (group.nice != 0, "nice ", &group.nice.to_string()),
            (!cores.is_empty(), "only on core ", &cores.join(" or ")),
            (group.process != Group::MAIN_PROCESS, "in process ", &group.process),
            (group.subinterpreter, "a subinterpreter each", ""),
            (group.start.0 > 0, "starts at ", &readable(group.start.0)),
            (group.period.is_some(), "every ", &time(group.period)),
            (group.deadline.is_some(), "deadline ", &time(group.deadline)),
        ];
        let traits = traits
            .iter()
            .filter(|(has, ..)| *has)
            .map(|(_, words, value)| format!("{words}{value}"))
            .collect();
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
