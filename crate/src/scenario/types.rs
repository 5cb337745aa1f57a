//! A scenario's fields and their defaults. Defaults are frozen, and left out when it is written.

use std::collections::BTreeSet;

use serde::Serialize;

use super::defaults::{is, is_default, lasts};
use super::shape::record;
use super::step::gather;
use super::{
    Action, Client, CostOverrides, Costs, Duration, Group, Interpreter, LockOptions, Named, Note, OldLock,
    Process, Profile, QueueOptions, Scheduler, Signal, Step, limits,
};
use crate::order::SmallMap;
use crate::time::SECOND;

record! {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Scenario from Scenario::default() => {
        /// The format's version.
        #[cfg_attr(feature = "typescript", ts(as = "Option<u32>", optional))]
        pub version: u32 => "Format version", Whole(1..=Scenario::FORMAT_VERSION);
        /// The heading of the page, and of what is exported.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub title: Option<String> => "Title", Optional(Text);
        /// Your own sentence about the run, in place of gilscope's.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub caption: Option<String> => "Caption", Optional(Text);
        /// The most simulated time. A run ends sooner when every thread has finished.
        #[serde(default, skip_serializing_if = "lasts::<SECOND>")]
        pub duration: Duration => "Duration", TimeFrom(1);
        /// The most work, in simulated events.
        #[serde(default, skip_serializing_if = "is::<{ Scenario::DEFAULT_MAX_EVENTS }>")]
        pub max_events: u64 => "Most events", Whole(1..=limits::EVENTS);
        /// All randomness follows from it.
        #[serde(default, skip_serializing_if = "is::<1>")]
        pub seed: u64 => "Seed", Whole(0..=limits::WHOLE_NUMBER);
        /// Which Python runs the threads, and how it is set up.
        #[serde(default, skip_serializing_if = "is_default")]
        pub interpreter: Interpreter => "Interpreter", nested();
        /// The cores, the OS, and what their operations cost.
        #[serde(default, skip_serializing_if = "is_default")]
        pub machine: Machine => "Machine", nested();
        /// Each copy of a process has all of its threads and a GIL of its own, as `multiprocessing` makes.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "typescript", ts(as = "std::collections::BTreeMap<String, Process>"))]
        pub processes: SmallMap<String, Process> => "Processes", Map(Named::Process, Copies);
        /// Options for the locks that steps acquire.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "typescript", ts(as = "std::collections::BTreeMap<String, LockOptions>"))]
        pub locks: SmallMap<String, LockOptions> => "Locks", Map(Named::Lock, nested());
        /// Options for the queues that steps use. One that two processes name is a pipe between them.
        #[serde(default, skip_serializing_if = "is_default")]
        #[cfg_attr(feature = "typescript", ts(as = "std::collections::BTreeMap<String, QueueOptions>"))]
        pub queues: SmallMap<String, QueueOptions> => "Queues", Map(Named::Queue, nested());
        /// Each is a Ctrl-C.
        #[serde(default, skip_serializing_if = "is_default")]
        pub signals: Vec<Signal> => "Signals", List(nested());
        /// Where requests come from, and the work that each needs.
        #[serde(default, skip_serializing_if = "is_default")]
        pub clients: Vec<Client> => "Clients", Vital(List(nested()));
        /// Groups of like threads. They start together, in this order.
        pub threads: Vec<Group> => "Threads", Required(List(nested()));
        /// Your own words, pinned to the chart in place of gilscope's.
        #[serde(default, skip_serializing_if = "is_default")]
        pub notes: Vec<Note> => "Notes", List(nested());
    }
}

record! {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Machine from Machine::default() => {
        /// A named set of OS rules and costs.
        #[serde(default, skip_serializing_if = "is_default")]
        pub profile: Profile => "Machine", word();
        /// As `os.cpu_count()` reports. A container's CPU quota is not a core count.
        #[serde(default, skip_serializing_if = "is::<2>")]
        pub cores: u32 => "Cores", Whole(1..=limits::CORES);
        /// How cores are shared out, if not as the profile's OS does it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub scheduler: Option<Scheduler> => "Scheduler", Optional(word());
        /// What the old GIL is made of, if not what the profile's OS uses.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub old_lock: Option<OldLock> => "Old GIL lock", Optional(word());
        /// Each replaces one of the profile's own.
        #[serde(default, skip_serializing_if = "is_default")]
        pub costs: CostOverrides => "Costs", nested();
    }
}

impl Scenario {
    pub const FORMAT_VERSION: u32 = 1;
    pub const DEFAULT_MAX_EVENTS: u64 = 100_000_000;

    pub fn process(&self, name: &str) -> Process {
        self.processes.get(name).copied().unwrap_or(Process::Copies(1))
    }

    /// How many interpreters each have their own of what the group names.
    pub fn interpreters_for(&self, group: &Group) -> u64 {
        let in_each_copy = if group.subinterpreter { group.count } else { 1 };
        u64::from(in_each_copy) * u64::from(self.process(&group.process).copies())
    }

    /// The signals that every copy of this process gets.
    pub fn signals_for(&self, process: &str) -> impl Iterator<Item = &Signal> {
        let first = self.threads.first().map(|group| &group.process);
        self.signals
            .iter()
            .filter(move |signal| signal.process.as_ref().or(first).is_some_and(|name| name == process))
    }

    /// The group whose first thread handles a process's signals, if it gets any.
    pub fn signal_handler(&self, process: &str) -> Option<&Group> {
        self.signals_for(process).next()?;
        let mut groups = self.threads.iter().filter(|group| group.process == process && group.count > 0);
        groups.clone().find(|group| group.main).or(groups.next()).filter(|group| !group.subinterpreter)
    }

    /// Each group's steps, and then each client's.
    pub fn programs(&self) -> impl Iterator<Item = &[Step]> {
        let groups = self.threads.iter().map(|group| &group.steps[..]);
        groups.chain(self.clients.iter().map(|client| &client.steps[..]))
    }

    /// Every step that the group can run: its own, and those of the clients that it serves.
    pub fn steps_of<'a>(&'a self, group: &'a Group) -> std::vec::IntoIter<&'a Step> {
        let (mut all, mut served) = (Vec::new(), BTreeSet::new());
        gather(&group.steps, &mut all);
        for step in &all {
            if let Action::Serve(clients) = &step.action {
                served.extend(clients.iter().map(String::as_str));
            }
        }
        for client in self.clients.iter().filter(|client| served.contains(&*client.name)) {
            gather(&client.steps, &mut all);
        }
        all.into_iter()
    }

    pub fn has_labels(&self, group: &Group) -> bool {
        self.steps_of(group).any(|step| step.label.is_some())
    }

    /// JSON as a person would lay it out.
    pub fn to_json(&self) -> String {
        super::tidy_json::tidy(self)
    }
}

impl Machine {
    /// The profile's costs with this machine's overrides.
    pub fn resolved_costs(&self) -> Costs {
        self.costs.over(self.profile.costs())
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: Self::FORMAT_VERSION,
            title: None,
            caption: None,
            duration: Duration(SECOND),
            max_events: Self::DEFAULT_MAX_EVENTS,
            seed: 1,
            interpreter: Interpreter::default(),
            machine: Machine::default(),
            processes: SmallMap::default(),
            locks: SmallMap::default(),
            queues: SmallMap::default(),
            signals: Vec::new(),
            clients: Vec::new(),
            threads: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl Default for Machine {
    fn default() -> Self {
        Self {
            profile: Profile::default(),
            cores: 2,
            scheduler: None,
            old_lock: None,
            costs: CostOverrides::default(),
        }
    }
}
