//! Turns a scenario's groups and clients into a list of threads.

use std::collections::BTreeMap;

use crate::events::{Cast, CastThread, GilId, Role};
use crate::scenario::{GilKind, Repeat, Scenario};

use super::kernel::ThreadSpec;

/// What one thread is to do.
#[derive(Clone, Copy)]
pub enum Part {
    Python { group: usize, passes: Repeat, interpreter: usize },
    Client(usize),
}

pub struct Casting {
    pub cast: Cast,
    /// The cast's threads, and after them the remote clients.
    pub threads: Vec<(ThreadSpec, Part)>,
    pub interpreters: usize,
}

pub fn cast(scenario: &Scenario) -> Casting {
    let has_gil = scenario.interpreter.python.gil() != GilKind::None;
    let mut cast = Cast { cores: scenario.machine.cores as usize, ..Cast::default() };
    let mut threads = Vec::new();
    let mut interpreters = BTreeMap::new();
    for (index, group) in scenario.threads.iter().enumerate().filter(|(_, group)| group.count > 0) {
        let next = interpreters.len();
        let interpreter = *interpreters.entry(&group.process).or_insert(next);
        if has_gil && interpreter == next {
            cast.gils.push(group.process.clone());
        }
        for member in 0..group.count {
            cast.threads.push(CastThread {
                name: if group.count > 1 {
                    format!("{} {}", group.name, member + 1)
                } else {
                    group.name.clone()
                },
                role: Role::Group(index),
                process: group.process.clone(),
                gil: has_gil.then_some(interpreter as GilId),
            });
            let spec = ThreadSpec { nice: group.nice, ..ThreadSpec::default() };
            threads.push((spec, Part::Python { group: index, passes: group.passes_of(member), interpreter }));
        }
    }
    for remote in [false, true] {
        for (index, client) in
            scenario.clients.iter().enumerate().filter(|(_, client)| client.remote == remote)
        {
            threads.push((
                ThreadSpec { background: true, remote, ..ThreadSpec::default() },
                Part::Client(index),
            ));
            if !remote {
                let (name, process) = (client.name.clone(), client.name.clone());
                cast.threads.push(CastThread { name, role: Role::Client(index), process, gil: None });
            }
        }
    }
    Casting { cast, threads, interpreters: interpreters.len() }
}
