//! Turns a scenario's groups, processes and clients into a list of threads.

use std::collections::BTreeMap;

use super::kernel::{CoreSet, Priority, ThreadSpec};
use crate::events::{Cast, CastThread, GilId, OwnWords, Pin, Role, ThreadId};
use crate::order::SmallMap;
use crate::scenario::{GilKind, Group, Note, Repeat, Scenario, limits};
use crate::time::Nanos;

/// What one thread is to do.
#[derive(Clone)]
pub enum Part {
    Python(PythonPart),
    Client(u16),
    /// Sends each signal, at its time, to its processes.
    Terminal(Vec<(Nanos, Vec<usize>)>),
}

#[derive(Clone, Copy)]
pub struct PythonPart {
    pub group: usize,
    /// Which copy of its process it is in, and which of the group's threads there.
    pub copy: usize,
    pub member: u32,
    pub process: usize,
    pub interpreter: usize,
    pub passes: u64,
    /// With the deadline.
    pub period: Option<(Nanos, Nanos)>,
}

pub struct InterpreterPart {
    pub name: String,
    /// One of the groups that run in it.
    pub group: usize,
}

/// One copy of a process.
pub struct ProcessPart {
    /// As in the scenario, so the same for every copy.
    pub name: String,
    pub main: ThreadId,
    main_interpreter: Option<usize>,
}

#[derive(Default)]
pub struct Casting {
    pub cast: Cast,
    /// The cast's threads, and after them those that use no core.
    pub threads: Vec<(ThreadSpec, Part)>,
    pub interpreters: Vec<InterpreterPart>,
    pub processes: Vec<ProcessPart>,
}

impl Casting {
    pub fn of(scenario: &Scenario) -> Self {
        let mut casting = Self::default();
        casting.cast.cores = scenario.machine.cores as usize;
        let mut first_copies = BTreeMap::new();
        for (index, group) in scenario.threads.iter().enumerate().filter(|(_, group)| group.count > 0) {
            let first_copy = *first_copies.entry(&*group.process).or_insert(casting.processes.len());
            for copy in 0..scenario.process(&group.process).copies() {
                let process = first_copy + copy as usize;
                if process == casting.processes.len() {
                    casting.add_process(group);
                }
                (0..group.count)
                    .for_each(|member| casting.add_thread(scenario, index, process, copy, member));
            }
        }
        if scenario.interpreter.gil_kind() != GilKind::None {
            casting.cast.gils =
                casting.interpreters.iter().map(|interpreter| interpreter.name.clone()).collect();
        }
        casting.add_clients(scenario);
        casting.add_terminal(scenario);
        casting.cast.words = own_words(scenario, &casting.cast.threads);
        casting
    }

    pub fn python_threads(&self) -> impl Iterator<Item = &PythonPart> {
        self.threads
            .iter()
            .map_while(|(_, part)| if let Part::Python(part) = part { Some(part) } else { None })
    }

    fn add_process(&mut self, group: &Group) {
        let main = self.threads.len() as ThreadId;
        self.processes.push(ProcessPart { name: group.process.clone(), main, main_interpreter: None });
    }

    fn add_thread(&mut self, scenario: &Scenario, index: usize, process: usize, copy: u32, member: u32) {
        let group = &scenario.threads[index];
        let copies = scenario.process(&group.process).copies();
        let name = numbered(&group.name, copy * group.count + member, copies * group.count);
        let process_name = numbered(&group.process, copy, copies);
        let mut add_interpreter = |name: &String| {
            self.interpreters.push(InterpreterPart { name: name.clone(), group: index });
            self.interpreters.len() - 1
        };
        let interpreter = match group.subinterpreter {
            true => add_interpreter(&name),
            false => *self.processes[process]
                .main_interpreter
                .get_or_insert_with(|| add_interpreter(&process_name)),
        };
        if group.main {
            self.processes[process].main = self.threads.len() as ThreadId;
        }
        let gil = (scenario.interpreter.gil_kind() != GilKind::None).then_some(interpreter as GilId);
        self.cast.threads.push(CastThread { name, role: Role::Group(index), process: process_name, gil });
        let spec = ThreadSpec {
            priority: Priority { realtime: group.realtime.unwrap_or(0), favour: -group.nice },
            barred: barred_by(&group.affinity),
            start: group.start.0,
            ..ThreadSpec::default()
        };
        let passes = if let Repeat::Times(passes) = group.passes_of(member) { passes } else { u64::MAX };
        let period = group.period.map(|period| (period.0, group.deadline.unwrap_or(period).0));
        let part =
            PythonPart { group: index, copy: copy as usize, member, process, interpreter, passes, period };
        self.threads.push((spec, Part::Python(part)));
    }

    fn add_clients(&mut self, scenario: &Scenario) {
        for remote in [false, true] {
            for (index, client) in
                scenario.clients.iter().enumerate().filter(|(_, client)| client.remote == remote)
            {
                let spec = ThreadSpec { background: true, remote, ..ThreadSpec::default() };
                self.threads.push((spec, Part::Client(index as u16)));
                if !remote {
                    let (name, process) = (client.name.clone(), client.name.clone());
                    self.cast.threads.push(CastThread {
                        name,
                        role: Role::Client(index),
                        process,
                        gil: None,
                    });
                }
            }
        }
    }

    fn add_terminal(&mut self, scenario: &Scenario) {
        let mut signals: SmallMap<Nanos, Vec<usize>> = SmallMap::default();
        for (index, process) in self.processes.iter().enumerate() {
            scenario.signals_for(&process.name).for_each(|signal| signals.entry(signal.at.0).push(index));
        }
        if !signals.is_empty() {
            let spec = ThreadSpec { background: true, remote: true, ..ThreadSpec::default() };
            self.threads.push((spec, Part::Terminal(signals.into_entries())));
        }
    }
}

fn own_words(scenario: &Scenario, threads: &[CastThread]) -> OwnWords {
    let labels = |group| match scenario.has_labels(group) {
        true => scenario.steps_of(group).map(|step| step.label.clone()).collect(),
        false => Vec::new(),
    };
    let first_of = |group: &str| {
        let index = scenario.threads.iter().position(|other| other.name == group)?;
        threads.iter().position(|thread| thread.role == Role::Group(index))
    };
    let pin = |note: &Note| {
        let named = threads.iter().position(|thread| thread.name == note.thread);
        // A thread that is alone in its group has no number.
        let thread = named.or_else(|| first_of(note.thread.strip_suffix(" 1").unwrap_or(&note.thread)));
        Pin { thread, at: note.at.0, text: note.text.split_whitespace().collect::<Vec<_>>().join(" ") }
    };
    OwnWords {
        labels: scenario.threads.iter().map(labels).collect(),
        notes: scenario.notes.iter().map(pin).collect(),
    }
}

/// `worker 3`, or just `worker` if it is the only one.
fn numbered(name: &str, index: u32, count: u32) -> String {
    if count > 1 { format!("{name} {}", index + 1) } else { name.to_owned() }
}

/// An empty affinity allows every core.
fn barred_by(affinity: &[u32]) -> CoreSet {
    let mut barred = CoreSet::of(0..if affinity.is_empty() { 0 } else { limits::CORES as usize });
    affinity.iter().for_each(|&core| barred.remove(core as usize));
    barred
}
