//! A scenario at a glance, for the list beside the chart.

use serde::Serialize;

use super::counted;
use crate::chart::theme::{Theme, css};
use crate::scenario::{Client, Group, Keyword, Repeat, Scenario};
use crate::time::{readable, three_digits};
use crate::timeline::Tenant;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Outline {
    pub members: Vec<Member>,
    pub machine: String,
    pub run: String,
}

/// A group of threads, or a client.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Member {
    pub name: String,
    /// Its colour in the chart, as CSS that follows the colour scheme.
    pub color: String,
    pub amount: String,
    /// Its priority and process, where they are not the usual ones.
    pub traits: Vec<String>,
    pub steps: Vec<String>,
}

impl Outline {
    pub fn of(scenario: &Scenario) -> Self {
        let groups = scenario.threads.iter().enumerate().map(|(index, group)| group_member(index, group));
        Self {
            members: groups.chain(scenario.clients.iter().map(client_member)).collect(),
            machine: format!(
                "{}, {}",
                scenario.machine.profile.word(),
                counted(scenario.machine.cores, "core")
            ),
            run: format!("at most {}, seed {}", readable(scenario.duration.0), scenario.seed),
        }
    }
}

fn color(tenant: Tenant) -> String {
    format!("light-dark({}, {})", css(Theme::LIGHT.tenant(tenant)), css(Theme::DARK.tenant(tenant)))
}

fn group_member(index: usize, group: &Group) -> Member {
    let passes = match group.repeat {
        Repeat::Forever => "forever".into(),
        Repeat::Times(1) => "once".into(),
        Repeat::Times(times) if group.split => format!("share {times} passes"),
        Repeat::Times(times) => format!("{times} passes"),
    };
    let nice = (group.nice != 0).then(|| format!("nice {}", group.nice));
    let process = (group.process != Group::MAIN_PROCESS).then(|| format!("in process {}", group.process));
    let steps = group.steps.iter().map(|step| step.label.clone().unwrap_or_else(|| step.action.to_string()));
    Member {
        name: group.name.clone(),
        color: color(Tenant::leading(index)),
        amount: format!("× {} · {passes}", group.count),
        traits: nice.into_iter().chain(process).collect(),
        steps: steps.collect(),
    }
}

fn client_member(client: &Client) -> Member {
    let amount = match (client.rate, client.think.typical()) {
        (Some(rate), _) => format!("{} requests a second", three_digits(rate)),
        (None, 0) => format!("{} · no pause", counted(client.count, "caller")),
        (None, think) => format!("{} · {} pause", counted(client.count, "caller"), readable(think)),
    };
    let traits = client.remote.then(|| "on another machine".into()).into_iter().collect();
    Member { name: client.name.clone(), color: color(Tenant::Client), amount, traits, steps: Vec::new() }
}
